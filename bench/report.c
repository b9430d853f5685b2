/* The table and the JSON. */
#include "run.h"

#include <math.h>

static const char *form_name(const struct cell *cell)
{
    static char increment[24];
    snprintf(increment, sizeof increment, "inc=%d", (int)cell->inc);
    if (cell->members > 1)
        return cell->pointers ? "pointers" : "strided";
    return cell->inc != 1 ? increment : !cell->threads ? "device" : cell->aligned ? "64" : "malloc";
}

const char *cell_name(const struct cell *cell)
{
    static char name[160];
    int used = snprintf(name, sizeof name, "%s %s %s %s", cell->name, plait_type_name(cell->type),
                        cell->size, form_name(cell));
    if (cell->threads)
        snprintf(name + used, sizeof name - used, " t=%d", cell->threads);
    return name;
}

double gigabytes_per_second(const struct cell *cell, double seconds)
{
    return cell_traffic(cell) / seconds * 1e-9;
}

static bool has_column(const struct contender *contender)
{
    return contender->role != CONTROL && contender->role != LIMIT;
}

void print_heading(const struct run *run)
{
    printf("%s: %s, %s, %d units; caches %lld, %lld and %lld KiB\n", run->device, run->info->name,
           run->info->isa, run->info->units, (long long)run->info->cache_bytes[0] >> 10,
           (long long)run->info->cache_bytes[1] >> 10, (long long)run->info->cache_bytes[2] >> 10);
    for (const struct contender *c = run->contenders; c < run->contenders + run->contender_count;
         c++)
        if (c->role != CONTROL && c->role != RIVAL)
            printf("%-9s %s%s\n", c->name, c->present ? "" : "MISSING: ", c->description);
    printf("\nTimes are nanoseconds for one call. The ratio is %s time over Plait's.\n",
           run->comparing ? "the base's" : "the fastest peer's");
    printf("%-7s %-22s %-4s %-9s %9s %-8s %3s", "group", "op", "type", "size", "n", "form", "thr");
    for (int i = 0; i < run->contender_count; i++)
        if (has_column(&run->contenders[i]))
            printf(" %11s", run->contenders[i].name);
    printf(" %7s %7s %7s %6s %6s\n", "ratio", "GB/s", "limit", "%", "noise%");
}

static void print_figure(int width, int decimals, double value)
{
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, decimals, value);
}

void print_row(const struct run *run, const struct measurement *m)
{
    const struct cell *cell = &m->cell;
    printf("%-7s %-22s %-4s %-9s %9lld %-8s", groups[cell->group].name, cell->name,
           plait_type_name(cell->type), cell->size, (long long)cell->n, form_name(cell));
    print_figure(3, 0, cell->threads ? (double)cell->threads : NAN);
    for (int i = 0; i < run->contender_count; i++)
        if (has_column(&run->contenders[i]))
            print_figure(11, m->seconds[i] < 1e-6, m->seconds[i] * 1e9);
    print_figure(7, 2, m->ratio);
    print_figure(7, 1, gigabytes_per_second(cell, m->seconds[0]));
    print_figure(7, 1, gigabytes_per_second(cell, m->limit));
    print_figure(6, 0, 100 * m->of_limit);
    print_figure(6, 1, 100 * m->noise);
    printf("\n");
}

static void write_string(FILE *file, const char *key, const char *text)
{
    fprintf(file, "\"%s\": \"", key);
    for (; *text; text++)
        fprintf(file,
                *text == '"' || *text == '\\' || (unsigned char)*text < ' ' ? "\\u%04x" : "%c",
                *text);
    fprintf(file, "\", ");
}

static void write_number(FILE *file, const char *key, double value, const char *after)
{
    if (isfinite(value))
        fprintf(file, "\"%s\": %.10g%s", key, value, after);
    else
        fprintf(file, "\"%s\": null%s", key, after);
}

static void write_cell(const struct run *run, const struct measurement *m, FILE *file)
{
    static const char *const outcomes[] = {"absent", "right", "wrong", "failed"};
    const struct cell *cell = &m->cell;
    write_string(file, "group", groups[cell->group].name);
    write_string(file, "op", cell->name);
    write_string(file, "type", plait_type_name(cell->type));
    write_string(file, "size", cell->size);
    write_string(file, "form", form_name(cell));
    fprintf(file, "\"n\": %lld, \"members\": %lld, \"threads\": %d, \"rounds\": %d, ",
            (long long)cell->n, (long long)cell->members, cell->threads, m->rounds);
    write_number(file, "bytes", cell_traffic(cell), ", ");
    write_number(file, "ratio", m->ratio, ", ");
    write_number(file, "of_limit", m->of_limit, ", ");
    write_number(file, "of_rival", m->of_rival, ", ");
    write_number(file, "noise", m->noise, "");
    for (int i = 0; i < run->contender_count; i++) {
        fprintf(file, ", \"%s\": {", run->contenders[i].name);
        write_string(file, "outcome", outcomes[m->outcomes[i]]);
        write_number(file, "seconds", m->seconds[i], "}");
    }
}

void write_json(const struct run *run, FILE *file)
{
    fprintf(file, "{");
    write_string(file, "device", run->device);
    write_string(file, "name", run->info->name);
    write_string(file, "isa", run->info->isa);
    write_number(file, "first_result_cold", run->first_result[0], ", ");
    write_number(file, "first_result_warm", run->first_result[1], ",\n\"contenders\": [");
    for (int i = 0; i < run->contender_count; i++) {
        fprintf(file, "%s\n  {", i ? "," : "");
        write_string(file, "name", run->contenders[i].name);
        write_string(file, "description", run->contenders[i].description);
        fprintf(file, "\"present\": %s}", run->contenders[i].present ? "true" : "false");
    }
    fprintf(file, "],\n\"cells\": [");
    for (int i = 0; i < run->count; i++) {
        fprintf(file, "%s\n  {", i ? "," : "");
        write_cell(run, &run->measurements[i], file);
        fprintf(file, "}");
    }
    fprintf(file, "]}\n");
}
