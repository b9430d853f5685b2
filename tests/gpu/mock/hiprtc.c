/* hipRTC, played by the host's C++ compiler, and the list of its processors. */
#include "compile.h"
#include "hip_target.h"

#define _hiprtcProgram mock_program
#include <amd_comgr.h>
#include <hip/hiprtc.h>
#include <stdio.h>

#define TRIPLE "amdgcn-amd-amdhsa--"

static const char *const isas[] = {TRIPLE "gfx90a", TRIPLE "gfx942", TRIPLE "gfx1100"};
enum { ISAS = sizeof isas / sizeof *isas };

amd_comgr_status_t amd_comgr_get_isa_count(size_t *count)
{
    *count = ISAS;
    return AMD_COMGR_STATUS_SUCCESS;
}

amd_comgr_status_t amd_comgr_get_isa_name(size_t index, const char **isa_name)
{
    *isa_name = isas[index];
    return AMD_COMGR_STATUS_SUCCESS;
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram prog, int numOptions, const char **options)
{
    static const char arch_option[] = "--offload-arch=";
    int arch = 0;
    bool contracts = true, known = false;
    for (int i = 0; i < numOptions; i++) {
        if (strncmp(options[i], arch_option, strlen(arch_option)) == 0)
            arch = mock_hip_number(options[i] + strlen(arch_option));
        else if (strcmp(options[i], "-ffp-contract=off") == 0)
            contracts = false;
        else if (strncmp(options[i], "-D", 2) != 0)
            return HIPRTC_ERROR_INVALID_OPTION;
    }
    for (int i = 0; i < ISAS; i++)
        known = known || mock_hip_number(isas[i] + strlen(TRIPLE)) == arch;
    if (!known)
        abort(); /* as the real one crashes */
    if (contracts)
        return HIPRTC_ERROR_INVALID_OPTION;
    if (!mock_compile(prog, arch < 0x1000 ? "-DMOCK_WARP=64" : "-DMOCK_WARP=32"))
        return HIPRTC_ERROR_COMPILATION;
    prog->image->arch = arch;
    return HIPRTC_SUCCESS;
}

const char *hiprtcGetErrorString(hiprtcResult result)
{
    return result == HIPRTC_ERROR_COMPILATION ? "HIPRTC_ERROR_COMPILATION"
                                              : "HIPRTC_ERROR_INVALID_OPTION";
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *prog, const char *src, const char *name,
                                 int numHeaders, const char **headers, const char **includeNames)
{
    if (!name || numHeaders != 0 || headers || includeNames)
        return HIPRTC_ERROR_INVALID_OPTION;
    *prog = mock_new_program(src);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *prog)
{
    mock_free_program(*prog);
    return HIPRTC_SUCCESS;
}

/* Unlike NVRTC's, this log has no 0 at its end. */
hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram prog, size_t *logSizeRet)
{
    *logSizeRet = prog->log ? strlen(prog->log) : 0;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram prog, char *log)
{
    size_t size = 0;
    hiprtcGetProgramLogSize(prog, &size);
    memcpy(log, prog->log ? prog->log : "", size);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram prog, size_t *codeSizeRet)
{
    *codeSizeRet = sizeof *prog->image + prog->image->size;
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetCode(hiprtcProgram prog, char *code)
{
    memcpy(code, prog->image, sizeof *prog->image + prog->image->size);
    return HIPRTC_SUCCESS;
}
