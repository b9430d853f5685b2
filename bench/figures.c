#include "figures.h"

#include <math.h>
#include <string.h>

#define FUSIONS "!mdot4"

const struct figure figures[] = {
    {CPU, "Level 1 / fastest peer", "level1", NULL, ANYWHERE, RATIO, 1.6, 0.95},
    {CPU, "Level 1 without nrm2 / fastest peer", "level1", "!nrm2", ANYWHERE, RATIO, 1.15, 0.95},
    {CPU, "views less cblas, ns a call", "views", NULL, ANYWHERE, EXTRA_NANOSECONDS, 10, 10},
    {CPU, "nrm2 in cache / Plait's dot(x, x)", "norm", NULL, IN_CACHE, OF_RIVAL, 0.8, 0.8},
    {CPU, "iamax in cache / fastest peer", "level1", "iamax", IN_CACHE, RATIO, 1.3, 1.3},
    {CPU, "increments 2, 3, -1 / fastest peer", "inc", NULL, ANYWHERE, RATIO, 1.1, 0},
    {CPU, "Level 1 beyond cache / limit", "level1", NULL, BEYOND_CACHE, OF_LIMIT, 0.95, 0.95},
    {CPU, "fused beyond cache / limit", "fused,lists", NULL, BEYOND_CACHE, OF_LIMIT, 0.9, 0.9},
    {CPU, "built-ins beyond cache / limit", "catalog", "!exp,log," INDEXED_KERNELS, BEYOND_CACHE,
     OF_LIMIT, 0.98, 0.92},
    {CPU, "exp and log beyond cache / limit", "catalog", "exp,log", BEYOND_CACHE, OF_LIMIT, 0, 0},
    {CPU, "gather and scatter / limit", "catalog", INDEXED_KERNELS, BEYOND_CACHE, OF_LIMIT, 0, 0},
    {CPU, "bound gather and scatter / limit", "indexed", NULL, BEYOND_CACHE, OF_LIMIT, 0.75, 0.75},
    {CPU, "10,000 x 8 to 64 / loop over the peer", "batch", NULL, ANYWHERE, RATIO, 2.5, 0},
    {CPU, "10,000 x 8 to 64 / limit", "batch", NULL, ANYWHERE, OF_LIMIT, 0, 0},
    {CPU, "10,000 x 8 to 64 / MKL's batched axpy", "batched", NULL, ANYWHERE, RATIO, 1, 1},
    {CPU, "fused / peer's fewest calls", "fused", FUSIONS, ANYWHERE, RATIO, 1.5, 0},
    {CPU, "fused beyond cache / ratio of streams", "fused", FUSIONS, BEYOND_CACHE, OF_STREAMS, 1,
     1},
    {CPU, "fused / plain C loop", "fused", FUSIONS, ANYWHERE, OF_RIVAL, 1, 1},
    {CPU, "bound fused calls / plain C loop", "bound_fused", NULL, ANYWHERE, OF_RIVAL, 1.25, 0.9},
    {CPU, "in an OpenMP solver / its own loops", "openmp", NULL, ANYWHERE, OF_RIVAL, 1, 0.9},
    {CPU, "mdot, k = 4 / peer's 4 calls", "fused", "mdot4", ANYWHERE, RATIO, 0, 0},
    {CPU, "mdot, k = 4 / plain C loop", "fused", "mdot4", ANYWHERE, OF_RIVAL, 0, 0},
    {CPU, "7-point stencil and dot / plain C loop", "grid", "stencil", ANYWHERE, OF_RIVAL, 1, 1},
    {CPU, "updates of an interior / plain C loop", "grid", "!stencil", ANYWHERE, OF_RIVAL, 1, 1},
    {CPU, "k = 16 beyond cache / peer's 16 calls", "lists", NULL, BEYOND_CACHE, RATIO, 1.8, 1.8},
    {CPU, "k = 16 beyond cache / peer's gemv", "gemv", NULL, BEYOND_CACHE, RATIO, 1, 1},
    {CPU, "k = 16 in cache / peer's 16 calls", "lists", NULL, IN_CACHE, RATIO, 0, 0},
    {CPU, "k = 16 in cache / peer's gemv", "gemv", NULL, IN_CACHE, RATIO, 0, 0},
    {CPU, "run-time formula / built-in", "runtime", NULL, ANYWHERE, OF_RIVAL, 0.95, 0.85},
    {CPU, "interpreter in cache / compiled", "interp", NULL, IN_CACHE, OF_RIVAL, 0, 0},
    {CPU, "interpreter beyond cache / compiled", "interp", NULL, BEYOND_CACHE, OF_RIVAL, 0, 0},
    {CPU, "norm beside stores, cost over a plain sum", "step", NULL, ANYWHERE, COST, 1.2, 1.2},
    {CPU, "bound call less flat entry, ns", "bound", NULL, ANYWHERE, EXTRA_NANOSECONDS, 5, 5},
    {CPU, "deferred calls / fused by hand", "deferred", NULL, ANYWHERE, OF_RIVAL, 0.95, 0.95},
    {CPU, "deferred calls / not deferred", "sequences", NULL, ANYWHERE, OF_RIVAL, 0.95, 0.95},
    {CPU, "text to first result, microseconds", "compile", NULL, ANYWHERE, MICROSECONDS, 1000,
     1000},
    {CPU, "reproducible dot in cache, cost", "repro", NULL, IN_CACHE, COST, 5, 5},
    {CPU, "reproducible dot beyond cache, cost", "repro", NULL, BEYOND_CACHE, COST, 1.3, 1.3},
    {CPU, "f16, bf16 / f32, elements a second", "half", NULL, BEYOND_CACHE, OF_RIVAL, 1.8, 1.8},
    {CPU, "f16, bf16 / limit", "half", NULL, BEYOND_CACHE, OF_LIMIT, 0, 0},
    {CPU, "sites in cache / plain C loop", "sites", NULL, IN_CACHE, OF_RIVAL, 1, 1},
    {CPU, "sites beyond cache / limit", "sites", NULL, BEYOND_CACHE, OF_LIMIT, 0.9, 0.9},
    {CPU, "16-bit fixed point / f32, elements a second", "fixed", NULL, BEYOND_CACHE, OF_RIVAL, 1.5,
     1.5},
    {CPU, "an element's time at 10^8 / at 10^7", "linear", NULL, ANYWHERE, COST, 1.1, 1.1},
    {CPU, "scratch memory at 10^8, KiB", "linear", NULL, ANYWHERE, SCRATCH_KIB, 1024, 1024},

    {OPENCL, "Level 1 / CLBlast", "level1", NULL, ANYWHERE, RATIO, 3, 0.95},
    {OPENCL, "beyond cache / CPU back end", "level1", NULL, BEYOND_CACHE, OF_LIMIT, 0.75, 0},

    {GPU, "large Level 1 / @", "level1", NULL, BEYOND_CACHE, RATIO, 1, 0},
    {GPU, "large vectors / copy bandwidth", NULL, NULL, BEYOND_CACHE, OF_LIMIT, 0.9, 0},
    {GPU, "10,000 x 256 / loop of @", "batch", NULL, ANYWHERE, RATIO, 50, 0},
    {GPU, "CG / @, dividing on the host", "cg", "cg_step_host", ANYWHERE, RATIO, 1.3, 0},
    {GPU, "CG / @, divisions left out", "cg", "cg_step", ANYWHERE, RATIO, 1.3, 0},
    {GPU, "Level 1, all sizes / @", "level1", NULL, ANYWHERE, RATIO, 0, 0},
    {GPU, "fused / @'s fewest calls", "fused", NULL, ANYWHERE, RATIO, 0, 0},
    {GPU, "f16, bf16 / copy bandwidth", "half", NULL, BEYOND_CACHE, OF_LIMIT, 0, 0},
    {0},
};

const char *figure_label(const struct run *run, const struct figure *figure)
{
    static char text[64];
    const char *label = figure->label, *at = strchr(label, '@');
    if (!at)
        return label;
    snprintf(text, sizeof text, "%.*s%s%s", (int)(at - label), label,
             is_hip(run) ? "rocBLAS" : "cuBLAS", at + 1);
    return text;
}

static bool chosen(const char *list, const char *name)
{
    return list && *list == '!' ? !listed(list + 1, name) : listed(list, name);
}

double value_in(const struct figure *figure, const struct measurement *m)
{
    const struct cell *cell = &m->cell;
    if (m->outcomes[0] != DONE || !chosen(figure->groups, groups[cell->group].name) ||
        !chosen(figure->ops, cell->name) ||
        figure->place == (cell->beyond_cache ? IN_CACHE : BEYOND_CACHE))
        return NAN;
    switch (figure->metric) {
    case RATIO: return m->ratio;
    case OF_LIMIT: return m->of_limit;
    case OF_RIVAL: return m->of_rival;
    case OF_STREAMS: return m->ratio * stream_count(cell) / ops[cell->op].peer_streams;
    case COST: return 1 / m->of_rival;
    case EXTRA_NANOSECONDS: return (m->seconds[0] - m->rival) * 1e9;
    case MICROSECONDS: return m->seconds[0] * 1e6;
    default: return m->scratch / 1024;
    }
}
