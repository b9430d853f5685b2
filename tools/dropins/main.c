/* plait-dropins writes the repetitive source of a drop-in, from the tables in compat/. */
#include "dropins.h"

int main(int argc, char **argv)
{
    const char *names[] = {"blas", "rocblas", "hipfort"};
    void (*writers[])(const char *) = {write_blas, write_rocblas, write_hipfort};
    for (size_t i = 0; argc == 3 && i < COUNT(names); i++) {
        if (strcmp(argv[1], names[i]) == 0) {
            writers[i](argv[2]);
            finish();
            return 0;
        }
    }
    fputs("usage: plait-dropins blas|rocblas|hipfort COMPAT_FOLDER\n", stderr);
    return 2;
}
