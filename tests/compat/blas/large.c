/* Lengths past 2^24, where a float sum stalls, and past 2^31. */
#include <plait/blas.h>

#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

enum { TILE = 1 << 22, TILE_BYTES = TILE * sizeof(float) };

/* `tiles` private mappings of one file of ones, which take little memory. NULL on failure. */
static float *map_ones(int tiles)
{
    static float ones[TILE];
    for (int i = 0; i < TILE; i++)
        ones[i] = 1;
    int file = memfd_create("ones", 0);
    if (file < 0 || write(file, ones, TILE_BYTES) != TILE_BYTES)
        return NULL;
    const int flags = MAP_PRIVATE | MAP_NORESERVE;
    float *x = mmap(NULL, (size_t)tiles * TILE_BYTES, PROT_NONE, flags | MAP_ANONYMOUS, -1, 0);
    for (size_t i = 0; x != MAP_FAILED && i < (size_t)tiles; i++)
        if (mmap(x + i * TILE, TILE_BYTES, PROT_READ | PROT_WRITE, flags | MAP_FIXED, file, 0) ==
            MAP_FAILED)
            return NULL;
    return x == MAP_FAILED ? NULL : x;
}

int main(void)
{
    const int64_t n = (1LL << 31) + 5;
    float *x = map_ones((int)(n / TILE) + 1);
    if (!x)
        check_skip_all("cannot map 8 GiB of addresses");

    const int32_t length = 1 << 30, one = 1;
    CHECK(cblas_sdot(length, x, 1, x, 1) == 0x1p30F);
    CHECK(sdot_(&length, x, &one, x, &one) == 0x1p30F);

    x[n - 1] = 3;
    CHECK(cblas_dsdot_64(n, x, 1, x, 1) == (double)n + 8);
    CHECK(cblas_isamax_64(n, x, 1) == (size_t)n - 1);
    CHECK(isamax_64_(&n, x, &(int64_t){1}) == n);
    return check_summary();
}
