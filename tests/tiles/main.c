/* The CPU's own maths functions, and the tile evaluator's ways through memory. */
#include "tiles.h"

int main(void)
{
    device_open("cpu");
    check_functions();
    check_paths();
    check_streams();
    return device_finish();
}
