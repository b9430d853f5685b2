/* The SVG plots: a panel of GB/s against the working set for each operation and thread count.
 * They have no background, and their colours show on white and on black. */
#include "run.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 3, WIDTH = 280, HEIGHT = 205, LEFT = 38, TOP = 28, LEGEND = 46 };
enum { INNER_WIDTH = WIDTH - LEFT - 22, INNER_HEIGHT = HEIGHT - TOP - 27, MAX_PANELS = 100 };

#define HEADLINE "axpy,nrm2,cg_update"
#define GREY "#7d8590"

/* A panel shows consecutive measurements, but only those of its first one's alignment. */
struct panel {
    const struct measurement *first, *end;
};

static const char *label(const struct contender *contender)
{
    static const char *const labels[] = {"Plait",   "MKL",    "OpenBLAS", "BLIS",
                                         "CLBlast", "cuBLAS", "rocBLAS"};
    for (int i = 0; i < COUNT(labels); i++)
        if (strcasecmp(labels[i], contender->name) == 0)
            return labels[i];
    return strcmp(contender->name, "limit") == 0 ? "streaming limit" : contender->name;
}

static bool plotted(const struct contender *contender)
{
    return contender->present && contender->role != CONTROL && contender->role != RIVAL;
}

/* Ends the tag of a path. */
static void write_stroke(const struct run *run, int contender, FILE *file)
{
    static const char *const colours[] = {"#f0600a", "", "#3b8eea", "#1aa179", "#b56fd6"};
    if (run->contenders[contender].role == LIMIT)
        fprintf(file, "' stroke='" GREY "' stroke-width='1.3' stroke-dasharray='4 3'");
    else
        fprintf(file, "' stroke='%s' stroke-width='%g'", colours[(unsigned)contender % 5],
                contender == 0 ? 2.6 : 1.3);
    fprintf(file, " fill='none'/>\n");
}

static double working_set(const struct cell *cell)
{
    return (double)cell->n * cell->footprint;
}

/* One type is plotted: f64 if it was measured. */
static int find_panels(const struct run *run, const char *names, struct panel *panels)
{
    const struct measurement *end = run->measurements + run->count;
    plait_type type = run->count ? run->measurements->cell.type : PLAIT_F64;
    for (const struct measurement *m = run->measurements; m < end; m++)
        if (m->cell.type == PLAIT_F64)
            type = PLAIT_F64;
    int count = 0;
    for (const struct measurement *m = run->measurements; m < end && count < MAX_PANELS; m++) {
        if (m->cell.type != type || !listed(names, m->cell.name) ||
            !listed("level1,fused,sweep,cg", groups[m->cell.group].name))
            continue;
        if (!count || panels[count - 1].end != m || m[-1].cell.op != m->cell.op ||
            m[-1].cell.threads != m->cell.threads)
            panels[count++].first = m;
        panels[count - 1].end = m + 1;
    }
    return count;
}

struct axes {
    double low, high; /* binary logarithms of bytes */
    double step, top; /* GB/s */
};

static struct axes choose_axes(const struct run *run, struct panel panel)
{
    struct axes axes = {.low = floor(log2(working_set(&panel.first->cell)) + 0.25), .top = 1};
    axes.high = fmax(axes.low + 1, ceil(log2(working_set(&panel.end[-1].cell))));
    for (const struct measurement *m = panel.first; m < panel.end; m++)
        for (int i = 0; i < run->contender_count; i++)
            if (plotted(&run->contenders[i]))
                axes.top = fmax(axes.top, gigabytes_per_second(&m->cell, m->seconds[i]));
    double unit = pow(10, floor(log10(axes.top / 5))), units = axes.top / 5 / unit;
    axes.step = unit * (units > 5 ? 10 : units > 2 ? 5 : 2);
    axes.top = ceil(axes.top / axes.step) * axes.step;
    return axes;
}

static double x_of(struct axes axes, double bytes)
{
    return INNER_WIDTH * fmax(0, log2(bytes) - axes.low) / (axes.high - axes.low);
}

static void write_series(const struct run *run, struct panel panel, struct axes axes, int contender,
                         FILE *file)
{
    int points = 0;
    for (const struct measurement *m = panel.first; m < panel.end; m++) {
        double speed = gigabytes_per_second(&m->cell, m->seconds[contender]);
        if (m->cell.aligned != panel.first->cell.aligned || isnan(speed))
            continue;
        /* A step of no length makes a lone point show. */
        fprintf(file, points++ ? "L%.1f %.1f" : "<path d='M%.1f %.1fh0",
                x_of(axes, working_set(&m->cell)), INNER_HEIGHT * (1 - speed / axes.top));
    }
    if (points)
        write_stroke(run, contender, file);
}

static void write_panel(const struct run *run, struct panel panel, FILE *file)
{
    const struct cell *cell = &panel.first->cell;
    struct axes axes = choose_axes(run, panel);
    fprintf(file, "<text y='-10' font-size='13'><tspan font-weight='bold'>%s</tspan>, %s",
            cell->name, plait_type_name(cell->type));
    if (cell->threads)
        fprintf(file, ", %d thread%s", cell->threads, cell->threads > 1 ? "s" : "");
    fprintf(file, "</text>\n");
    const char *grid = "stroke='" GREY "' opacity='.25'";
    for (int i = 0; i <= lround(axes.top / axes.step); i++) {
        double y = INNER_HEIGHT * (1 - i * axes.step / axes.top);
        fprintf(file,
                "<path d='M0 %.0fh%d' %s/><text x='-5' y='%.0f' text-anchor='end'>%g</text>\n", y,
                INNER_WIDTH, grid, y + 4, i * axes.step);
    }
    for (int power = (int)ceil(axes.low / 5) * 5; power <= axes.high; power += 5) {
        static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
        double x = x_of(axes, exp2(power));
        fprintf(
            file,
            "<path d='M%.0f 0v%d' %s/><text x='%.0f' y='%d' text-anchor='middle'>%d %s</text>\n", x,
            INNER_HEIGHT, grid, x, INNER_HEIGHT + 16, 1 << power % 10, units[power / 10 % 4]);
    }
    for (int i = run->contender_count - 1; i >= 0; i--)
        if (plotted(&run->contenders[i]))
            write_series(run, panel, axes, i, file);
}

static void write_legend(const struct run *run, FILE *file)
{
    fprintf(file, "<text x='%d' y='16' font-size='13'>GB/s against the working set, on ", LEFT);
    for (const char *c = run->info->name; *c; c++)
        fputc(*c == '<' || *c == '&' ? ' ' : *c, file);
    fprintf(file, " (%s)</text>\n", run->info->isa);
    for (int i = 0, x = LEFT; i < run->contender_count; i++) {
        if (!plotted(&run->contenders[i]))
            continue;
        const char *name = label(&run->contenders[i]);
        fprintf(file, "<path d='M%d 33h22", x);
        write_stroke(run, i, file);
        fprintf(file, "<text x='%d' y='37' font-size='13'>%s</text>\n", x + 28, name);
        x += 52 + 8 * (int)strlen(name);
    }
}

static void write_panels(const struct run *run, const struct panel *panels, int count, FILE *file)
{
    int height = LEGEND + (count + COLUMNS - 1) / COLUMNS * HEIGHT;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='" GREY "' stroke-linejoin='round' "
            "stroke-linecap='round'>\n",
            COLUMNS * WIDTH, height, COLUMNS * WIDTH, height);
    write_legend(run, file);
    for (int i = 0; i < count; i++) {
        fprintf(file, "<g transform='translate(%d %d)'>\n", i % COLUMNS * WIDTH + LEFT,
                LEGEND + i / COLUMNS * HEIGHT + TOP);
        write_panel(run, panels[i], file);
        fprintf(file, "</g>\n");
    }
    fprintf(file, "</svg>\n");
}

void write_plot(const struct run *run, FILE *file)
{
    struct panel panels[MAX_PANELS];
    write_panels(run, panels, find_panels(run, NULL, panels), file);
}

/* One row, of the fewest threads that were measured. */
void write_headline(const struct run *run, FILE *file)
{
    struct panel panels[MAX_PANELS];
    int count = find_panels(run, HEADLINE, panels);
    write_panels(run, panels, count < COLUMNS ? count : COLUMNS, file);
}
