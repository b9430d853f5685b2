/* The SVG plot: a panel of GB/s against the working set for each operation and thread count. */
#include "run.h"

#include <math.h>

enum { COLUMNS = 5, WIDTH = 250, HEIGHT = 190, LEFT = 45, TOP = 25, LEGEND = 30 };
enum { INNER_WIDTH = WIDTH - LEFT - 15, INNER_HEIGHT = HEIGHT - TOP - 35, MAX_PANELS = 100 };

/* A panel shows consecutive measurements, but only those of its first one's alignment. */
struct panel {
    const struct measurement *first, *end;
};

static const char *colour(const struct run *run, int contender)
{
    static const char *const colours[] = {"#d55e00", "", "#0072b2", "#009e73", "#cc79a7"};
    return run->contenders[contender].role == LIMIT ? "#777" : colours[(unsigned)contender % 5];
}

static double working_set(const struct cell *cell)
{
    return (double)cell->n * (double)plait_type_size(cell->type) * vector_count(cell);
}

/* The axis runs from 64 bytes to 16 GiB, or to 1 GiB where that is enough. */
static double x_of(const struct run *run, double bytes)
{
    return INNER_WIDTH * (log2(bytes) - 6) / (run->backend == CUDA ? 28 : 24);
}

/* One type is plotted: f64 if it was measured. */
static int find_panels(const struct run *run, struct panel *panels)
{
    const struct measurement *end = run->measurements + run->count;
    plait_type type = run->count ? run->measurements->cell.type : PLAIT_F64;
    for (const struct measurement *m = run->measurements; m < end; m++)
        if (m->cell.type == PLAIT_F64)
            type = PLAIT_F64;
    int count = 0;
    for (const struct measurement *m = run->measurements; m < end && count < MAX_PANELS; m++) {
        if (m->cell.type != type || m->cell.group == BATCH || m->cell.group == INCREMENT)
            continue;
        const struct cell *last = count ? &panels[count - 1].first->cell : NULL;
        if (!last || last->op != m->cell.op || last->threads != m->cell.threads)
            panels[count++].first = m;
        panels[count - 1].end = m + 1;
    }
    return count;
}

static void write_series(const struct run *run, struct panel panel, int contender, double top,
                         FILE *file)
{
    const char *stroke = colour(run, contender);
    double last_x = NAN, last_y = NAN;
    for (const struct measurement *m = panel.first; m < panel.end; m++) {
        double x = x_of(run, working_set(&m->cell));
        double y = INNER_HEIGHT * (1 - gigabytes_per_second(m, contender) / top);
        if (m->cell.aligned != panel.first->cell.aligned || isnan(y))
            continue;
        fprintf(file, "<circle cx='%.1f' cy='%.1f' r='2' fill='%s'/>", x, y, stroke);
        if (!isnan(last_x))
            fprintf(file, "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' stroke-width='%d'/>\n",
                    last_x, last_y, x, y, stroke, contender == 0 ? 2 : 1);
        last_x = x, last_y = y;
    }
}

static void write_panel(const struct run *run, struct panel panel, FILE *file)
{
    const struct cell *cell = &panel.first->cell;
    double top = 1;
    for (const struct measurement *m = panel.first; m < panel.end; m++)
        for (int i = 0; i < run->contender_count; i++)
            top = fmax(top, gigabytes_per_second(m, i));
    double unit = pow(10, floor(log10(top)));
    top = ceil(top / unit) * unit;

    fprintf(file, "<text y='-7' font-weight='bold'>%s %s", ops[cell->op].name,
            plait_type_name(cell->type));
    if (cell->threads)
        fprintf(file, ", %d thread%s", cell->threads, cell->threads > 1 ? "s" : "");
    fprintf(file, "</text>\n");
    for (int i = 0; i <= 2; i++)
        fprintf(
            file,
            "<path d='M0 %dh%d' stroke='#ddd'/><text x='-4' y='%d' text-anchor='end'>%g</text>\n",
            INNER_HEIGHT * i / 2, INNER_WIDTH, INNER_HEIGHT * i / 2 + 4, top * (2 - i) / 2);
    for (int i = 1; i <= 3; i++) {
        double x = x_of(run, pow(1024, i));
        fprintf(
            file,
            "<path d='M%.1f 0v%d' stroke='#ddd'/><text x='%.1f' y='%d' text-anchor='middle'>1 %ciB</text>\n",
            x, INNER_HEIGHT, x, INNER_HEIGHT + 14, " KMG"[i]);
    }
    for (int i = run->contender_count - 1; i >= 0; i--)
        if (run->contenders[i].role != TWIN)
            write_series(run, panel, i, top, file);
}

void write_plot(const struct run *run, FILE *file)
{
    struct panel panels[MAX_PANELS];
    int count = find_panels(run, panels);
    fprintf(
        file,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='11'>\n"
        "<rect width='100%%' height='100%%' fill='white'/>\n"
        "<text x='%d' y='20' font-size='14'>GB/s against the working set:",
        COLUMNS * WIDTH, LEGEND + (count + COLUMNS - 1) / COLUMNS * HEIGHT, LEFT);
    for (int i = 0; i < run->contender_count; i++)
        if (run->contenders[i].role != TWIN && run->contenders[i].present)
            fprintf(file, " <tspan dx='12' fill='%s'>%s</tspan>", colour(run, i),
                    run->contenders[i].name);
    fprintf(file, "</text>\n");
    for (int i = 0; i < count; i++) {
        fprintf(file, "<g transform='translate(%d %d)'>\n", i % COLUMNS * WIDTH + LEFT,
                LEGEND + i / COLUMNS * HEIGHT + TOP);
        write_panel(run, panels[i], file);
        fprintf(file, "</g>\n");
    }
    fprintf(file, "</svg>\n");
}
