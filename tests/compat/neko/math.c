/* Neko's math family against plain loops. Usage: PROGRAM [ENTRY...], or PROGRAM --fault NAME. */
#include "check.h"
#include "host.h"

#include <math.h>
#include <string.h>

typedef REAL real;
void *glb_ctx, *glb_device_id, *glb_cmd_queue;

/* Under the newer ABI glb_cmd_queue is null during a call, so an entry that uses it fails. */
static void *queue;
#if OLD_ABI
#define QUEUE
#define WITH_QUEUE(...) __VA_ARGS__
#else
#define QUEUE , void *
#define WITH_QUEUE(...) __VA_ARGS__, queue
#endif

/* The entries by their parameters: v is a vector, s a scalar, and i an integer before n. */
typedef void *mem;
typedef void v(mem, int *QUEUE), vv(mem, mem, int *QUEUE), vvv(mem, mem, mem, int *QUEUE),
    vvvv(mem, mem, mem, mem, int *QUEUE), vs(mem, real *, int *QUEUE),
    vvs(mem, mem, real *, int *QUEUE), vvvi(mem, mem, mem, int *, int *QUEUE);
v opencl_rzero, opencl_rone, opencl_invcol1, opencl_absval;
vv opencl_copy, opencl_add2, opencl_sub2, opencl_invcol2, opencl_col2, opencl_pwmax_vec2,
    opencl_pwmin_vec2;
vvv opencl_add3, opencl_sub3, opencl_col3, opencl_addcol3, opencl_subcol3, opencl_pwmax_vec3,
    opencl_pwmin_vec3;
vvvv opencl_add4, opencl_addcol4;
vs opencl_cfill, opencl_cmult, opencl_cdiv, opencl_cadd, opencl_radd, opencl_pwmax_sca2,
    opencl_pwmin_sca2;
vvs opencl_cmult2, opencl_cdiv2, opencl_cadd2, opencl_add2s1, opencl_add2s2, opencl_addsqr2s2,
    opencl_pwmax_sca3, opencl_pwmin_sca3;
vvvi opencl_add2s2_many, opencl_masked_copy, opencl_masked_copy_0, opencl_masked_gather_copy,
    opencl_masked_scatter_copy, opencl_masked_copy_aligned, opencl_masked_gather_copy_aligned,
    opencl_masked_scatter_copy_aligned;
void opencl_cwrap(mem, real *, real *, int *QUEUE);
void opencl_face_masked_gather_copy(mem, mem, mem, mem, int *, int *, int *, int *, int *,
                                    int *QUEUE);
void opencl_iadd(mem, int *, int *QUEUE);
void opencl_addcol3s2(mem, mem, mem, real *, int *QUEUE);
void opencl_add3s2(mem, mem, mem, real *, real *, int *QUEUE);
void opencl_add4s3(mem, mem, mem, mem, real *, real *, real *, int *QUEUE);
void opencl_add5s4(mem, mem, mem, mem, mem, real *, real *, real *, real *, int *QUEUE);
void opencl_vdot3(mem, mem, mem, mem, mem, mem, mem, int *QUEUE);
void opencl_vcross(mem, mem, mem, mem, mem, mem, mem, mem, mem, int *QUEUE);
void opencl_glsc3_many(real *, mem, mem, mem, int *, int *QUEUE);
void opencl_cfill_mask(mem, real *, int *, mem, int *QUEUE);
real opencl_glsum(mem, int *QUEUE), opencl_glmax(mem, int *QUEUE), opencl_glmin(mem, int *QUEUE);
real opencl_glsc2(mem, mem, int *QUEUE), opencl_glsubnorm2(mem, mem, int *QUEUE);
real opencl_glsc3(mem, mem, mem, int *QUEUE);

enum { VECTORS = 9, ROOM = 9600, COLUMNS = 264 };

/* Small whole numbers, none 0, make every sum exact in any order. `x` is what the device must
 * end with, past n too. */
static real given[VECTORS][ROOM], x[VECTORS][ROOM], h[COLUMNS + 1], h_want[COLUMNS + 1];
static real *const a = x[0], *const b = x[1], *const c = x[2], *const d = x[3], *const e = x[4];
static real c1 = -2.5F, c2 = 3, c3 = 0.5F, c4 = -4;
static int given_mask[ROOM], mask[ROOM], n, m, j, step = -7;
static mem X[VECTORS], A, B, C, D, E, MASK;
static char **chosen;

/* Makes the buffers. The mask has m distinct indices; base 1 makes it a counted one. */
static bool begin(const char *entry, int base)
{
    char **name = chosen;
    while (*name && strcmp(*name, entry) != 0)
        name++;
    if (*chosen && !*name)
        return false;
    for (int k = 0; k < VECTORS; k++) {
        for (int i = 0; i < ROOM; i++) {
            int value = (i * (2 * k + 5) + i / 19 + 7 * k) % 23 - 11;
            given[k][i] = x[k][i] = (real)(value ? value : 12);
        }
        X[k] = host_upload(given[k], sizeof given[k]);
    }
    A = X[0], B = X[1], C = X[2], D = X[3], E = X[4];
    given_mask[0] = m;
    for (int i = 0; i < m; i++)
        given_mask[i + base] = (n - 1 + 5 * i) % n + base;
    memcpy(mask, given_mask, sizeof mask);
    MASK = host_upload(given_mask, sizeof mask);
    for (int k = 0; k <= COLUMNS; k++)
        h[k] = h_want[k] = 99;
    queue = glb_cmd_queue;
    glb_cmd_queue = OLD_ABI ? queue : NULL;
    return true;
}

static bool same(const real *got, const real *want, int count)
{
    while (count > 0 && got[count - 1] == want[count - 1])
        count--;
    return count == 0;
}

static void finish(const char *entry)
{
    static real got[ROOM];
    static int got_mask[ROOM];
    glb_cmd_queue = queue;
    bool ok = same(h, h_want, COLUMNS + 1);
    for (int k = 0; k < VECTORS; k++) {
        host_download(X[k], got, sizeof got);
        ok &= same(got, x[k], ROOM);
    }
    host_download(MASK, got_mask, sizeof got_mask);
    CHECKF(ok && !memcmp(got_mask, mask, sizeof mask), "%s with n = %d, m = %d and j = %d", entry,
           n, m, j);
}

/* Makes the call, and has the effect on the host for each i below `count`. */
#define TRY(entry, base, call, count, effect) \
    if (begin(#entry, base)) {                \
        (call);                               \
        for (int i = 0; i < (count); i++)     \
            (effect);                         \
        finish(#entry);                       \
    }
#define CALL(entry, ...) opencl_##entry(WITH_QUEUE(__VA_ARGS__))
#define UPDATE(entry, effect, ...) TRY(entry, 0, CALL(entry, __VA_ARGS__, &n), n, effect)
#define REDUCE(entry, start, effect, ...) \
    TRY(entry, 0, (*h = CALL(entry, __VA_ARGS__, &n), *h_want = (start)), n, effect)
#define MASKED(entry, base, effect) TRY(entry, base, CALL(entry, A, B, MASK, &n, &m), m, effect)

static void try_sums(void)
{
    UPDATE(copy, a[i] = b[i], A, B)
    UPDATE(rzero, a[i] = 0, A)
    UPDATE(rone, a[i] = 1, A)
    UPDATE(cfill, a[i] = c1, A, &c1)
    UPDATE(cadd, a[i] += c1, A, &c1)
    UPDATE(radd, a[i] += c1, A, &c1)
    UPDATE(cadd2, a[i] = b[i] + c1, A, B, &c1)
    UPDATE(iadd, mask[i] += step, MASK, &step)
    UPDATE(add2, a[i] += b[i], A, B)
    UPDATE(sub2, a[i] -= b[i], A, B)
    UPDATE(add3, a[i] = b[i] + c[i], A, B, C)
    UPDATE(sub3, a[i] = b[i] - c[i], A, B, C)
    UPDATE(sub3, a[i] = b[i] - a[i], A, B, A)
    UPDATE(add4, a[i] = b[i] + c[i] + d[i], A, B, C, D)
    UPDATE(add2s1, a[i] = c1 * a[i] + b[i], A, B, &c1)
    UPDATE(add2s2, a[i] += c1 * b[i], A, B, &c1)
    UPDATE(add3s2, a[i] = c1 * b[i] + c2 * c[i], A, B, C, &c1, &c2)
    UPDATE(add4s3, a[i] = c1 * b[i] + c2 * c[i] + c3 * d[i], A, B, C, D, &c1, &c2, &c3)
    UPDATE(add5s4, a[i] += c1 * b[i] + c2 * c[i] + c3 * d[i] + c4 * e[i], A, B, C, D, E, &c1, &c2,
           &c3, &c4)
}

static void cross(int i)
{
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3, last = (k + 2) % 3;
        x[k][i] = x[3 + next][i] * x[6 + last][i] - x[3 + last][i] * x[6 + next][i];
    }
}

static void try_products(void)
{
    UPDATE(cmult, a[i] *= c1, A, &c1)
    UPDATE(cmult2, a[i] = c1 * b[i], A, B, &c1)
    UPDATE(cdiv, a[i] = c1 / a[i], A, &c1)
    UPDATE(cdiv2, a[i] = c1 / b[i], A, B, &c1)
    UPDATE(invcol1, a[i] = 1 / a[i], A)
    UPDATE(invcol2, a[i] /= b[i], A, B)
    UPDATE(col2, a[i] *= b[i], A, B)
    UPDATE(col2, a[i] *= a[i], A, A)
    UPDATE(col3, a[i] = b[i] * c[i], A, B, C)
    UPDATE(addcol3, a[i] += b[i] * c[i], A, B, C)
    UPDATE(subcol3, a[i] -= b[i] * c[i], A, B, C)
    UPDATE(addcol3s2, a[i] += c1 * b[i] * c[i], A, B, C, &c1)
    UPDATE(addsqr2s2, a[i] += c1 * (b[i] * b[i]), A, B, &c1)
    UPDATE(addcol4, a[i] += b[i] * c[i] * d[i], A, B, C, D)
    UPDATE(vdot3, a[i] = b[i] * e[i] + c[i] * x[5][i] + d[i] * x[6][i], A, B, C, D, E, X[5], X[6])
    UPDATE(vcross, cross(i), A, B, C, D, E, X[5], X[6], X[7], X[8])
}

/* Into [c1, c2). */
static real wrapped(real value)
{
    while (value < c1 || value >= c2)
        value += value < c1 ? c2 - c1 : c1 - c2;
    return value;
}

static void try_bounds_and_reductions(void)
{
    UPDATE(cwrap, a[i] = wrapped(a[i]), A, &c1, &c2)
    UPDATE(cwrap, (void)0, A, &c2, &c2)
    UPDATE(absval, a[i] = fabs(a[i]), A)
    UPDATE(pwmax_vec2, a[i] = fmax(a[i], b[i]), A, B)
    UPDATE(pwmax_vec3, a[i] = fmax(b[i], c[i]), A, B, C)
    UPDATE(pwmax_sca2, a[i] = fmax(a[i], c1), A, &c1)
    UPDATE(pwmax_sca3, a[i] = fmax(b[i], c1), A, B, &c1)
    UPDATE(pwmin_vec2, a[i] = fmin(a[i], b[i]), A, B)
    UPDATE(pwmin_vec3, a[i] = fmin(b[i], c[i]), A, B, C)
    UPDATE(pwmin_sca2, a[i] = fmin(a[i], c1), A, &c1)
    UPDATE(pwmin_sca3, a[i] = fmin(b[i], c1), A, B, &c1)
    REDUCE(glsum, 0, *h_want += a[i], A)
    REDUCE(glsc2, 0, *h_want += a[i] * b[i], A, B)
    REDUCE(glsc3, 0, *h_want += a[i] * b[i] * c[i], A, B, C)
    REDUCE(glsubnorm2, 0, *h_want += (a[i] - b[i]) * (a[i] - b[i]), A, B)
    REDUCE(glmax, -INFINITY, *h_want = fmax(*h_want, a[i]), A)
    REDUCE(glmin, INFINITY, *h_want = fmin(*h_want, a[i]), A)
}

static real column_product(int k)
{
    real sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[k * n + i] * c[i];
    return sum;
}

/* Elements of 3 x 4 x 5 points, with faces of 4 x 5. Facets run from 0 to 7, and so two are none.
 */
static int lx = 3, ly = 4, lz = 5, n1 = 4, n2 = 5, facets[ROOM];

static void gather_faces(mem points)
{
    glb_cmd_queue = queue;
    facets[0] = m;
    for (int t = 0; t < m; t++)
        facets[t + 1] = (t + 3) % 8;
    mem faces = host_upload(facets, sizeof facets);
    glb_cmd_queue = OLD_ABI ? queue : NULL;
    CALL(face_masked_gather_copy, A, B, points, faces, &n1, &n2, &lx, &ly, &lz, &m);
    glb_cmd_queue = queue;
    host_download(faces, facets, sizeof facets);
}

static real face_value(int t)
{
    int point = mask[t + 1] - 1, f = facets[t + 1];
    int at[] = {point % lx, point / lx % ly, point / (lx * ly) % lz};
    const real(*faces)[6][n2][n1] = (void *)b;
    static const int across[][2] = {{1, 2}, {0, 2}, {0, 1}};
    if (f < 1 || f > 6)
        return a[t];
    return faces[point / (lx * ly * lz)][f - 1][at[across[(f - 1) / 2][1]]]
                [at[across[(f - 1) / 2][0]]];
}

static void try_many_and_masks(void)
{
    TRY(face_masked_gather_copy, 1, gather_faces(MASK), m, a[i] = face_value(i))
    TRY(add2s2_many, 0, CALL(add2s2_many, A, B, C, &j, &n), j * n, a[i % n] += c[i / n] * b[i])
    TRY(glsc3_many, 0, CALL(glsc3_many, h, A, B, C, &j, &n), j, h_want[i] = column_product(i))
    MASKED(masked_copy, 1, a[mask[i + 1] - 1] = b[mask[i + 1] - 1])
    MASKED(masked_copy_0, 1, a[mask[i + 1] - 1] = b[mask[i + 1] - 1])
    MASKED(masked_gather_copy, 1, a[i] = b[mask[i + 1] - 1])
    MASKED(masked_scatter_copy, 1, a[mask[i + 1] - 1] = b[i])
    MASKED(masked_copy_aligned, 0, a[mask[i]] = b[mask[i]])
    MASKED(masked_gather_copy_aligned, 0, a[i] = b[mask[i]])
    MASKED(masked_scatter_copy_aligned, 0, a[mask[i]] = b[i])
    TRY(cfill_mask, 0, CALL(cfill_mask, A, &c1, &n, MASK, &m), m, a[mask[i]] = c1)
}

/* The call must not return: a counted mask holds a 0, or a buffer is too short for j columns or for
 * the faces that a mask names. */
static void misuse(const char *fault)
{
    n = 1000, m = 4, j = 16;
    begin(*chosen, 0);
    if (!strcmp(fault, "index")) {
        static const int zeros[5];
        glb_cmd_queue = queue;
        CALL(masked_gather_copy, A, B, host_upload(zeros, sizeof zeros), &n, &m);
    } else if (!strcmp(fault, "faces")) {
        static const int far[] = {4, 1, 2, 3, 100000};
        glb_cmd_queue = queue;
        gather_faces(host_upload(far, sizeof far));
    } else {
        CALL(glsc3_many, h, A, B, C, &j, &n);
    }
}

int main(int argc, char **argv)
{
    static const int sizes[][3] = {{17, 5, COLUMNS}, {1111, 300, 8}, {4711, 4711, 0},
                                   {1, 1, 8},        {0, 0, 8},      {-1, -1, 8}};
    chosen = argv + 1;
    host_init();
    if (argc == 3 && !strcmp(argv[1], "--fault")) {
        misuse(argv[2]);
        return 0;
    }
    for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++) {
        n = sizes[s][0], m = sizes[s][1], j = sizes[s][2];
        try_sums();
        try_products();
        try_bounds_and_reductions();
        try_many_and_masks();
        host_new_queue();
        if (s == 1) {
            host_finalize();
            host_init();
        }
    }
    CHECKF(queue, "no entry was chosen");
    host_finalize();
    return check_summary();
}
