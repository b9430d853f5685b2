/* Each built-in through its quick entry and its loops, against its own text on strided vectors,
 * which get the full checks and the interpreter. tests/kernels/catalog judges the values. */
#include "loops.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PARAMETERS = 32, MOST_VIEWS = 64, PERIOD = 1009 };

struct call {
    const plait_kernel *kernel;
    int count, view_count;
    plait_view args[MOST_PARAMETERS];
    struct operand {
        plait_parameter parameter;
        int arg;
        void *memory;
    } operands[MOST_VIEWS];
    plait_view views[MOST_VIEWS];
};

static plait_type type_for(const plait_parameter *p, plait_type type)
{
    if (p->is_position || p->is_integer)
        return p->is_position && type_is_double(type) ? PLAIT_I64 : PLAIT_I32;
    return p->is_real ? real_type(type) : type;
}

/* Indices repeat, and other values are from 1/2 to 3/2. */
static plait_view make_view(struct operand *o, plait_type type, int64_t length, int inc, int seed)
{
    uint64_t state = 1 + (uint64_t)seed;
    size_t size = plait_type_size(type);
    o->memory = require_memory((size_t)(length * inc + 3) * size);
    plait_view view = plait_host(type, (char *)o->memory + (size_t)(seed % 3) * size, length);
    view.inc = inc;
    for (int64_t i = 0; i < length; i++) {
        char *at = (char *)view.data + i * inc * size;
        if (type >= PLAIT_I32 && size == 4)
            *(int32_t *)at = (int32_t)random_below(&state, length);
        else if (type < PLAIT_I32 && i < PERIOD)
            store_number(type, at, 0,
                         (struct number){1 + random_real(&state) / 4, random_real(&state) / 2});
        else if (type < PLAIT_I32)
            memcpy(at, at - (size_t)(PERIOD * inc) * size, size);
    }
    return view;
}

static void make_call(struct call *c, const plait_kernel *kernel, plait_type type, int k, int64_t n,
                      int inc)
{
    *c = (struct call){kernel, plait_kernel_parameter_count(kernel), .view_count = 0};
    for (int i = 0; i < c->count; i++) {
        plait_parameter p;
        require_ok(plait_kernel_parameter(kernel, i, &p));
        int entries = (p.has_k ? k : 1) * (p.has_j ? k : 1) * (p.extent ? p.extent : 1);
        plait_view *first = &c->views[c->view_count];
        for (int e = 0; e < (p.is_vector ? entries : 1); e++, c->view_count++) {
            struct operand *o = &c->operands[c->view_count];
            *o = (struct operand){p, i, NULL};
            first[e] = make_view(o, type_for(&p, type),
                                 p.is_vector ? n * (p.components ? p.components : 1) : entries,
                                 p.is_vector ? inc : 1, c->view_count);
        }
        c->args[i] = p.is_vector && (p.has_k || p.has_j) ? plait_list(first, entries) : *first;
    }
}

static plait_status run(struct call *c)
{
    for (int v = 0; v < c->view_count; v++)
        if (c->args[c->operands[v].arg].layout != PLAIT_LIST)
            c->args[c->operands[v].arg] = c->views[v];
    return plait_run(device.ctx, c->kernel, c->args, c->count);
}

static void free_call(struct call *c)
{
    for (int v = 0; v < c->view_count; v++)
        free(c->operands[v].memory);
}

/* The first parameter whose bits differ, or NULL. */
static const char *difference(const struct call *a, const struct call *b)
{
    for (int v = 0; v < a->view_count; v++) {
        const plait_view *x = &a->views[v], *y = &b->views[v];
        size_t size = plait_type_size(x->type);
        for (int64_t i = 0; i < x->length; i++)
            if (memcmp((char *)x->data + i * x->inc * size, (char *)y->data + i * y->inc * size,
                       size) != 0)
                return a->operands[v].parameter.name;
    }
    return NULL;
}

/* Gives view v one fault, and is false if there is no such fault. */
static bool spoil(struct call *c, int v, int fault)
{
    plait_view *view = &c->views[v];
    switch (fault) {
    case 0: view->data = NULL; return true;
    case 1: view->data = (char *)view->data + 2; return true;
    case 2: view->length = -1; return true;
    case 3: view->reserved[v % 2] = 1; return true;
    case 4: view->memory = PLAIT_DEVICE_POINTER; return true;
    case 5: view->offset = INT64_MAX / 2; return true;
    default: break;
    }
    /* Its last part becomes the first of an output. */
    int other = fault - 6;
    const plait_view *output = &c->views[other];
    size_t size = plait_type_size(view->type);
    bool is_same = view->length == 1 && output->length == 1;
    view->data = (char *)output->data - (size_t)(view->length - 1) * size;
    return other != v && c->operands[other].parameter.writes && !is_same;
}

static void check_refusals(struct call *c, const struct call *untouched)
{
    const char *name = plait_kernel_name(c->kernel);
    for (int v = 0; v < c->view_count; v++) {
        const plait_view good = c->views[v];
        int accepted = -1;
        for (int fault = 0; fault < 6 + c->view_count; fault++) {
            if (spoil(c, v, fault) && run(c) == PLAIT_OK)
                accepted = fault;
            c->views[v] = good;
        }
        CHECKF(accepted < 0, "%s accepts fault %d in view %d", name, accepted, v);
    }
    for (int v = 0; v < c->view_count; v++) {
        const plait_view good = c->views[v];
        c->views[v] = plait_from_one(type_is_complex(good.type) ? plait_cval(2, 1) : plait_val(2));
        CHECKF(run(c) != PLAIT_OK, "%s accepts an immediate from one in view %d", name, v);
        c->views[v] = good;
    }
    CHECKF(!difference(c, untouched), "%s changes an operand of a call that it refuses", name);
}

static void check_builtin(const plait_kernel *builtin, const plait_kernel *own, plait_type type,
                          int k, int64_t n)
{
    static struct call fast, slow;
    make_call(&fast, builtin, type, k, n, 1);
    make_call(&slow, own, type, k, n, 2);
    if (n < 100)
        check_refusals(&fast, &slow);
    feclearexcept(FE_ALL_EXCEPT);
    plait_status status = run(&slow);
    CHECKF((status == PLAIT_OK || status == PLAIT_ERR_TYPE) && run(&fast) == status, "%s: %s",
           plait_kernel_name(builtin), plait_last_error());
    CHECKF(!fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO), "%s in %s raises an exception",
           plait_kernel_name(builtin), plait_type_name(type));
    const char *wrong = difference(&fast, &slow);
    CHECKF(!wrong, "%s in %s, k = %d, n = %ld: the bits of '%s' differ", plait_kernel_name(builtin),
           plait_type_name(type), k, (long)n, wrong);
    free_call(&fast);
    free_call(&slow);
}

void check_builtins(void)
{
    static const plait_type types[] = {PLAIT_F32, PLAIT_F64, PLAIT_C32, PLAIT_C64};
    const bool is_quick = can_outgrow_cache();
    for (int b = 0; plait_builtin(b); b++) {
        const plait_kernel *builtin = plait_builtin(b), *own;
        int vectors = 0, has_lists = 0, reduces = 0;
        for (int i = 0; i < plait_kernel_parameter_count(builtin); i++) {
            plait_parameter p;
            require_ok(plait_kernel_parameter(builtin, i, &p));
            vectors += p.components ? (int)p.components : p.is_vector;
            has_lists |= p.has_k;
            reduces |= !p.is_vector && p.writes;
        }
        require_ok(plait_compile(device.ctx, plait_kernel_formula(builtin), NULL, &own));
        for (int t = 0; t < COUNT(types) && vectors > 0; t++) {
            for (int k = 1; k <= (has_lists ? 4 : 1); k++) {
                check_builtin(builtin, own, types[t], k, 13);
                check_builtin(builtin, own, types[t], k, 611);
            }
            int bytes = vectors * (int)plait_type_size(types[t]);
            if (vectors <= 4 - reduces && t == b % COUNT(types) && (!reduces || is_quick))
                check_builtin(builtin, own, types[t], 1,
                              reduces ? length_beyond(3, 2 * bytes) : length_beyond(2, bytes));
        }
        plait_kernel_free(own);
    }
}
