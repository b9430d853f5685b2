/* plait-bench times Plait against its peers. docs/internals/benchmark.md has the method. */
#include "run.h"

#include <err.h>
#include <getopt.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: plait-bench [OPTION]...\n"
    "  --device NAME   cpu (default), opencl[:N], cuda[:N] or hip[:N]\n"
    "  --peers FOLDER  where fetch-peers put them (default: $PLAIT_PEERS, or BUILD/peers)\n"
    "  --base FOLDER   compare with this other build of Plait, and not with the peers\n"
    "  --out PREFIX    write PREFIX.json and the plots (default: BUILD/bench-BACKEND)\n"
    "  --rounds N      rounds for a cell, before any repeat (default: 5)\n"
    "  --worst N       cells to list for each figure (default: 8)\n"
    "Filters, each a list with commas:\n"
    "  --group    CPU: level1, views, norm, inc, batch, batched, fused, lists, gemv, catalog,\n"
    "             runtime, interp, step, bound, deferred, sequences, compile, repro, half,\n"
    "             linear; and only if named, sweep\n"
    "             devices: level1, batch, fused, half, cg, startup\n"
    "  --op       axpy, dot, cg_update, mdot16, ...; in catalog and compile, any built-in\n"
    "  --type     f32, f64, c32, c64, f16, bf16\n"
    "  --size     16, 100, l1, l2, 8m, mem, ... as in the table\n"
    "  --threads  counts, or all (default: 1,all)\n"
    "  --align    malloc, 64\n";

struct options {
    const char *device, *peers, *base, *out, *rounds, *worst;
    struct filters filters;
};

static struct options parse_options(int argc, char **argv)
{
    static const struct option names[] = {
        {"device", 1, NULL, 0}, {"peers", 1, NULL, 0},   {"base", 1, NULL, 0},
        {"out", 1, NULL, 0},    {"rounds", 1, NULL, 0},  {"worst", 1, NULL, 0},
        {"group", 1, NULL, 0},  {"op", 1, NULL, 0},      {"type", 1, NULL, 0},
        {"size", 1, NULL, 0},   {"threads", 1, NULL, 0}, {"align", 1, NULL, 0},
        {"help", 0, NULL, 'h'}, {NULL, 0, NULL, 0}};
    struct options o = {
        .device = "cpu", .peers = getenv("PLAIT_PEERS"), .rounds = "5", .worst = "8"};
    const char **values[] = {&o.device,        &o.peers,           &o.base,
                             &o.out,           &o.rounds,          &o.worst,
                             &o.filters.group, &o.filters.op,      &o.filters.type,
                             &o.filters.size,  &o.filters.threads, &o.filters.align};
    int code, index = 0;
    while ((code = getopt_long(argc, argv, "h", names, &index)) == 0)
        *values[index] = optarg;
    if (code != -1 || optind < argc) {
        fputs(usage, code == 'h' ? stdout : stderr);
        exit(code == 'h' ? 0 : 2);
    }
    return o;
}

/* The build folder, which holds this program in bin/. */
static const char *build_folder(void)
{
    static char path[PATH_MAX];
    if (readlink("/proc/self/exe", path, sizeof path - 1) < 0)
        err(1, "/proc/self/exe");
    return dirname(dirname(path));
}

static struct contender *add_contender(struct run *run, const char *name, enum role role,
                                       const struct library *library)
{
    struct contender *contender = &run->contenders[run->contender_count++];
    *contender = (struct contender){.name = name,
                                    .role = role,
                                    .library = library,
                                    .device = run->device,
                                    .in_child = run->backend == CPU};
    return contender;
}

static void choose_contenders(struct run *run, const char *build, const char *peers,
                              const char *base)
{
    static const char *const cpu_peers[] = {"mkl", "openblas", "blis"};
    const struct library *plait = run->backend == CPU ? &cblas_library : &native_library;
    snprintf(add_contender(run, "plait", PLAIT, plait)->folder, PATH_MAX, "%s", build);
    snprintf(add_contender(run, "control", CONTROL, plait)->folder, PATH_MAX, "%s", build);
    if (base) {
        if (run->backend != CPU)
            errx(2, "--base compares builds on the CPU only");
        if (!realpath(base, add_contender(run, "base", BASE, plait)->folder))
            err(2, "--base %s", base);
    } else if (run->backend == CPU) {
        for (int i = 0; i < COUNT(cpu_peers); i++)
            snprintf(add_contender(run, cpu_peers[i], PEER, &cblas_library)->folder, PATH_MAX,
                     "%s%s/%s", peers ? peers : build, peers ? "" : "/peers", cpu_peers[i]);
        snprintf(add_contender(run, "rival", RIVAL, plait)->folder, PATH_MAX, "%s", build);
        add_contender(run, "limit", LIMIT, &stream_library);
    } else if (run->backend == OPENCL) {
        add_contender(run, "clblast", PEER, &clblast_library);
        struct contender *cpu = add_contender(run, "cpu", LIMIT, &native_library);
        cpu->device = "cpu";
        cpu->in_child = true;
    } else {
        const struct library *peer = is_hip(run) ? &rocblas_library : &cublas_library;
        add_contender(run, peer->name, PEER, peer);
        add_contender(run, "copy", LIMIT, &copy_library);
    }
}

static void start_contenders(struct run *run, int threads)
{
    for (int i = 0; i < run->contender_count; i++)
        if (!start_contender(&run->contenders[i], threads ? threads : run->cpu->units) &&
            run->contenders[i].role <= BASE)
            errx(1, "%s does not load: %s", run->contenders[i].name,
                 run->contenders[i].description);
}

/* Linux hands out scattered pages first, and memory made of them is a tenth slower. This takes them
 * up, so that the first contender's vectors are no worse than the last one's. */
static char *take_scattered_pages(const struct run *run, const struct cell *cells, int count)
{
    size_t size = 0;
    for (int i = 0; i < count && run->backend == CPU; i++)
        size = cells[i].n * cells[i].footprint >= 1 << 22 ? 768 << 20 : size;
    char *ballast = size ? malloc(size) : NULL;
    for (size_t at = 0; ballast && at < size; at += 4096)
        ((volatile char *)ballast)[at] = 1;
    return ballast;
}

/* Returns whether Plait was right in every cell. */
static bool measure_cells(struct run *run, const struct cell *cells, int count)
{
    bool right = true;
    double start = now(), shown = start;
    char *ballast = take_scattered_pages(run, cells, count);
    start_contenders(run, count ? cells->threads : 0);
    print_heading(run);
    for (int i = 0; i < count; i++) {
        if (i > 0 && cells[i].threads != cells[i - 1].threads)
            start_contenders(run, cells[i].threads);
        struct measurement *m = &run->measurements[run->count++];
        measure(run, &cells[i], m);
        print_row(run, m);
        right &= m->outcomes[0] == DONE && m->outcomes[1] == DONE;
        if (now() - shown > 10) {
            shown = now();
            fprintf(stderr, "[%d of %d cells, %.0f s]\n", i + 1, count, shown - start);
        }
    }
    for (int i = 0; i < run->contender_count; i++)
        stop_contender(&run->contenders[i]);
    free(ballast);
    return right;
}

static void write_file(const struct run *run, const char *prefix, const char *ending,
                       void (*write_to)(const struct run *, FILE *))
{
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s%s", prefix, ending);
    FILE *file = fopen(path, "w");
    if (file)
        write_to(run, file);
    if (!file || fclose(file) != 0)
        err(1, "%s", path);
    printf("Wrote %s\n", path);
}

static const plait_info *open_device(const char *name, plait_context **ctx)
{
    if (plait_open(name, ctx) != PLAIT_OK)
        errx(1, "%s", plait_last_error());
    return plait_get_info(*ctx);
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--child") == 0)
        return child_main(atoi(argv[2]));
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct options options = parse_options(argc, argv);
    static struct run run = {.first_result = {NAN, NAN}};
    if ((run.rounds = atoi(options.rounds)) < 1)
        errx(2, "--rounds needs a positive number, not '%s'", options.rounds);
    run.worst_cells = atoi(options.worst);
    run.comparing = options.base != NULL;
    static plait_context *device, *cpu;
    run.device = options.device;
    run.info = open_device(options.device, &device);
    run.cpu = open_device("cpu", &cpu);
    run.backend = strcmp(run.info->backend, "cpu") == 0      ? CPU
                  : strcmp(run.info->backend, "opencl") == 0 ? OPENCL
                                                             : GPU;

    const struct filters *filters = &options.filters;
    struct cell *cells;
    int count = list_cells(run.backend, run.info, run.cpu, filters, &cells);
    bool startup =
        run.backend != CPU && (filters->group ? listed(filters->group, "startup")
                                              : !filters->op && !filters->type && !filters->size);
    if (count == 0 && !startup)
        errx(2, "no cell passes these filters; --help lists them");
    if (!(run.measurements = calloc(count + 1, sizeof *run.measurements)))
        err(1, "the measurements");

    const char *build = build_folder();
    choose_contenders(&run, build, options.peers, options.base);
    bool right = measure_cells(&run, cells, count);
    if (startup)
        right &= measure_first_result(&run);
    print_summary(&run);

    char prefix[PATH_MAX + 16];
    snprintf(prefix, sizeof prefix, "%s/bench-%s", build,
             run.comparing ? "compare" : run.info->backend);
    write_file(&run, options.out ? options.out : prefix, ".json", write_json);
    write_file(&run, options.out ? options.out : prefix, ".svg", write_plot);
    if (filters->group && listed(filters->group, groups[SWEEP].name))
        write_file(&run, options.out ? options.out : prefix, "-headline.svg", write_headline);
    free(run.measurements);
    free(cells);
    plait_close(device);
    plait_close(cpu);
    return right ? 0 : 1;
}
