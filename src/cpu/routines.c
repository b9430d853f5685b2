/* Looks the functions up by their names in the vector function ABI: _ZGVdN8v_tanhf is tanhf for
 * AVX2 (d), unmasked (N), with 8 lanes and one vector argument. */
#include "cpu/routines.h"
#include "base/text.h"
#include "cpu/machine.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static struct pl_routines routines;

static void find_routines(void)
{
#if defined(__x86_64__)
    const char letter = pl_isa == PL_AVX512 ? 'e' : pl_isa == PL_AVX2 ? 'd' : 'b';
#else
    const char letter = 'n';
#endif
    const int bytes = pl_isa == PL_AVX512 ? 64 : pl_isa == PL_AVX2 ? 32 : 16;
    const char *wanted = getenv("PLAIT_LIBMVEC");
    void *library = wanted && !strcmp(wanted, "0") ? NULL : dlopen("libmvec.so.1", RTLD_NOW);
    for (int f = 0; library && f < PL_MATH_COUNT; f++) {
        for (int is_f64 = 0; is_f64 < 2 && pl_is_borrowed(f); is_f64++) {
            const struct pl_word name =
                pl_word("_ZGV%cN%d%s_%s%s", letter, bytes / (is_f64 ? 8 : 4),
                        pl_takes_two(f) ? "vv" : "v", pl_math_name(f), is_f64 ? "" : "f");
            *(void **)&routines.of[f][is_f64] = dlsym(library, name.s);
        }
    }
}

const struct pl_routines *pl_routines(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_routines);
    return &routines;
}
