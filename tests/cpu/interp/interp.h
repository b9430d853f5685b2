/* The parts of the interpreter's test. */
#ifndef INTERP_H
#define INTERP_H

#include "device.h"

void check_functions(void);
void check_paths(void);
void check_streams(void);

#endif
