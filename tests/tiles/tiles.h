/* The parts of the tile evaluator's test. */
#ifndef TILES_H
#define TILES_H

#include "device.h"

void check_functions(void);
void check_paths(void);
void check_streams(void);

#endif
