/* NVRTC, played by the host's C++ compiler. A misaligned access or an index past an array traps. */
#include "mock.h"

#include <nvrtc.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const int archs[] = {75, 80, 90};

struct _nvrtcProgram {
    char *source, *log;
    struct mock_image *image;
};

/* The file, after `skip` bytes of room and with a 0 at its end. It is then removed. */
static char *take_file(const char *path, size_t skip, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    char *data = calloc(skip + *size + 1, 1);
    if (!data || fread(data + skip, 1, *size, file) != *size)
        abort();
    fclose(file);
    unlink(path);
    return data;
}

static bool run_compiler(nvrtcProgram program)
{
    const char *prefix = getenv("MOCK_NVRTC_PREFIX");
    char source[] = P_tmpdir "/mock-nvrtc-XXXXXX", object[64], log[64];
    FILE *file = fdopen(mkstemp(source), "w");
    if (!file)
        abort();
    fprintf(file, "%s\n#line 1 \"plait.cu\"\n%s\nMOCK_EXPORT(PL_NAME, PL_GROUP)\n",
            prefix ? prefix : "", program->source);
    fclose(file);
    snprintf(object, sizeof object, "%s.so", source);
    snprintf(log, sizeof log, "%s.log", source);

    char script[] = "\"$0\" -x c++ -std=c++17 -Og -w -shared -fPIC -fvisibility=hidden "
                    "-fno-exceptions -fno-strict-aliasing -ffp-contract=off "
                    "-fsanitize=alignment,bounds -fsanitize-undefined-trap-on-error "
                    "-include \"$1\" \"$2\" -o \"$2.so\" >\"$2.log\" 2>&1";
    char *command[] = {"sh", "-c", script, MOCK_CXX, MOCK_SHIM, source, NULL};
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0)
        waitpid(child, &status, 0);
    unlink(source);
    size_t size = 0;
    program->log = take_file(log, 0, &size);
    program->image = (struct mock_image *)take_file(object, sizeof *program->image, &size);
    if (program->image)
        *program->image = (struct mock_image){.magic = MOCK_MAGIC, .size = size};
    return status == 0 && program->image;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram prog, int numOptions, const char *const *options)
{
    int arch = 0;
    bool is_ptx = false, contracts = true, known = false;
    for (int i = 0; i < numOptions; i++) {
        if (sscanf(options[i], "--gpu-architecture=compute_%d", &arch) == 1)
            is_ptx = true;
        else if (strcmp(options[i], "--fmad=false") == 0)
            contracts = false;
        else if (sscanf(options[i], "--gpu-architecture=sm_%d", &arch) != 1 &&
                 strcmp(options[i], "--no-cache") != 0)
            return NVRTC_ERROR_INVALID_OPTION;
    }
    for (size_t i = 0; i < sizeof archs / sizeof *archs; i++)
        known = known || archs[i] == arch;
    if (!known || contracts)
        return NVRTC_ERROR_INVALID_OPTION;
    if (!run_compiler(prog))
        return NVRTC_ERROR_COMPILATION;
    prog->image->is_ptx = is_ptx;
    prog->image->arch = arch;
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return result == NVRTC_ERROR_COMPILATION ? "NVRTC_ERROR_COMPILATION"
                                             : "NVRTC_ERROR_INVALID_OPTION";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    *major = 13;
    *minor = 0;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *numArchs)
{
    *numArchs = sizeof archs / sizeof *archs;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *supportedArchs)
{
    memcpy(supportedArchs, archs, sizeof archs);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *prog, const char *src, const char *name,
                               int numHeaders, const char *const *headers,
                               const char *const *includeNames)
{
    if (!name || numHeaders != 0 || headers || includeNames)
        return NVRTC_ERROR_INVALID_OPTION;
    *prog = calloc(1, sizeof **prog);
    (*prog)->source = strdup(src);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog)
{
    free((*prog)->source);
    free((*prog)->log);
    free((*prog)->image);
    free(*prog);
    *prog = NULL;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram prog, size_t *logSizeRet)
{
    *logSizeRet = (prog->log ? strlen(prog->log) : 0) + 1;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram prog, char *log)
{
    memcpy(log, prog->log ? prog->log : "", (prog->log ? strlen(prog->log) : 0) + 1);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram prog, size_t *ptxSizeRet)
{
    *ptxSizeRet = sizeof *prog->image + prog->image->size;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPTX(nvrtcProgram prog, char *ptx)
{
    memcpy(ptx, prog->image, sizeof *prog->image + prog->image->size);
    return NVRTC_SUCCESS;
}

/* A virtual architecture has no CUBIN. */
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram prog, size_t *cubinSizeRet)
{
    return prog->image->is_ptx ? NVRTC_ERROR_INVALID_OPTION : nvrtcGetPTXSize(prog, cubinSizeRet);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram prog, char *cubin)
{
    return nvrtcGetPTX(prog, cubin);
}
