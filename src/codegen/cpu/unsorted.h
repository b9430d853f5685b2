/* Steps that leave interleaved sites as they lie in memory, and do not sort them by component.
 *
 * A formula that got its sites from the call treats all components alike. So what it does to
 * component c can as well be done to register c, each lane of which holds a part of one site. Only
 * a scale has to be spread to its site's registers, and the search for a new one ends across lanes.
 */
#ifndef PLAIT_CODEGEN_CPU_UNSORTED_H
#define PLAIT_CODEGEN_CPU_UNSORTED_H

#include "ir/ir.h"

/* Of the sites that share a lane, a bit for each that a node has values of; 0 if it has the same
 * value for all. With all the bits it has one value for each site, as in any other step. */
typedef uint8_t pl_site_set;

/* Finds the set of each node. */
void pl_find_site_sets(const struct pl_ir *ir, pl_site_set *sets);

/* Rewrites the arguments of a node, which are the names of their values. */
void pl_align_arguments(const struct pl_ir *ir, const pl_site_set *sets, int number,
                        struct pl_word args[3]);

#endif
