/* Only whole steps try, as the others are few and would lengthen the code. */
#include "codegen/cpu/guess.h"

struct pl_guess *pl_open_guess(const struct pl_c_printer *p, struct pl_guess *guess)
{
    memset(guess, 0, sizeof *guess);
    pl_put_c(p,
             "if (__builtin_constant_p(count) && count == KERNEL_STEP) {\npl_bits rare = {0};\n");
    return guess;
}

void pl_close_guess(const struct pl_c_printer *p)
{
    pl_put_c(p, "return;\n}\nwhole_step:;\n");
}

void pl_make_guess(const struct pl_c_printer *p, struct pl_guess *guess, int number,
                   const char *variable)
{
    const struct pl_node *node = &p->ir->nodes[number];
    bool *is_false = guess->is_false;
    if (node->op == PL_AND)
        is_false[number] = is_false[node->args[0]] || is_false[node->args[1]];
    if (node->op == PL_OR)
        is_false[number] = is_false[node->args[0]] && is_false[node->args[1]];
    if (pl_is_rare(node)) {
        pl_put_c(p, "rare |= (pl_bits)%s;\n", variable);
        is_false[number] = guess->is_unchecked = true;
    }
}

void pl_check_guess(const struct pl_c_printer *p, struct pl_guess *guess)
{
    if (guess->is_unchecked)
        pl_put_c(
            p, "if (PL_RARELY(pl_word_signs(rare)))\n    goto whole_step;\nrare = (pl_bits){0};\n");
    guess->is_unchecked = false;
}

bool pl_can_raise(const struct pl_node *node)
{
    switch (node->op) {
    case PL_SPLAT:
    case PL_LOAD:
    case PL_ABS:
    case PL_RE:
    case PL_IM:
    case PL_PAIR:
    case PL_COPYSIGN:
    case PL_SELECT: return false;
    default: return node->kind != PL_CONDITION;
    }
}
