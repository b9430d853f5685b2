/* Reductions across MPI ranks. Link with -lplait_mpi. docs/guide/mpi.md has the rules. */
#ifndef PLAIT_MPI_H
#define PLAIT_MPI_H

#include <mpi.h>
#include <plait/plait.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes the context's reductions global over `comm`, an intracommunicator; see plait_set_exchange.
 * Collective, as it duplicates `comm`: the caller may free that, and its own traffic and error
 * handler are left alone. plait_set_exchange, another attach and plait_close free the duplicate, so
 * they are collective too, unless they come after MPI_Finalize. MPI is called only from the thread
 * that calls Plait. */
PLAIT_API plait_status plait_mpi_attach(plait_context *ctx, MPI_Comm comm);

/* The same for a Fortran handle. */
PLAIT_API plait_status plait_mpi_attach_fortran(plait_context *ctx, MPI_Fint comm);

#ifdef __cplusplus
}
#endif

#endif
