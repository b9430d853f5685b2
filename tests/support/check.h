/* Counting checks. A test program ends with `return check_summary();`. Any thread may check. */
#ifndef CHECK_H
#define CHECK_H

#include <stdbool.h>

#define CHECK_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Counts a pass, or counts a failure and prints where and the message. Gives the condition. */
#define CHECKF(condition, ...) ((condition) ? check_pass() : CHECK_FAIL(__VA_ARGS__))
#define CHECK_FAIL(...) check_fail(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) CHECKF(condition, "%s", #condition)

bool check_pass(void);
bool check_fail(const char *file, int line, const char *format, ...) CHECK_PRINTF(3);

/* Counts one skipped check and prints why. */
void check_skip(const char *format, ...) CHECK_PRINTF(1);

/* Prints why the whole program cannot run, and exits with 77: ctest's SKIP_RETURN_CODE. */
__attribute__((noreturn)) void check_skip_all(const char *format, ...) CHECK_PRINTF(1);

/* Prints "N passed, N failed, N skipped" and gives the exit status: 1 after a failure or if nothing
 * was checked, 77 if all was skipped, else 0. */
int check_summary(void);

#endif
