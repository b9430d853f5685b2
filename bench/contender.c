/* Contenders in child processes. A child stops itself after each answer, all its threads with it,
 * so no idle OpenMP team spins while another library is timed. */
#include "contender.h"

#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static struct mailbox *map_mailbox(int descriptor)
{
    void *mail =
        mmap(NULL, sizeof(struct mailbox), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (mail == MAP_FAILED)
        err(1, "a mailbox");
    return mail;
}

int child_main(int descriptor)
{
    struct mailbox *mail = map_mailbox(descriptor);
    struct worker worker = {0};
    /* Out of the terminal's group, so that only the parent lets it go on. It dies with the parent.
     */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setpgid(0, 0);
    do
        serve(&worker, mail);
    while (raise(SIGSTOP) == 0);
    return 1;
}

static void set_environment(int threads)
{
    static const char *const counts[] = {"OMP_NUM_THREADS", "PLAIT_THREADS", "MKL_NUM_THREADS",
                                         "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS"};
    /* These would hold a peer to other kernels than its best, or to one CPU. */
    static const char *const hindrances[] = {"OPENBLAS_CORETYPE",       "OPENBLAS_L2_SIZE",
                                             "MKL_ENABLE_INSTRUCTIONS", "BLIS_ARCH_TYPE",
                                             "OMP_PROC_BIND",           "OMP_PLACES"};
    char count[16];
    snprintf(count, sizeof count, "%d", threads);
    for (int i = 0; i < COUNT(counts); i++)
        setenv(counts[i], count, 1);
    for (int i = 0; i < COUNT(hindrances); i++)
        unsetenv(hindrances[i]);
}

/* A new program, not just a fork: libraries read their thread counts as they load. */
static pid_t spawn(const struct contender *contender, int descriptor, int threads)
{
    char number[16], library[PATH_MAX + 32];
    snprintf(number, sizeof number, "%d", descriptor);
    snprintf(library, sizeof library, "%s/lib/libplait.so", contender->folder);
    set_environment(threads);
    pid_t child = fork();
    if (child == 0) {
        /* It has the soname of the library that this program needs, and so stands in for it. */
        if (contender->role == BASE)
            setenv("LD_PRELOAD", library, 1);
        execl("/proc/self/exe", "plait-bench", "--child", number, (char *)NULL);
        _exit(127);
    }
    if (child < 0)
        err(1, "fork");
    return child;
}

static void await_answer(struct contender *contender)
{
    int status = 0;
    if (waitpid(contender->child, &status, WUNTRACED) < 0)
        err(1, "waitpid");
    if (WIFSTOPPED(status))
        return;
    contender->child = 0;
    contender->mail->outcome = FAILED;
    snprintf(contender->mail->message, MESSAGE, "its process ended: %s",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited");
}

bool start_contender(struct contender *contender, int threads)
{
    int descriptor = memfd_create("mailbox", 0);
    if (descriptor < 0 || ftruncate(descriptor, sizeof(struct mailbox)) != 0)
        err(1, "a mailbox");
    stop_contender(contender);
    struct mailbox *mail = contender->mail = map_mailbox(descriptor);
    snprintf(mail->name, sizeof mail->name, "%s",
             contender->role == PEER ? contender->name : "plait");
    snprintf(mail->library, sizeof mail->library, "%s", contender->library->name);
    snprintf(mail->device, sizeof mail->device, "%s", contender->device);
    memcpy(mail->folder, contender->folder, sizeof mail->folder);
    mail->role = contender->role;
    mail->request = OPEN;
    if (contender->in_child) {
        contender->child = spawn(contender, descriptor, threads);
        await_answer(contender);
    } else {
        serve(&contender->worker, mail);
    }
    close(descriptor);
    memcpy(contender->description, mail->message, MESSAGE);
    return contender->present = mail->outcome == DONE;
}

enum outcome ask(struct contender *contender, enum request request)
{
    contender->mail->request = request;
    if (!contender->in_child) {
        serve(&contender->worker, contender->mail);
    } else if (contender->child) {
        kill(contender->child, SIGCONT);
        await_answer(contender);
    }
    return contender->mail->outcome;
}

void stop_contender(struct contender *contender)
{
    if (contender->child) {
        kill(contender->child, SIGKILL);
        waitpid(contender->child, NULL, 0);
    }
    if (contender->mail)
        munmap(contender->mail, sizeof *contender->mail);
    contender->child = 0;
    contender->mail = NULL;
}
