/* The way of one IR from the cache, through the compiler, into the process. */
#include "cpu/jit/jit.h"
#include "base/clock.h"
#include "codegen/cpu/cpu.h"
#include "codegen/embedded.h"
#include "cpu/jit/compiler.h"
#include "cpu/machine.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void pl_jit_give_up(struct pl_jit *jit, const char *why, ...)
{
    va_list args;
    va_start(args, why);
    jit->engine = pl_word("interpreter: ");
    const size_t used = strlen(jit->engine.s);
    vsnprintf(jit->engine.s + used, sizeof jit->engine.s - used, why, args);
    va_end(args);
    jit->has_looked = jit->is_final = true;
}

/* The key holds the IR and not the source, which takes longer to print than a first call may. It
 * holds no compiler, so a node without one finds what a login node has compiled. */
static void find_entry(struct pl_jit *jit, const struct pl_ir *ir)
{
    struct pl_text text = {0};
    const char *why = "out of memory";
    pl_print_ir(&text, ir, NULL);
    if (!text.failed)
        jit->entry = pl_cache_find(pl_generator_hash, pl_compiler_flags(), text.data, &why);
    if (!jit->entry)
        pl_jit_give_up(jit, "%s", why);
    free(text.data);
}

/* An entry that is whole but will not load is one that compiling again would not mend. */
static void load(struct pl_jit *jit)
{
    size_t size;
    void *code = pl_cache_read(jit->entry, &size);
    if (!code)
        return;
    free(code);
    jit->library = dlopen(jit->entry->path, RTLD_NOW | RTLD_LOCAL);
    jit->loops = jit->library
                     ? dlsym(jit->library, pl_word("kernel_loops_%s", pl_isa_name(pl_isa)).s)
                     : NULL;
    jit->is_final = true;
    jit->engine = pl_word("compiled at run time");
    if (!jit->loops) {
        const char *error = dlerror(), *cause = error ? strrchr(error, ':') : NULL;
        pl_jit_give_up(jit, "the compiled loops cannot be loaded%s", cause ? cause : "");
        unlink(jit->entry->path);
    }
}

static void start(struct pl_jit *jit, const struct pl_ir *ir, int *log)
{
    struct pl_text source = {0};
    pl_emit_prelude(&source);
    pl_emit_loops(&source, ir, "kernel", PL_COMPLETE);
    struct pl_word why = pl_word("out of memory");
    const enum pl_start outcome =
        source.failed ? PL_CANNOT_START : pl_start_compiler(jit->entry, source.data, log, &why);
    jit->has_started = outcome == PL_STARTED;
    if (outcome == PL_CANNOT_START)
        pl_jit_give_up(jit, "%s", why.s);
    free(source.data);
}

/* The entry appears before the compiler's folder goes, so they are looked at in the other order. */
static void take_step(struct pl_jit *jit, const struct pl_ir *ir, int *log)
{
    if (pl_is_compiling(jit->entry))
        return;
    load(jit);
    if (jit->has_started) {
        const struct pl_word why = pl_note_outcome(jit->entry, jit->loops, log ? *log : -1);
        if (!jit->is_final)
            pl_jit_give_up(jit, "%s", why.s);
    } else if (!jit->is_final && !pl_has_compiler_at_work(jit->entry)) {
        start(jit, ir, log);
    }
}

static void look(struct pl_jit *jit, const struct pl_ir *ir)
{
    jit->has_looked = true;
    jit->engine = pl_word("interpreter: it has not run long enough to be compiled");
    if (pl_compiler_is_off())
        pl_jit_give_up(jit, "PLAIT_CC is none");
    else if (!pl_can_compile(ir))
        pl_jit_give_up(jit, "the formula keeps more than %d values at once", PL_MOST_LIVE_VALUES);
    else
        find_entry(jit, ir);
    if (!jit->is_final)
        load(jit);
}

void pl_jit_advance(struct pl_jit *jit, const struct pl_ir *ir, enum pl_jit_effort effort)
{
    if (!jit->has_looked)
        look(jit, ir);
    if (jit->is_final || effort == PL_LOOK)
        return;
    jit->engine = pl_word("interpreter: the compiler is at work");
    if (effort == PL_START) {
        take_step(jit, ir, NULL);
        return;
    }
    /* Time for another's compiler, and then for one's own. */
    const double deadline = pl_now() + 2 * pl_compiler_lifetime();
    int log = -1;
    for (take_step(jit, ir, &log); !jit->is_final; take_step(jit, ir, &log)) {
        if (pl_now() > deadline && !jit->has_started) {
            pl_jit_give_up(jit, "other compilers have held it up for too long");
            break;
        }
        usleep(2000);
    }
    if (log >= 0)
        close(log);
}

void pl_jit_close(struct pl_jit *jit)
{
    if (jit->library)
        dlclose(jit->library);
    pl_cache_free(jit->entry);
}

struct pl_word pl_jit_try(const struct pl_ir *ir)
{
    struct pl_jit old = {0}, jit = {0};
    find_entry(&old, ir);
    if (old.entry)
        unlink(old.entry->path);
    pl_jit_advance(&jit, ir, PL_WAIT);
    if (old.entry)
        unlink(old.entry->path);
    pl_jit_close(&old);
    pl_jit_close(&jit);
    return jit.engine;
}
