/* What only the CPU's tile evaluator has: its own exp, log and floor, and its ways through memory.
 */
#include "tiles.h"

int main(void)
{
    device_open("cpu");
    check_functions();
    check_paths();
    check_streams();
    return device_finish();
}
