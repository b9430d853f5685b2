/* The parts of the formula test. */
#ifndef FORMULA_H
#define FORMULA_H

#include "device.h"
#include "text.h"

#include <string.h>

void check_text(void);
void check_expressions(void);
void check_kernels(void);
void check_extremes(void);
void check_functions(void);
void check_complex(void);
void check_copies(void);
void check_position(void);
void check_lists(void);
void check_indices(void);
void check_advice(void);
void check_definitions(void);
void check_operators(void);
void check_folds(void);
void check_unit_vectors(void);
void check_recipes(void);

/* Compiles a formula for the device. It lives until the context closes. */
const plait_kernel *compile(const char *formula);

/* Compiles a formula, runs it once on the device and frees it. Gives whether that worked. */
bool run_formula(const char *formula, const plait_view *args, int count);

#define VIEWS(...) (plait_view[]){__VA_ARGS__}, COUNT(((plait_view[]){__VA_ARGS__}))
#define RUN(formula, ...) run_formula(formula, VIEWS(__VA_ARGS__))

/* Checks that a call of a compiled kernel succeeds; or fails with `status`, and `words` in the
 * message. */
#define CALL(kernel, ...) CHECK_OK(plait_run(device.ctx, kernel, VIEWS(__VA_ARGS__)))
#define CALL_FAILS(status, words, kernel, ...)                              \
    CHECKF(plait_run(device.ctx, kernel, VIEWS(__VA_ARGS__)) == (status) && \
               strstr(plait_last_error(), words),                           \
           "not %s with \"%s\"; the last error is: %s", #status, words, plait_last_error())

/* A unit in the last place of a number of this size; 0 for one that is zero or not finite. */
long double ulp(plait_type type, long double size);

/* Near 0, near 1, as far as exp is finite, or of any size. */
double random_argument(plait_type type, uint64_t *seed);

/* A result that is within the bound of overflowing may overflow. */
bool is_within(plait_type type, double got, long double want, long double bound);

/* Small whole numbers, whose sums and products are exact. */
static inline double pattern(int which, int64_t i)
{
    return (double)((i * (2 * which + 7) + which) % 23 - 11);
}

plait_view put_pattern(plait_type type, int64_t length, int which, double scale);

/* The elements of a contiguous vector. They last until the next call. */
const struct number *elements_of(plait_view vector);

/* Checks the real part of each element, i, of a vector against an expression. */
#define CHECK_ALL(vector, expression)                                                    \
    do {                                                                                 \
        int wrong = 0;                                                                   \
        const struct number *all = elements_of(vector);                                  \
        for (int i = 0; i < (vector).length; i++)                                        \
            wrong += all[i].re != (expression);                                          \
        CHECKF(wrong == 0, "%d elements of %s are not %s", wrong, #vector, #expression); \
    } while (0)

#endif
