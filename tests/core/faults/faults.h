/* Failures that are planted under the library: the Nth allocation, or the Nth call of OpenCL. */
#ifndef FAULTS_H
#define FAULTS_H

#include <stdbool.h>

enum fault { ALLOCATION, DRIVER_CALL };

/* Counts one chance for a fault, called `what`, and says whether it is to fail. */
bool must_fail(enum fault kind, const char *what);

/* Blocks of the heap that the library holds. */
int live_blocks(void);

/* Puts itself before each entry of the loaded OpenCL library. */
void intercept_opencl(void);

/* References to OpenCL objects that the library has taken since then, less those given back. */
int live_objects(void);

#endif
