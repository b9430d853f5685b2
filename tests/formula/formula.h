/* The parts of the formula test. */
#ifndef FORMULA_H
#define FORMULA_H

#include "device.h"

void check_errors(void);
void check_limits(void);
void check_text_forms(void);
void check_expressions(void);
void check_kernels(void);

/* A growing string, which starts zeroed. Free `chars`. */
struct text {
    char *chars;
    size_t size, capacity;
};

void append(struct text *text, const char *format, ...) CHECK_PRINTF(2);

/* Compiles a formula, runs it once on the device and frees it. Gives whether that worked. */
bool run_formula(const char *formula, const plait_view *args, int count);

#endif
