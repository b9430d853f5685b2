#include "cell.h"

#include <stdlib.h>
#include <string.h>

#define CG_STEP_CALLS                             \
    {                                             \
        {"dot", "01R"}, {"cg_update", "xy0123S"}, \
        {                                         \
            "cg_direction", "yx30"                \
        }                                         \
    }

#define STEP_WITH(speed)                                                 \
    "kernel step(scalar damping, in f, inout v, inout x) -> (speed) {\n" \
    "    v = f + damping * v; x += v; speed = " speed "\n}"

#define STENCIL_FORMULA                                                                \
    "kernel stencil(in p, out q) -> (pq) {\n"                                          \
    "    q = 6 * p - (shift(p, -1, 0, 0) + shift(p, 1, 0, 0) + shift(p, 0, -1, 0) +\n" \
    "                 shift(p, 0, 1, 0) + shift(p, 0, 0, -1) + shift(p, 0, 0, 1))\n"   \
    "    pq = sum(p * q)\n}"

#define XYZ_FORMULA                                                          \
    "kernel xyz(scalar dt, inout x[3], inout v[3], in f[3]) -> (energy) {\n" \
    "    v += dt * f; v[2] -= dt; x += dt * v; energy = sum(total(v * v)) / 2\n}"

const struct op ops[BUILTIN + 1] = {
    [COPY] = {"copy", "rw", 0, 0, .calls = {{"copy", "01"}}},
    [SWAP] = {"swap", "uu", 0, 0, .calls = {{"swap", "01"}}},
    [SCAL] = {"scal", "u", 0, 0, .calls = {{"scal", "u0"}}},
    [AXPY] = {"axpy", "ru", 0, 0, .calls = {{"axpy", "a01"}}},
    [AXPBY] = {"axpby", "ru", 0, 0, .calls = {{"axpby", "a0b1"}}},
    [DOT] = {"dot", "rr", 1, 0, .calls = {{"dot", "01R"}}},
    [NRM2] = {"nrm2", "r", 1, 0, .calls = {{"nrm2", "0R"}}},
    [ASUM] = {"asum", "r", 1, 0, .calls = {{"asum", "0R"}}},
    [IAMAX] = {"iamax", "r", 1, 0, .calls = {{"iamax", "0R"}}},
    [IAMIN] = {"iamin", "r", 1, 0, .calls = {{"iamin", "0R"}}},
    [ROT] = {"rot", "uu", 0, 0, .calls = {{"rot", "01cs"}}},
    [ROTM] = {"rotm", "uu", 0, 0, .calls = {{"rotm", "01h"}}},
    [DOT_SELF] = {"dot_self", "r", 1, 0, .calls = {{"dot", "00R"}}},
    [AXPY_ZPBX] = {"axpy_zpbx", "uur", 0, 6, .calls = {{"axpy_zpbx", "a012b"}}},
    [CG_UPDATE] = {"cg_update", "rruu", 1, 7, .calls = {{"cg_update", "ab0123R"}}},
    [MDOT] = {"mdot4", "rrrrr", SHORT_LIST, 8, .calls = {{"mdot", "VLR"}}},
    [MDOT16] = {"mdot16", "rrrrrrrrrrrrrrrrr", LONG_LIST, 32, .calls = {{"mdot", "VLR"}}},
    [MAXPY16] = {"maxpy16", "rrrrrrrrrrrrrrrru", 0, 48, .calls = {{"maxpy", "WVL"}}},
    [FIELD_NEG] = {"field_neg", "uuu", 0, 6, .calls = {{"field_neg", "F"}}},
    [FIELD_MUL] = {"field_mul", "uuuc", 0, 0, .calls = {{"field_mul", "F3"}}},
    [FIELD_MUL_SCALE] = {"field_mul_scale", "wwwrrrc", 0, 0,
                         .calls = {{"field_mul_scale", "FG6a"}}},
    [FIELD_ADD_SCALED] = {"field_add_scaled", "uuurrr", 0, 9,
                          .calls = {{"field_add_scaled", "FGa"}}},
    [FIELD_ADD_MUL] = {"field_add_mul", "uuurrrc", 0, 0, .calls = {{"field_add_mul", "FG6"}}},
    [XYZ] = {"xyz", "uur", 1, 0, .calls = {{XYZ_FORMULA, "a012R"}}},
    [HEAVY_QUARK] = {"heavy_quark", "rr", 3, 0, .calls = {{"heavy_quark", "01QST"}}},
    [STEP] = {"step", "ruu", 1, 0, .calls = {{STEP_WITH("norm(v)"), "c012R"}}},
    [STEP_UNSCALED] = {"step_unscaled", "ruu", 1, 0,
                       .calls = {{STEP_WITH("sqrt(sum(abs2(v)))"), "c012R"}}},
    [STENCIL] = {"stencil", "rw", 1, 0, .calls = {{STENCIL_FORMULA, "H1R"}}},
    [CG_STEP] = {"cg_step", "uruu", 2, 0, .calls = CG_STEP_CALLS},
    [CG_STEP_HOST] = {"cg_step_host", "uruu", 2, 0, .calls = CG_STEP_CALLS},
    [OWN_LOOP] = {"own_loop", "rwuu", 2, 0, .calls = {{"dot", "01Q"}, {"cg_update", "ab0123S"}}},
    [CG_CALLS] = {"cg_calls",
                  "rruu",
                  1,
                  0,
                  .calls = {{"axpy", "a02"}, {"axpy", "b13"}, {"dot", "33R"}},
                  {{"kernel cg(scalar a, scalar b, in p, in q, inout x, inout r) -> (rr) {\n"
                    "    x += a * p; r += b * q; rr = sum(r * r)\n}",
                    "ab0123R"}}},
    [BICGSTAB_CALLS] =
        {"bicgstab_calls",
         "rrrruw",
         1,
         0,
         {{"axpy", "a04"}, {"axpy", "b14"}, {"copy", "15"}, {"axpy", "s25"}, {"dot", "35R"}},
         {{"kernel bicgstab(scalar a, scalar b, scalar c, in p, in s, in t, in f, inout x,\n"
           "                out r) -> (fr) {\n"
           "    x = x + a * p + b * s; r = s + c * t; fr = sum(f * r)\n}",
           "abs012345R"}}},
    [DIRECTION_CALLS] = {"direction_calls",
                         "rru",
                         0,
                         0,
                         .calls = {{"axpy", "a02"}, {"scal", "c2"}, {"axpy", "b12"}},
                         {{"kernel direction(scalar a, scalar c, scalar b, in v, in r, inout p) {\n"
                           "    p = c * (p + a * v) + b * r\n}",
                           "acb012"}}},
    [STAGE_CALLS] =
        {"stage_calls",
         "rrrrw",
         0,
         0,
         {{"copy", "04"}, {"axpy", "a14"}, {"axpy", "b24"}, {"axpy", "s34"}},
         {{"kernel stage(scalar a, scalar b, scalar c, in y, in k1, in k2, in k3, out u) {\n"
           "    u = y + a * k1 + b * k2 + c * k3\n}",
           "abs01234"}}},
    [NORM_CALLS] = {"norm_calls", "ruu", 1, 0,
                    .calls = {{"axpby", "a0c1"}, {"axpy", "b12"}, {"nrm2", "1R"}}},
    [UNRELATED_CALLS] = {"unrelated_calls", "rururururu", 0, 0,
                         .calls = {{"axpy", "a01"},
                                   {"axpy", "a23"},
                                   {"axpy", "a45"},
                                   {"axpy", "a67"},
                                   {"axpy", "a89"}}},
    [BUILTIN] = {.access = ""},
};

const struct group_facts groups[GROUP_COUNT] = {
    [LEVEL1] = {"level1", .compared = WITH_PEERS | WITH_LIMIT, .through_blas = true},
    [VIEWS] = {"views", .compared = WITH_RIVAL},
    [NORM] = {"norm", .compared = WITH_RIVAL, .through_blas = true},
    [INCREMENT] = {"inc", .compared = WITH_PEERS, .through_blas = true},
    [BATCH] = {"batch", .compared = WITH_PEERS | WITH_LIMIT},
    [BATCHED_AXPY] = {"batched", .compared = WITH_PEERS},
    [FUSED] = {"fused", .compared = WITH_PEERS | WITH_LOOP | WITH_LIMIT},
    [BOUND_FUSED] = {"bound_fused", .compared = WITH_LOOP, .binds = true},
    [OPENMP] = {"openmp", .compared = WITH_LOOP},
    [GRID] = {"grid", .compared = WITH_LOOP, .binds = true},
    [LISTS] = {"lists", .compared = WITH_PEERS | WITH_LIMIT},
    [GEMV] = {"gemv", .compared = WITH_PEERS},
    [CATALOG] = {"catalog", .compared = WITH_LIMIT},
    [INDEXED] = {"indexed", .compared = WITH_LIMIT, .binds = true},
    [RUNTIME] = {"runtime", .compared = WITH_RIVAL},
    [INTERPRETER] = {"interp", .compared = WITH_RIVAL},
    [TUTORIAL] = {"step", .compared = WITH_RIVAL},
    [BOUND] = {"bound", .compared = WITH_RIVAL, .binds = true},
    [FLAT] = {"flat", .compared = 0},
    [DEFERRED] = {"deferred", .compared = WITH_RIVAL},
    [BY_HAND] = {"by_hand", .compared = 0},
    [SEQUENCES] = {"sequences", .compared = WITH_RIVAL},
    [UNDEFERRED] = {"undeferred", .compared = 0},
    [COMPILE] = {"compile", .compared = 0},
    [REPRODUCIBLE] = {"repro", .compared = WITH_RIVAL},
    [HALF] = {"half", .compared = WITH_RIVAL | WITH_LIMIT},
    [SITES] = {"sites", .compared = WITH_LOOP | WITH_LIMIT},
    [FIXED] = {"fixed", .compared = WITH_RIVAL},
    [LINEAR] = {"linear", .compared = WITH_RIVAL},
    [SWEEP] = {"sweep", .compared = WITH_PEERS | WITH_LIMIT, .through_blas = true},
    [SOLVER] = {"cg", .compared = 0},
};

struct cell rival_cell(struct cell cell)
{
    switch (cell.group) {
    case VIEWS: cell.group = LEVEL1; break;
    case NORM: cell.op = DOT_SELF; break;
    case TUTORIAL: cell.op = STEP_UNSCALED; break;
    case BOUND: cell.group = FLAT; break;
    case DEFERRED: cell.group = BY_HAND; break;
    case SEQUENCES: cell.group = UNDEFERRED; break;
    case RUNTIME:
    case INTERPRETER:
    case REPRODUCIBLE: cell.group = CATALOG; break;
    case FIXED:
    case HALF: cell.type = PLAIT_F32; break;
    case LINEAR: cell.n /= 10; break;
    default: break;
    }
    return cell;
}

int vector_count(const struct cell *cell)
{
    return (int)strlen(ops[cell->op].access);
}

int stream_count(const struct cell *cell)
{
    if (cell->group == SOLVER)
        return 2 + 6 + 3; /* three passes: dot, cg_update, cg_direction */
    if (cell->op == OWN_LOOP)
        return 2 + 2 + 6;
    int streams = 0;
    for (const char *access = ops[cell->op].access; *access; access++)
        streams += *access == 'u' ? 2 : 1;
    return streams;
}

int64_t cell_span(const struct cell *cell)
{
    if (cell->side)
        return (cell->side + 2) * (cell->side + 2) * (cell->side + 2);
    return (cell->members - 1) * cell->stride + (cell->n - 1) * llabs(cell->inc) + 1;
}

double cell_traffic(const struct cell *cell)
{
    return (double)(cell->n * cell->members) * cell->traffic;
}
