#include "check.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77, MOST_PRINTED = 100 };

static atomic_long passed, failed, skipped;

static void print_line(const char *prefix, const char *format, va_list args)
{
    char text[2048];
    vsnprintf(text, sizeof text, format, args);
    printf("%s: %s\n", prefix, text);
    fflush(stdout);
}

bool check_pass(void)
{
    passed++;
    return true;
}

bool check_fail(const char *file, int line, const char *format, ...)
{
    if (++failed > MOST_PRINTED)
        return false;
    char where[512];
    snprintf(where, sizeof where, "FAIL %s:%d", file, line);
    va_list args;
    va_start(args, format);
    print_line(where, format, args);
    va_end(args);
    return false;
}

void check_skip(const char *format, ...)
{
    skipped++;
    va_list args;
    va_start(args, format);
    print_line("SKIP", format, args);
    va_end(args);
}

void check_skip_all(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    print_line("SKIP", format, args);
    va_end(args);
    exit(EXIT_SKIPPED);
}

int check_summary(void)
{
    printf("%ld passed, %ld failed, %ld skipped\n", passed, failed, skipped);
    fflush(stdout);
    if (failed || passed)
        return failed != 0;
    return skipped ? EXIT_SKIPPED : 1;
}
