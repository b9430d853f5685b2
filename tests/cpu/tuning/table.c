/* The default tables of CPUs that are not at hand, and how work and memory go to many threads. */
#include "check.h"
#include "cpu/memory.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { KIB = 1 << 10, MIB = 1 << 20, THREADS = 48 };

static struct pl_tuning table(const char *vendor, unsigned family, unsigned model, int threads)
{
    const struct pl_machine machine = {.family = pl_family_of(vendor, family, model),
                                       .cache_bytes = {32L * KIB, MIB, 32L * MIB},
                                       .l3_count = 4};
    return pl_default_tuning(&machine, threads);
}

static void check_defaults(void)
{
    const double huge = 1e12, half_of_l2 = 512.0 * KIB - 16;
    const struct pl_tuning zen_3 = table("AuthenticAMD", 0x19, 0x01, 2);
    const struct pl_tuning zen_4 = table("AuthenticAMD", 0x19, 0x11, 2);
    const struct pl_tuning zen_5 = table("AuthenticAMD", 0x1A, 0x02, 2);
    const struct pl_tuning xeon = table("GenuineIntel", 6, 85, 2), unknown = table("", 0, 0, 2);
    CHECK(pl_tuned_place(&zen_3, huge, false) & PL_DISTANT);
    CHECK(!(pl_tuned_place(&zen_4, huge, false) & PL_DISTANT));
    CHECK(!(pl_tuned_place(&zen_5, huge, true) & PL_DISTANT));
    CHECK(pl_takes_team(&zen_4, half_of_l2, true) && pl_takes_team(&zen_4, half_of_l2, false));
    CHECK(pl_takes_team(&xeon, half_of_l2, true) && !pl_takes_team(&xeon, half_of_l2, false));
    CHECK(pl_tuned_place(&unknown, huge, false) == PL_STREAMING);

    /* A larger team needs more work, and its threads fill all four L3s. */
    const struct pl_tuning many = table("AuthenticAMD", 0x19, 0x01, 64);
    CHECK(!pl_takes_team(&many, MIB, true) && pl_takes_team(&many, 8.0 * MIB, true));
    CHECK(pl_tuned_place(&many, 100.0 * MIB, false) == 0);
    CHECK(pl_tuned_place(&many, 200.0 * MIB, false) & PL_STREAMING);
}

static void check_rows(void)
{
    static struct pl_saved_tuning saved;
    const int most = sizeof saved.rows / sizeof *saved.rows;
    for (int threads = 1; threads <= most + 1; threads++)
        pl_set_tuning(&saved, threads, (struct pl_tuning){{threads}});
    pl_set_tuning(&saved, 5, (struct pl_tuning){{-5}});
    CHECK(saved.count == most && pl_find_tuning(&saved, 1) == 0 &&
          pl_find_tuning(&saved, 2) == most);
    CHECK(saved.rows[pl_find_tuning(&saved, 5)].tuning.from[0] == -5);
    CHECK(saved.rows[pl_find_tuning(&saved, most + 1)].tuning.from[0] == most + 1);
}

static void note_owner(void *owners, int64_t from, int64_t to)
{
    for (int64_t part = from; part < to; part++)
        ((pthread_t *)owners)[part] = pthread_self();
}

/* However many the parts, each goes to the thread whose even share holds its middle. */
static void check_split(void)
{
    static pthread_t team[THREADS], owners[300];
    pl_share(THREADS, THREADS, note_owner, team);
    CHECK(!pthread_equal(team[0], team[THREADS - 1]));
    for (int parts = 2; parts <= 300; parts += 7) {
        int wrong = 0;
        memset(owners, 0, sizeof owners);
        pl_share(THREADS, parts, note_owner, owners);
        for (int part = 0; part < parts; part++)
            wrong +=
                !pthread_equal(owners[part], team[((2 * part + 1) * THREADS - 1) / (2 * parts)]);
        CHECKF(wrong == 0, "%d of %d parts went to another thread", wrong, parts);
    }
}

static void check_first_touch(bool spreads)
{
    enum { SIZE = 64 * MIB };
    static unsigned char resident[SIZE / 4096];
    const size_t pages = SIZE / (size_t)getpagesize();
    void *data = NULL;
    size_t count = 0;
    if (!CHECK(pl_allocate_vector(SIZE, spreads, &data) == PLAIT_OK))
        return;
    CHECK(mincore(data, SIZE, resident) == 0);
    for (size_t page = 0; page < pages; page++)
        count += resident[page] & 1;
    CHECKF(spreads ? count == pages : count < pages / 2, "%zu of %zu pages are placed", count,
           pages);
    free(data);
}

int main(void)
{
    check_defaults();
    check_rows();
    CHECK(plait_set_threads(THREADS) == PLAIT_OK);
    if (pl_thread_limit() == THREADS) {
        check_split();
        check_first_touch(false);
        check_first_touch(true);
    } else {
        check_skip("the build has no OpenMP");
    }
    return check_summary();
}
