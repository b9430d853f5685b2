/* Loading a CPU library, and saying which kernels it has chosen. */
#include "job.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *handle;

void *find_cblas(const char *format, ...)
{
    char name[64] = "cblas_";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name + strlen(name), sizeof name - strlen(name), format, arguments);
    va_end(arguments);
    return dlsym(handle, name);
}

/* MKL keeps each ISA's kernels in a file, and loads the one that it has chosen. */
static int name_mkl_kernels(struct dl_phdr_info *object, size_t size, void *text)
{
    (void)size;
    const char *name = strstr(object->dlpi_name, "libmkl_");
    size_t used = strlen(text);
    if (name && !strstr(name, "_rt") && !strstr(name, "_core") && !strstr(name, "lp64"))
        snprintf((char *)text + used, MESSAGE - used, ", %s", name);
    return 0;
}

/* The version, and the kernels that the library picked for this CPU. */
static void describe(char *text, const char *path)
{
    void *f;
    if ((f = dlsym(handle, "MKL_Get_Version_String"))) {
        double x[64] = {0};
        ((double (*)(int, double *, int, double *, int))find_cblas("ddot"))(COUNT(x), x, 1, x, 1);
        char version[200] = "";
        ((void (*)(char *, int))f)(version, sizeof version - 1);
        const char *number = strstr(version, "Version ");
        snprintf(text, MESSAGE, "MKL %.*s", number ? (int)strcspn(number + 8, "- ") : 0,
                 number ? number + 8 : "");
        dl_iterate_phdr(name_mkl_kernels, text);
    } else if ((f = dlsym(handle, "openblas_get_config"))) {
        snprintf(text, MESSAGE, "%s", ((const char *(*)(void))f)());
    } else if ((f = dlsym(handle, "bli_info_get_version_str"))) {
        /* Asked for its kernels before it has started, it aborts if BLIS_ARCH_TYPE is set. */
        void (*start)(void) = dlsym(handle, "bli_init");
        if (start)
            start();
        int (*arch)(void) = dlsym(handle, "bli_arch_query_id");
        const char *(*arch_name)(int) = dlsym(handle, "bli_arch_string");
        snprintf(text, MESSAGE, "BLIS %s, %s kernels", ((const char *(*)(void))f)(),
                 arch && arch_name ? arch_name(arch()) : "unknown");
    } else {
        snprintf(text, MESSAGE, "%.300s", path);
    }
}

/* BLIS reads this at its first call, as a number whose meaning differs between versions. */
static void hold_blis_to(const char *kernels)
{
    enum { X86_CONFIGURATIONS = 16 };
    const char *(*arch_name)(int) = dlsym(handle, "bli_arch_string");
    for (int id = 0; arch_name && id < X86_CONFIGURATIONS; id++)
        if (strcmp(arch_name(id), kernels) == 0) {
            char number[16];
            snprintf(number, sizeof number, "%d", id);
            setenv("BLIS_ARCH_TYPE", number, 1);
        }
}

static bool is_amd(void)
{
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

bool open_cblas(struct job *job, const char *name, const char *folder)
{
    /* This program has an OpenMP runtime already, and a peer may bring another. Without deep
     * binding the peer would call into both. Sanitizers refuse it, and leave speed moot anyway. */
    int flags = RTLD_NOW | (dlsym(RTLD_DEFAULT, "__asan_init") ? 0 : RTLD_DEEPBIND);
    const char *stem = strcmp(name, "mkl") == 0     ? "mkl_rt"
                       : strcmp(name, "plait") == 0 ? "plait_blas"
                                                    : name;
    char path[PATH_MAX];
    glob_t found;
    snprintf(path, sizeof path, "%s/lib/lib%s.so*", folder, stem);
    if (glob(path, 0, NULL, &found) != 0)
        return fail(job, "there is no %s", path);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    if (held_to_avx2()) {
        setenv("MKL_ENABLE_INSTRUCTIONS", "AVX2", 1);
        setenv("OPENBLAS_CORETYPE", is_amd() ? "Zen" : "Haswell", 1);
    }
    if (!(handle = dlopen(path, flags)))
        return fail(job, "%s", dlerror());
    if (held_to_avx2())
        hold_blis_to(is_amd() ? "zen3" : "haswell");
    if (!find_cblas("ddot"))
        return fail(job, "%s has no CBLAS", path);
    describe(job->message, path);
    return true;
}
