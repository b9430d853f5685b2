/* A tree as formula text, with no parentheses but those that the order of operators needs. */
#include "tree.h"

enum { UNARY = 8, RAISED = 9, ATOM = 10 };

/* An operator has a level, from the loosest; a function has none. */
static const struct spelling {
    const char *name;
    int level;
} spellings[] = {
    [CHOICE] = {"?", 1},
    [OR] = {"or", 2},
    [AND] = {"and", 3},
    [NOT] = {"not", 4},
    [EQ] = {"==", 5},
    [NE] = {"!=", 5},
    [LT] = {"<", 5},
    [LE] = {"<=", 5},
    [GT] = {">", 5},
    [GE] = {">=", 5},
    [ADD] = {"+", 6},
    [SUB] = {"-", 6},
    [MUL] = {"*", 7},
    [DIV] = {"/", 7},
    [QUOTIENT] = {"/", 7},
    [NEG] = {"-", 8},
    [RE] = {"re", 0},
    [IM] = {"im", 0},
    [CONJ] = {"conj", 0},
    [PAIR] = {"complex", 0},
    [ABS] = {"abs", 0},
    [ABS1] = {"abs1", 0},
    [ABS2] = {"abs2", 0},
    [SQRT] = {"sqrt", 0},
    [FLOOR] = {"floor", 0},
    [CEIL] = {"ceil", 0},
    [MIN] = {"min", 0},
    [MAX] = {"max", 0},
    [LOGB] = {"logb", 0},
    [LDEXP] = {"ldexp", 0},
    [MODULUS] = {"abs", 0},
    [EXP] = {"exp", 0},
    [LOG] = {"log", 0},
    [SIN] = {"sin", 0},
    [TANH] = {"tanh", 0},
    [ATAN2] = {"atan2", 0},
    [POW] = {"pow", 0},
    [SUM] = {"sum", 0},
    [NORM] = {"norm", 0},
    [LARGEST] = {"max", 0},
    [LEAST] = {"min", 0},
    [ARGMAX] = {"argmax", 0},
    [ARGMIN] = {"argmin", 0},
    [ATMAX] = {"atmax", 0},
    [ATMIN] = {"atmin", 0},
    [POWER] = {"**", RAISED},
    [TOTAL] = {"total", 0},
    [FOLD_MAX] = {"largest", 0},
    [FOLD_MIN] = {"smallest", 0},
    [HOW_MANY] = {"count", 0},
    [ANY] = {"any", 0},
    [ALL] = {"all", 0},
};

static void print_symbol(struct text *text, const struct tree *tree, int i)
{
    static const char *const indices[] = {"", "[k]", "[j]", "[j, k]"};
    const struct symbol *s = &tree->symbols[i];
    append(text, "%c%d%s", "xzyiabrt"[s->role], i, indices[s->list]);
    if (s->via)
        append(text, "[i%d]", s->via - 1);
}

static struct spelling spell(const struct node *e)
{
    static const struct spelling others[ALL + 1][2] = {[CHOICE] = {{"where", 0}},
                                                       [OR] = {{"||", 2}},
                                                       [AND] = {{"&&", 3}},
                                                       [NOT] = {{"!", UNARY}},
                                                       [POWER] = {{"^", RAISED}, {"pow", 0}}};
    const int which = e->spelling % 3;
    return which < 2 && others[e->op][which].name ? others[e->op][which] : spellings[e->op];
}

static void print_defined_name(struct text *text, const struct tree *tree, const struct node *e)
{
    append(text, "d%llu_%d", (unsigned long long)tree->seed, (int)(e - tree->nodes));
}

static bool is_named_constant(const struct node *e)
{
    return e->op == CONSTANT && e->spelling == 0;
}

static void print(struct text *text, const struct tree *tree, const struct node *e, int least);

/* min(min(a, b), c) is min(a, b, c). */
static void print_arguments(struct text *text, const struct tree *tree, const struct node *e)
{
    for (int i = 0; i < 3 && e->args[i]; i++) {
        append(text, "%s", i ? ", " : "");
        if (i == 0 && (e->op == MIN || e->op == MAX) && e->args[0]->op == e->op)
            print_arguments(text, tree, e->args[0]);
        else
            print(text, tree, e->args[i], 0);
    }
    if (e->op == POWER)
        append(text, ", %d", (int)e->constant);
}

static void print_call(struct text *text, const struct tree *tree, const struct node *e)
{
    print_defined_name(text, tree, e);
    for (int i = 0; i < 3 && e->args[0]->args[i]; i++) {
        append(text, "%s", i ? ", " : "(");
        print(text, tree, e->args[0]->args[i]->args[0], 0);
    }
    append(text, ")");
}

static void print(struct text *text, const struct tree *tree, const struct node *e, int least)
{
    const char *name = spell(e).name;
    int level = spell(e).level ? spell(e).level : ATOM;
    append(text, "%s", level < least ? "(" : "");
    if (e->op == SYMBOL) {
        print_symbol(text, tree, e->symbol);
    } else if (is_named_constant(e) || e->op == ARGUMENT) {
        print_defined_name(text, tree, e);
    } else if (e->op == CONSTANT) {
        append(text, e->spelling == 1 ? "+%.17g" : "%.17g", e->constant);
    } else if (e->op == LENGTH) {
        append(text, "n");
    } else if (e->op == CALL) {
        print_call(text, tree, e);
    } else if (level == ATOM) {
        append(text, "%s(", name);
        print_arguments(text, tree, e);
        append(text, ")");
    } else if (e->op == POWER) {
        print(text, tree, e->args[0], ATOM);
        append(text, "%s%d", name, (int)e->constant);
    } else if (!e->args[1]) {
        append(text, "%s ", name);
        print(text, tree, e->args[0], level);
    } else {
        print(text, tree, e->args[0], level + (e->op == CHOICE));
        append(text, " %s ", name);
        print(text, tree, e->args[1], level + 1);
        if (e->op == CHOICE) {
            append(text, " : ");
            print(text, tree, e->args[2], level);
        }
    }
    append(text, "%s", level < least ? ")" : "");
}

static void print_statement(struct text *text, const struct tree *tree, const struct statement *s)
{
    append(text, "    %s", s->kind == SKIP ? "skip if " : s->kind == NAME ? "let " : "");
    if (s->kind != SKIP) {
        print_symbol(text, tree, s->target);
        append(text, " %s= ",
               s->kind == COMPOUND ? spellings[s->value->op].name
               : s->kind == GATHER ? "+"
                                   : "");
    }
    print(text, tree, s->kind == COMPOUND ? s->value->args[1] : s->value, 0);
    append(text, "\n");
}

static void print_definitions(struct text *text, const struct tree *tree, const struct node *e)
{
    for (int i = 0; i < 3 && e->args[i]; i++)
        print_definitions(text, tree, e->args[i]);
    if (e->op != CALL && !is_named_constant(e))
        return;
    append(text, "%s ", e->op == CALL ? "function" : "const");
    print_defined_name(text, tree, e);
    if (!e->args[0]) {
        append(text, " = %.17g\n", e->constant);
        return;
    }
    for (int i = 0; i < 3 && e->args[0]->args[i]; i++) {
        append(text, "%s", i ? ", " : "(");
        print_defined_name(text, tree, e->args[0]->args[i]);
    }
    append(text, ") %s", e->spelling % 2 ? "= " : "{\n    let value = ");
    print(text, tree, e->args[0], 0);
    append(text, "\n%s", e->spelling % 2 ? "" : "    return value\n}\n");
}

void print_tree(struct text *text, const struct tree *tree)
{
    static const char *const roles[] = {"in", "out", "inout", "index", "scalar", "inout scalar"};
    for (int i = 0; i < tree->statement_count; i++)
        print_definitions(text, tree, tree->statements[i].value);
    append(text, "kernel random_%llu(", (unsigned long long)tree->seed);
    for (int i = 0; i < tree->symbol_count; i++) {
        const struct symbol *s = &tree->symbols[i];
        if (s->role < RESULT) {
            append(text, "%s%s %s", i ? ", " : "", roles[s->role], s->qualifier);
            print_symbol(text, tree, i);
        }
    }
    for (int i = 0, results = 0; i < tree->symbol_count; i++) {
        if (tree->symbols[i].role == RESULT) {
            append(text, results++ ? ", " : ") -> (");
            append(text, "%s", tree->symbols[i].qualifier ? tree->symbols[i].qualifier : "");
            print_symbol(text, tree, i);
        }
    }
    append(text, ") {\n");
    for (int i = 0; i < tree->statement_count; i++)
        print_statement(text, tree, &tree->statements[i]);
    append(text, "}\n");
}
