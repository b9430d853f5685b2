/* The pass over one member that is a grid. Each row is summed as a vector is, and the rows are
 * merged in an order that depends on the extents alone. */
#ifndef PLAIT_CPU_ROWS_H
#define PLAIT_CPU_ROWS_H

#include "core/device.h"
#include "cpu/program.h"

/* `operands` has the first row. The rest is as for pl_run_pass. */
void pl_run_rows(const struct pl_operands *operands, const struct pl_rows *rows, int place,
                 struct pl_state *states, struct pl_state *room);

#endif
