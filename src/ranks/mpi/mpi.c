/* The exchange of <plait/exchange.h> as one MPI all-reduce. */
#include <plait/mpi.h>

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct link {
    MPI_Comm comm;
    MPI_Op merge;
    MPI_Datatype packet; /* a whole packet is one element, so that MPI cannot cut it up */
    size_t packet_size;  /* 0 while there is no such type */
    MPI_Request request;
    char cause[MPI_MAX_ERROR_STRING + 64];
};

static bool mpi_is_running(void)
{
    int started = 0, finished = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    return started && !finished;
}

/* NULL after success. */
static const char *cause_of(struct link *link, const char *function, int code)
{
    if (code == MPI_SUCCESS)
        return NULL;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(code, text, &length);
    snprintf(link->cause, sizeof link->cause, "%s: %s", function, text);
    return link->cause;
}

#define CALL(link, function, ...) cause_of(link, #function, function(__VA_ARGS__))

/* The error of a call that has no communicator goes to the handler of MPI_COMM_WORLD, or since
 * MPI 4 of MPI_COMM_SELF, and that aborts by default. So Plait makes such calls between these two,
 * and the lock keeps a second thread from taking Plait's handler for the program's. */
static pthread_mutex_t handler_lock = PTHREAD_MUTEX_INITIALIZER;
static MPI_Errhandler world_handler, self_handler;

static void let_errors_return(void)
{
    pthread_mutex_lock(&handler_lock);
    MPI_Comm_get_errhandler(MPI_COMM_WORLD, &world_handler);
    MPI_Comm_get_errhandler(MPI_COMM_SELF, &self_handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

static void restore_handlers(void)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, world_handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, self_handler);
    MPI_Errhandler_free(&world_handler);
    MPI_Errhandler_free(&self_handler);
    pthread_mutex_unlock(&handler_lock);
}

static void merge(void *lower, void *higher, int *count, MPI_Datatype *packet)
{
    int size;
    MPI_Type_size(*packet, &size);
    for (size_t i = 0; i < (size_t)*count; i++)
        plait_merge_packets((char *)lower + i * size, (char *)higher + i * size, (size_t)size);
}

static void forget_packet(struct link *link)
{
    if (link->packet_size)
        MPI_Type_free(&link->packet);
    link->packet_size = 0;
}

static const char *describe_packet(struct link *link, size_t size)
{
    if (size == link->packet_size)
        return NULL;
    let_errors_return();
    forget_packet(link);
    int words = (int)(size / sizeof(uint64_t));
    const char *cause = CALL(link, MPI_Type_contiguous, words, MPI_UINT64_T, &link->packet);
    if (!cause) {
        link->packet_size = size;
        cause = CALL(link, MPI_Type_commit, &link->packet);
    }
    if (cause)
        forget_packet(link);
    restore_handlers();
    return cause;
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it cannot see that `end` follows `begin` */
static const char *begin(void *user, const plait_packet *packet, int wait)
{
    struct link *link = user;
    if (!mpi_is_running())
        return "MPI has been finalized";
    if (packet->size > INT_MAX)
        return "the reductions take more than 2 GiB";
    const char *cause = packet->is_sum ? NULL : describe_packet(link, packet->size);
    if (cause)
        return cause;
    int count = packet->is_sum ? (int)(packet->size / sizeof(double)) : 1;
    MPI_Datatype type = packet->is_sum ? MPI_DOUBLE : link->packet;
    MPI_Op op = packet->is_sum ? MPI_SUM : link->merge;
    if (wait)
        return CALL(link, MPI_Allreduce, MPI_IN_PLACE, packet->data, count, type, op, link->comm);
    return CALL(link, MPI_Iallreduce, MPI_IN_PLACE, packet->data, count, type, op, link->comm,
                &link->request);
}

static const char *end(void *user)
{
    struct link *link = user;
    if (!mpi_is_running())
        return "MPI has been finalized";
    return CALL(link, MPI_Wait, &link->request, MPI_STATUS_IGNORE);
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void release(void *user)
{
    struct link *link = user;
    if (mpi_is_running()) {
        let_errors_return();
        forget_packet(link);
        if (link->merge != MPI_OP_NULL)
            MPI_Op_free(&link->merge);
        restore_handlers();
        if (link->comm != MPI_COMM_NULL)
            MPI_Comm_free(&link->comm);
    }
    free(link);
}

static const char *open_link(struct link *link, MPI_Comm comm)
{
    MPI_Comm own;
    const char *cause = CALL(link, MPI_Comm_dup, comm, &own);
    if (cause)
        return cause;
    link->comm = own;
    cause = CALL(link, MPI_Comm_set_errhandler, own, MPI_ERRORS_RETURN);
    if (cause)
        return cause;
    MPI_Op op;
    let_errors_return();
    cause = CALL(link, MPI_Op_create, merge, /* commutes */ 0, &op);
    restore_handlers();
    link->merge = cause ? MPI_OP_NULL : op;
    return cause;
}

static plait_status fail(plait_status status, const char *cause)
{
    char message[1024];
    snprintf(message, sizeof message, "plait_mpi_attach: %s", cause);
    return plait_set_error(status, message);
}

plait_status plait_mpi_attach(plait_context *ctx, MPI_Comm comm)
{
    if (!ctx)
        return fail(PLAIT_ERR_ARGUMENT, "the context is NULL");
    if (!mpi_is_running())
        return fail(PLAIT_ERR_EXCHANGE, "MPI is not initialized, or has been finalized");
    int is_inter = 0;
    if (comm == MPI_COMM_NULL)
        return fail(PLAIT_ERR_ARGUMENT, "the communicator is MPI_COMM_NULL");
    if (MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter)
        return fail(PLAIT_ERR_ARGUMENT, "the communicator is not an intracommunicator");

    struct link *link = malloc(sizeof *link);
    if (!link)
        return fail(PLAIT_ERR_MEMORY, "out of memory");
    *link = (struct link){MPI_COMM_NULL, MPI_OP_NULL, MPI_DATATYPE_NULL, 0, MPI_REQUEST_NULL, ""};
    const char *cause = open_link(link, comm);
    plait_exchange exchange = {sizeof exchange, link, begin, end, release};
    plait_status status =
        cause ? fail(PLAIT_ERR_EXCHANGE, cause) : plait_set_exchange(ctx, &exchange);
    if (status != PLAIT_OK)
        release(link);
    return status;
}

plait_status plait_mpi_attach_fortran(plait_context *ctx, MPI_Fint comm)
{
    return plait_mpi_attach(ctx, mpi_is_running() ? MPI_Comm_f2c(comm) : MPI_COMM_NULL);
}
