/* Memory for vectors. */
#ifndef PLAIT_CPU_MEMORY_H
#define PLAIT_CPU_MEMORY_H

#include <plait/plait.h>

#include <stdbool.h>

/* For free(). With `spreads`, each page lands on the node of the thread that calls will give it to.
 */
plait_status pl_allocate_vector(size_t size, bool spreads, void **data);

#endif
