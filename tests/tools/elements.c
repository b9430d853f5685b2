/* Uses the functions that `plait explain --element` prints, as a user's own loop would. The script
 * beside this file writes them to printed.h. */
#include "printed.h"

#include "check.h"

static void test_updates(void)
{
    double x = 3, y = 4;
    axpy_element(2, x, &y);
    CHECK(y == 10);
    axpy_element(0, NAN, &y);
    CHECK(y == 10);
    axpy_zpbx_element(2, &x, &y, 5, -1);
    CHECK(x == 2 && y == 16);

    float z[2] = {1, 2};
    scal_element((const float[]){0, 1}, z);
    CHECK(z[0] == -2 && z[1] == 1);
}

static void test_reductions(void)
{
    const double p[] = {1, 2, 3}, q[] = {2, -8, 8};
    double x[] = {0, 0, 0}, r[] = {4, 0, 4}, squares[3] = {0}, largest[3] = {0}, rr = 0;
    int64_t at = 0, position = 0;
    for (int i = 0; i < 3; i++) {
        cg_update_element(1, 2, p[i], q[i], &x[i], &r[i], squares);
        iamax_element(q[i], largest, &at, i);
    }
    cg_update_finish(1, 2, &rr, squares);
    iamax_finish(&position, largest, &at, 3);
    CHECK(x[2] == 1.5 && r[0] == 3 && r[1] == 4 && rr == 25);
    CHECK(position == 1);
}

static void test_own_formula(void)
{
    double x[] = {0, 2}, state[3] = {0}, rms = 0;
    relax_element(0.5, &x[0], 2, state, 2);
    relax_element(0.5, &x[1], 16, state, 2);
    relax_finish(0.5, &rms, state, 2);
    CHECK(x[0] == 1 && x[1] == 9 && rms == 5);
}

int main(void)
{
    test_updates();
    test_reductions();
    test_own_formula();
    return check_summary();
}
