/* The formula language, through plait_compile. */
#include "formula.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void append(struct text *text, const char *format, ...)
{
    enum { LONGEST_PIECE = 256 };
    if (text->capacity < text->size + LONGEST_PIECE) {
        text->capacity = 2 * text->capacity + LONGEST_PIECE;
        if (!(text->chars = realloc(text->chars, text->capacity)))
            give_up("out of memory");
    }
    va_list args;
    va_start(args, format);
    int size = vsnprintf(text->chars + text->size, LONGEST_PIECE, format, args);
    va_end(args);
    if (size >= LONGEST_PIECE)
        give_up("a piece of text is too long");
    text->size += (size_t)size;
}

bool run_formula(const char *formula, const plait_view *args, int count)
{
    const plait_kernel *kernel = NULL;
    bool ran = plait_compile(device.ctx, formula, NULL, &kernel) == PLAIT_OK &&
               plait_run(device.ctx, kernel, args, count) == PLAIT_OK;
    CHECKF(ran, "%s\nin %.300s", plait_last_error(), formula);
    plait_kernel_free(kernel);
    return ran;
}

int main(int argc, char **argv)
{
    device_open_from(argc, argv);
    if (!device.info->has_f64)
        check_skip_all("the expected values need f64, which the device lacks");
    check_errors();
    check_limits();
    check_text_forms();
    check_expressions();
    check_kernels();
    return device_finish();
}
