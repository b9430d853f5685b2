/* What the mock NVRTC and hipRTC share: the host's C++ compiler. */
#ifndef MOCK_COMPILE_H
#define MOCK_COMPILE_H

#include "mock.h"

struct mock_program {
    char *source, *log;
    struct mock_image *image;
};

struct mock_program *mock_new_program(const char *source);
void mock_free_program(struct mock_program *program);

/* Sets the log and, if it succeeds, the image. `macros` are -D options for shim.hpp. */
bool mock_compile(struct mock_program *program, const char *macros);

#endif
