/* Linux puts a page on the memory node of the thread that first writes to it. */
#include "cpu/memory.h"
#include "base/error.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALL_PAGE = 4096, HUGE_PAGE = 2 << 20, STREAMS = 6 /* of a fused call */ };

static void touch(void *data, int64_t from, int64_t to)
{
    for (int64_t page = from; page < to; page++)
        ((volatile char *)data)[page * SMALL_PAGE] = 0;
}

plait_status pl_allocate_vector(size_t size, bool spreads, void **data)
{
    const bool huge = size >= 2 * (size_t)HUGE_PAGE;
    if (posix_memalign(data, huge ? HUGE_PAGE : 64, size) != 0)
        return pl_fail(PLAIT_ERR_MEMORY, "out of memory for %zu bytes", size);
#ifdef MADV_HUGEPAGE
    if (huge)
        madvise(*data, size, MADV_HUGEPAGE); /* a hint: without it all is only slower */
#endif
    /* A program that asks for most of the free memory may mean to use only a part. */
    const int threads = spreads ? pl_threads_for(STREAMS * (double)size, true) : 1;
    if (threads > 1 && size / (size_t)getpagesize() < (size_t)sysconf(_SC_AVPHYS_PAGES) / 2)
        pl_share(threads, (int64_t)(size / SMALL_PAGE), touch, *data);
    return PLAIT_OK;
}
