/* The loops of entries.h, and the variables that they are written in. EACH moves the variables of
 * the vectors along the elements. */
#include "catalog.h"

#include <complex.h>
#include <math.h>
#include <string.h>

static exact a, b, c, d, alpha, beta, omega, rho, rr, xx, yy, zz;
static exact A[LONGEST_LIST * LONGEST_LIST], B[LONGEST_LIST], C[LONGEST_LIST];
static exact G[LONGEST_LIST * LONGEST_LIST];
static exact i, l, m, p, q, r, s, t, u, v, w, x, y, z;
static exact X[LONGEST_LIST], Y[LONGEST_LIST], Z[LONGEST_LIST];
static int n, at, K, J;

static struct operand *bound;
static int bound_count, member;

void find_variable(const char *name, size_t length, struct operand *operand)
{
    /* clang-format off */
    static const struct {
        const char *name;
        exact *variable;
    } table[] = {
        {"a", &a}, {"b", &b}, {"c", &c}, {"d", &d}, {"alpha", &alpha}, {"beta", &beta},
        {"omega", &omega}, {"rho", &rho}, {"rr", &rr}, {"xx", &xx}, {"yy", &yy}, {"zz", &zz},
        {"A", A}, {"B", B}, {"C", C}, {"G", G},
        {"i", &i}, {"l", &l}, {"m", &m}, {"p", &p}, {"q", &q}, {"r", &r}, {"s", &s}, {"t", &t},
        {"u", &u}, {"v", &v}, {"w", &w}, {"x", &x}, {"y", &y}, {"z", &z},
        {"X", X}, {"Y", Y}, {"Z", Z}};
    /* clang-format on */
    operand->is_vector = false;
    for (int e = 0; e < COUNT(table); e++) {
        operand->is_vector |= table[e].variable == &i; /* the first of the vectors */
        operand->variable = table[e].variable;
        if (strlen(table[e].name) == length && !strncmp(table[e].name, name, length))
            return;
    }
    give_up("an entry names an unknown variable");
}

static exact *place(const struct operand *o, int k)
{
    if (!o->is_vector)
        return &o->values[member * o->width + k];
    int element = o->via ? (int)creall(*place(o->via, 0)) : at;
    return &o->values[(member * o->width + k) * o->length + element];
}

static void move(bool vectors, bool load)
{
    for (const struct operand *o = bound; o < bound + bound_count; o++) {
        for (int k = 0; k < o->width && o->is_vector == vectors; k++) {
            if (load)
                o->variable[k] = o->only_written && !vectors ? 0 : *place(o, k);
            else
                *place(o, k) = o->variable[k];
        }
    }
}

static bool next_element(void)
{
    if (at >= 0)
        move(true, false);
    if (++at < n)
        move(true, true);
    return at < n;
}

#define EACH while (next_element())
#define FOR_K for (int k = 0; k < K; k++)
#define FOR_J for (int j = 0; j < J; j++)

static long double re(exact value)
{
    return creall(value);
}

static long double im(exact value)
{
    return cimagl(value);
}

static long double abs1(exact value)
{
    return fabsl(re(value)) + fabsl(im(value));
}

static exact dot(exact left, exact right)
{
    return conjl(left) * right;
}

static long double N(exact value)
{
    return re(dot(value, value));
}

/* These say whether the extreme has moved. */
static bool raise_to(exact *extreme, long double value)
{
    bool moves = value > re(*extreme);
    *extreme = moves ? value : *extreme;
    return moves;
}

static bool lower_to(exact *extreme, long double value)
{
    bool moves = value < re(*extreme);
    *extreme = moves ? value : *extreme;
    return moves;
}

/* Neko's vecops, with x and y for mi and ni, and u and v for u1 and u2. */
static void pipecg(void)
{
    z = beta * z + y;
    q = beta * q + x;
    s = beta * s + w;
    r -= alpha * s;
    v = u - alpha * q;
    w -= alpha * z;
    a += dot(r, v) * m;
    b += dot(w, v) * m;
    rr += N(r) * m;
}

static void bicgstab_half(exact step)
{
    alpha = step;
    while (next_element()) {
        s = r - alpha * v;
        c += N(s) * m;
    }
}

/* p and q are the preconditioned p and s, and u is the shadow residual. */
static void bicgstab_update(exact step)
{
    exact rho_old = rho;
    omega = step;
    rr = rho = 0;
    while (next_element()) {
        x += alpha * p + omega * q;
        r = s - omega * t;
        rr += N(r) * m;
        rho += dot(u, r) * m;
    }
    beta = omega != 0 ? (rho / rho_old) * (alpha / omega) : 0;
}

static void heavy_quark(int components, bool adds)
{
    while (next_element()) {
        long double solution = 0, residual = 0;
        for (int k = 0; k < components; k++) {
            solution += N(adds ? X[k] + Y[k] : X[k]);
            residual += N(Z[k]);
        }
        xx += solution;
        rr += residual;
        a += solution > 0 ? residual / solution : 1;
    }
    a = re(a) / n;
}

#define ENTRY(kernel, variant, arguments, ...)   \
    static void loop_##kernel##__##variant(void) \
    {                                            \
        __VA_ARGS__;                             \
    }
#include "entries.h"
#undef ENTRY

const struct entry entries[] = {
#define ENTRY(kernel, variant, arguments, ...) \
    {#kernel, #variant, arguments, loop_##kernel##__##variant},
#include "entries.h"
};
const int entry_count = COUNT(entries);

void run_loop(const struct entry *entry, struct shape shape, struct operand *operands, int count)
{
    n = shape.n;
    K = shape.k;
    J = shape.j;
    bound = operands;
    bound_count = count;
    for (member = 0; member < shape.count; member++) {
        at = -1;
        move(false, true);
        entry->loop();
        move(false, false);
    }
}
