/* <plait/raw.h>, on which the drop-in rests, on the device that $PLAIT_DEVICE names. */
#include "check.h"

#include <plait/raw.h>
#include <string.h>

#define OK(call) CHECKF((call) == PLAIT_OK, "%s failed: %s", #call, plait_last_error())
#define REFUSED(call, words) \
    CHECK((call) == PLAIT_ERR_ARGUMENT && strstr(plait_last_error(), words))

static void test_refusals(const plait_context *ctx)
{
    void *p = NULL;
    int index = -1;
    REFUSED(plait_raw_alloc(NULL, 1, &p), "plait_raw_alloc: argument 'ctx'");
    REFUSED(plait_raw_alloc(ctx, 1, NULL), "'pointer'");
    REFUSED(plait_raw_alloc(ctx, 0, &p), "'size'");
    CHECK(plait_raw_alloc(ctx, PTRDIFF_MAX, &p) == PLAIT_ERR_MEMORY && !p);
    REFUSED(plait_raw_free(NULL, &p), "'ctx'");
    REFUSED(plait_raw_copy(ctx, NULL, NULL, &p, 1), "'to'");
    REFUSED(plait_raw_copy(ctx, NULL, &p, NULL, 1), "'from'");
    REFUSED(plait_raw_fill(ctx, NULL, NULL, 0, 1), "'to'");
    REFUSED(plait_raw_wait(NULL, NULL), "'ctx'");
    REFUSED(plait_raw_wait_all(NULL), "'ctx'");
    REFUSED(plait_raw_create_queue(ctx, NULL), "'queue'");
    REFUSED(plait_raw_destroy_queue(ctx, NULL), "'queue'");
    REFUSED(plait_raw_current_device("abacus", &index), "abacus");
    REFUSED(plait_raw_current_device("hip", NULL), "'index'");
    CHECK(plait_raw_current_device("cpu", &index) == PLAIT_ERR_UNSUPPORTED && index == -1);
    CHECK(!plait_raw_copy(ctx, NULL, NULL, NULL, 0) && !plait_raw_fill(ctx, NULL, NULL, 0, 0));
    CHECK(!plait_raw_free(ctx, NULL) && !plait_raw_on_device(NULL, &p));
}

static void test_bytes(plait_context *ctx)
{
    char text[8] = "";
    void *memory = NULL, *queue = NULL;
    if (!OK(plait_raw_alloc(ctx, 7, &memory)) || !OK(plait_raw_create_queue(ctx, &queue)))
        return;
    char *bytes = memory;
    bool can_tell = plait_get_info(ctx)->memory == PLAIT_DEVICE_POINTER;
    CHECK(plait_raw_on_device(ctx, bytes + 6) == can_tell && !plait_raw_on_device(ctx, text));
    OK(plait_raw_fill(ctx, NULL, bytes, '.', 7));
    OK(plait_raw_copy(ctx, queue, bytes + 1, "ab", 2));
    OK(plait_raw_copy(ctx, queue, bytes + 4, bytes + 1, 2));
    OK(plait_raw_copy(ctx, queue, text, bytes, 7));
    OK(plait_raw_wait(ctx, queue));
    CHECK(strcmp(text, ".ab.ab.") == 0);
    OK(plait_raw_copy(ctx, queue, text, bytes + 2, 3));
    OK(plait_raw_destroy_queue(ctx, queue));
    OK(plait_raw_wait_all(ctx));
    CHECK(strcmp(text, "b.a.ab.") == 0);
    OK(plait_raw_free(ctx, memory));
}

int main(void)
{
    plait_context *ctx = NULL;
    plait_status status = plait_open(NULL, &ctx);
    if (status == PLAIT_ERR_NO_DEVICE)
        check_skip_all("%s", plait_last_error());
    if (!OK(status))
        return check_summary();
    if (plait_get_info(ctx)->has_pointers) {
        test_refusals(ctx);
        test_bytes(ctx);
    } else {
        CHECK(plait_raw_alloc(ctx, 1, &(void *){NULL}) == PLAIT_ERR_UNSUPPORTED);
    }
    plait_close(ctx);
    return check_summary();
}
