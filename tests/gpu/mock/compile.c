/* Compiles a kernel for the host. A misaligned access or an index past an array traps. */
#include "compile.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct mock_program *mock_new_program(const char *source)
{
    struct mock_program *program = calloc(1, sizeof *program);
    program->source = strdup(source);
    return program;
}

void mock_free_program(struct mock_program *program)
{
    free(program->source);
    free(program->log);
    free(program->image);
    free(program);
}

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

bool mock_compile(struct mock_program *program, const char *macros)
{
    const char *prefix = getenv("MOCK_GPU_PREFIX");
    char source[] = P_tmpdir "/mock-rtc-XXXXXX", object[64], log[64];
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
                    "$3 -include \"$1\" \"$2\" -o \"$2.so\" >\"$2.log\" 2>&1";
    char *command[] = {"sh", "-c", script, MOCK_CXX, MOCK_SHIM, source, (char *)macros, NULL};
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
