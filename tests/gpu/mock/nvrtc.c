/* NVRTC, played by the host's C++ compiler. */
#include "compile.h"

#define _nvrtcProgram mock_program
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>

static const int archs[] = {52, 75, 80, 90};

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
    char macros[64];
    snprintf(macros, sizeof macros, "-DMOCK_WARP=32 -D__CUDA_ARCH__=%d", 10 * arch);
    if (!mock_compile(prog, macros))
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
    *prog = mock_new_program(src);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *prog)
{
    mock_free_program(*prog);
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
