/* The CPU's own maths functions, and the interpreter's ways through memory. */
#include "interp.h"

int main(void)
{
    device_open("cpu");
    check_functions();
    check_paths();
    check_streams();
    return device_finish();
}
