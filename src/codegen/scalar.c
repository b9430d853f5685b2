/* Prints nodes as scalar statements, for the prologue and epilogue on every device and for a GPU's
 * pass. */
#include "codegen/scalar.h"

const char *pl_c_type(int precision)
{
    return precision == PLAIT_F64 ? "double" : "float";
}

const char *pl_mask_type(int precision)
{
    return precision == PLAIT_F64 ? "long" : "int";
}

/* Follows the operations that only move lanes, to the node and lane that hold the number. */
static void trace(const struct pl_ir *ir, int *node, int *lane)
{
    for (;;) {
        const struct pl_node *at = &ir->nodes[*node];
        int next = at->args[at->op == PL_PAIR ? *lane : 0];
        if (at->op == PL_RE || at->op == PL_IM)
            *lane = at->op == PL_IM;
        else if (at->op == PL_SWAP)
            *lane = !*lane;
        else if (at->op != PL_PAIR && !(at->op == PL_CONJ && *lane == 0))
            break;
        *node = next;
    }
    if (ir->nodes[*node].kind != PL_COMPLEX)
        *lane = 0;
}

static struct pl_word variable(const struct pl_ir *ir, int node, int lane)
{
    trace(ir, &node, &lane);
    return pl_word("v%d%s", node, ir->nodes[node].kind != PL_COMPLEX ? "" : lane ? "i" : "r");
}

/* $0 to $2 are the arguments, $m is a maths function, $f its suffix; $r says if the mode is
 * reproducible. */
static const char *const patterns[PL_OP_COUNT] = {
    [PL_SPLAT] = "$0",
    [PL_CONVERT] = "$0",
    [PL_CONJ] = "-$0",
    [PL_NEG] = "-$0",
    [PL_ABS] = "fabs$f($0)",
    [PL_SQRT] = "sqrt$f($0)",
    [PL_FLOOR] = "floor$f($0)",
    [PL_LOGB] = "logb$f($0)",
    [PL_MATH] = "$m$f($0)",
    [PL_ADD] = "$0 + $1",
    [PL_SUB] = "$0 - $1",
    [PL_MUL] = "$0 * $1",
    [PL_DIV] = "$0 / $1",
    [PL_MIN] = "$0 < $1 ? $0 : $1",
    [PL_MAX] = "$0 > $1 ? $0 : $1",
    [PL_COPYSIGN] = "copysign$f($0, $1)",
    [PL_LDEXP] = "ldexp$f($0, $1 > 9999 ? 9999 : $1 > -9999 ? (int)$1 : -9999)",
    [PL_FMA] = "fma$f($0, $1, $2)",
    [PL_SELECT] = "$0 ? $1 : $2",
    [PL_EQ] = "$0 == $1",
    [PL_LT] = "$0 < $1",
    [PL_LE] = "$0 <= $1",
    [PL_AND] = "$0 && $1",
    [PL_OR] = "$0 || $1",
    [PL_NOT] = "!$0",
};

/* Where OpenCL's vectors differ. $t is the type of a lane and $w their number; true is -1. */
static const char *pattern(const struct pl_printer *printer, const struct pl_node *node)
{
    if (printer->is_host && node->op == PL_MATH)
        return node->args[1] != PL_NONE ? "pl_host_math(PL_MATH_$m, $0, $1)"
                                        : "pl_host_math(PL_MATH_$m, $0, 0)";
    if (printer->is_host && node->op == PL_FMA)
        return "pl_fma$f($0, $1, $2, $r)";
    if (printer->is_host && node->op == PL_LDEXP)
        return "pl_ldexp($0, $1)";
    if (printer->is_host && (node->op == PL_LT || node->op == PL_LE))
        return node->op == PL_LT ? "isless($0, $1)" : "islessequal($0, $1)";
    if (node->op == PL_MATH && node->args[1] != PL_NONE)
        return "$m$f($0, $1)";
    if (printer->width == 0 || node->phase != PL_PASS)
        return patterns[node->op];
    switch (node->op) {
    case PL_SPLAT: return node->kind == PL_CONDITION ? "-($t)$0" : "($t)$0";
    case PL_CONVERT: return "convert_$t$w($0)";
    case PL_LDEXP: return "ldexp($0, convert_int$w(fmin(fmax($1, ($t)-9999), ($t)9999)))";
    default: return patterns[node->op];
    }
}

static const char *lane_type(const struct pl_printer *printer, const struct pl_node *node)
{
    if (node->kind == PL_CONDITION)
        return printer->width && node->phase == PL_PASS ? pl_mask_type(node->precision) : "int";
    return node->kind == PL_INDEX ? "int64_t" : pl_c_type(node->precision);
}

static const char *suffix(const struct pl_printer *printer, int precision)
{
    return printer->overloaded || precision == PLAIT_F64 ? "" : "f";
}

static void print_expression(const struct pl_printer *printer, const struct pl_node *node, int lane)
{
    if (node->op == PL_CONST) {
        pl_put(printer->text, "%s",
               node->kind == PL_CONDITION ? (node->value != 0 ? "1" : "0")
                                          : pl_literal(node->value, node->precision).s);
        return;
    }
    if (!patterns[node->op]) {
        bool from_one = node->op == PL_POSITION && node->part;
        pl_put(printer->text, from_one ? "(%s) + 1" : "%s", printer->leaf(printer, node, lane).s);
        return;
    }
    for (const char *p = pattern(printer, node); *p; p++) {
        if (*p != '$')
            pl_put(printer->text, "%c", *p);
        else if (*++p == 'f')
            pl_put(printer->text, "%s", suffix(printer, node->precision));
        else if (*p == 'm')
            pl_put(printer->text, "%s", pl_math_name(node->index));
        else if (*p == 't')
            pl_put(printer->text, "%s", lane_type(printer, node));
        else if (*p == 'w')
            pl_put(printer->text, "%d", printer->width);
        else if (*p == 'r')
            pl_put(printer->text, "%d", printer->ir->facts.reproducible);
        else
            pl_put(printer->text, "%s", variable(printer->ir, node->args[*p - '0'], lane).s);
    }
}

/* In PoCL a function's value in one lane of a vector can depend on the other lanes: pow goes wrong
 * beside a zero, and sin beside a large number. Only exp and log are trusted with whole vectors. */
static bool goes_by_lane(const struct pl_node *node)
{
    return node->op == PL_MATH && node->index != PL_MATH_exp && node->index != PL_MATH_log;
}

static void print_by_lane(const struct pl_printer *printer, int index)
{
    const struct pl_node *node = &printer->ir->nodes[index];
    const char *type = pl_c_type(node->precision);
    pl_put(printer->text, "%s%d v%d;\nROLLED for (int j = 0; j < %d; j++) ((%s *)&v%d)[j] = %s(",
           type, printer->width, index, printer->width, type, index, pl_math_name(node->index));
    for (int a = 0; node->args[a] != PL_NONE; a++)
        pl_put(printer->text, "%s((const %s *)&%s)[j]", a ? ", " : "", type,
               variable(printer->ir, node->args[a], 0).s);
    pl_put(printer->text, ");\n");
}

static void print_lane(struct pl_printer *printer, int index, int lane)
{
    const struct pl_node *node = &printer->ir->nodes[index];
    bool is_vector = printer->width && node->phase == PL_PASS;
    if (is_vector && goes_by_lane(node)) {
        print_by_lane(printer, index);
        return;
    }
    pl_put(printer->text, "const %s%s %s = ", lane_type(printer, node),
           is_vector ? pl_word("%d", printer->width).s : "", variable(printer->ir, index, lane).s);
    print_expression(printer, node, lane);
    pl_put(printer->text, ";\n");
}

/* In `printed`, the low two bits are the lanes declared, and the next two those about to be. */
static void want(struct pl_printer *printer, int index, int lane, int *first)
{
    trace(printer->ir, &index, &lane);
    if (printer->printed[index] & 1 << lane)
        return;
    printer->printed[index] |= (uint8_t)(4 << lane);
    *first = index < *first ? index : *first;
}

/* Two passes and no recursion, as a chain of values can be thousands long. */
static void declare(struct pl_printer *printer, int last, int last_lane)
{
    int first = last;
    want(printer, last, last_lane, &first);
    for (int i = last; i >= first; i--)
        for (int lane = 0; lane < 2; lane++)
            for (int a = 0; a < 3 && printer->printed[i] & 4 << lane; a++)
                if (printer->ir->nodes[i].args[a] != PL_NONE)
                    want(printer, printer->ir->nodes[i].args[a], lane, &first);
    for (int i = first; i <= last; i++) {
        for (int lane = 0; lane < 2; lane++)
            if (printer->printed[i] & 4 << lane)
                print_lane(printer, i, lane);
        printer->printed[i] = (printer->printed[i] | printer->printed[i] >> 2) & 3;
    }
}

struct pl_word pl_value(struct pl_printer *printer, int node, int lane)
{
    declare(printer, node, lane);
    return variable(printer->ir, node, lane);
}

void pl_print_invariants(struct pl_printer *printer)
{
    for (int i = 0; i < printer->ir->node_count; i++)
        for (int lane = 0; lane < 2 && printer->ir->nodes[i].op == PL_SPLAT; lane++)
            declare(printer, i, lane);
}

void pl_print_add_term(struct pl_printer *printer, int r, int lane, const char *sum)
{
    const struct pl_ir *ir = printer->ir;
    int b = ir->terms[r][ir->facts.reductions[r].kind == PL_NORM ? 0 : 1];
    struct pl_word x = pl_value(printer, ir->terms[r][0], lane);
    if (b == PL_NONE) {
        pl_put(printer->text, "%s += %s;\n", sum, x.s);
        return;
    }
    struct pl_word y = pl_value(printer, b, lane);
    pl_put(printer->text, "%s = fma%s(%s, %s, %s);\n", sum, suffix(printer, ir->facts.wide), x.s,
           y.s, sum);
}
