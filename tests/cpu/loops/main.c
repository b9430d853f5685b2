/* The CPU's compiled loops, and the quick ways that lead to them. */
#include "loops.h"

int main(void)
{
    device_open("cpu");
    check_builtins();
    check_searches();
    check_distant_streams();
    check_tables();
    return device_finish();
}
