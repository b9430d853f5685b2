/* Breaks the rule that two outputs share no memory where Plait does not look, in a table of
 * pointers. ThreadSanitizer must report that, or its silence elsewhere means nothing. */
#include <plait/plait.h>

int main(void)
{
    enum { N = 4096, MEMBERS = 1024 };
    static double x[N], *table[MEMBERS];
    for (int i = 0; i < MEMBERS; i++)
        table[i] = x;
    plait_context *ctx = NULL;
    return plait_open("cpu", &ctx) ||
           plait_scal(ctx, plait_val(2), plait_pointers(PLAIT_HOST, PLAIT_F64, table, N, MEMBERS));
}
