/* Indices and pointers are looked through many at a time. A bad one is found wherever it is. */
#include "loops.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TARGET = 5 };

static void set_index(plait_view indices, int64_t at, int64_t value)
{
    if (indices.type == PLAIT_I32)
        ((int32_t *)indices.data)[at] = (int32_t)value;
    else
        ((int64_t *)indices.data)[at] = value;
}

static bool names(const char *format, int64_t at)
{
    char words[64];
    snprintf(words, sizeof words, format, (long)at);
    return strstr(plait_last_error(), words);
}

static void check_indices(plait_type type, int base, int64_t n, int64_t step)
{
    const int64_t most = type == PLAIT_I32 ? INT32_MAX : INT64_MAX;
    const int64_t bad[] = {base - 1, base + TARGET, most, -most - 1, most / 2 + 1 + base};
    double y[TARGET] = {0};
    plait_view indices = plait_host(type, require_memory((size_t)n * 8), n);
    indices = base ? plait_from_one(indices) : indices;
    for (int64_t i = 0; i < n; i++)
        set_index(indices, i, base + i % TARGET);
    int64_t missed = -1;
    for (int64_t at = (n - 1) % step; at < n; at += step) {
        set_index(indices, at, bad[(at / step + n) % COUNT(bad)]);
        if (plait_scatter_fill(device.ctx, indices, plait_val(1), plait_f64(y, TARGET)) ==
                PLAIT_OK ||
            !names("at position %ld,", at))
            missed = at;
        set_index(indices, at, base + at % TARGET);
    }
    CHECKF(missed < 0 && y[0] == 0, "%ld indices in %s from %d: a bad one at %ld is missed",
           (long)n, plait_type_name(type), base, (long)missed);
    CHECK_OK(plait_scatter_fill(device.ctx, indices, plait_val(1), plait_f64(y, TARGET)));
    CHECK(y[0] == 1);
    free(indices.data);
}

static void check_pointers(int count)
{
    double x[100] = {0};
    void *pointers[COUNT(x)];
    for (int m = 0; m < count; m++)
        pointers[m] = &x[m];
    plait_view batch = plait_pointers(PLAIT_HOST, PLAIT_F64, pointers, 1, count);
    int missed = -1;
    for (int at = 0; at < 4 * count; at++) {
        int m = at / 4;
        pointers[m] = at % 4 == 3 ? NULL : (char *)&x[m] + (1 << at % 4);
        if (plait_fill(device.ctx, plait_val(1), batch) == PLAIT_OK || !names("member %ld", m))
            missed = m;
        pointers[m] = &x[m];
    }
    CHECKF(missed < 0 && x[0] == 0, "of %d pointers, a bad one at %d is missed", count, missed);
    CHECK_OK(plait_fill(device.ctx, plait_val(1), batch));
    CHECK(x[count - 1] == 1);
}

void check_tables(void)
{
    for (int form = 0; form < 4; form++) {
        plait_type type = form < 2 ? PLAIT_I32 : PLAIT_I64;
        for (int64_t n = 1; n < 70; n += 1 + n / 4)
            check_indices(type, form % 2, n, 1);
        check_indices(type, form % 2, 2203, 3);
        check_indices(type, form % 2, 300007, 300007 / 23);
    }
    for (int count = 1; count <= 100; count += 11)
        check_pointers(count);
}
