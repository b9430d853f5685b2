/* What SUNDIALS' own suite does not test. Usage: test_sundials [--device NAME] */
#include "common.h"

int main(int argc, char **argv)
{
    device_open_from(argc, argv);
    if (!device.info->has_f64)
        check_skip_all("the device has no f64");
    require_ok(plait_set_deferred(device.ctx, 1));
    SUNContext sunctx = new_sunctx();
    test_operations(sunctx);
    test_interface(sunctx);
    if (device.is_cpu)
        test_solvers(sunctx);
    SUNContext_Free(&sunctx);
    return device_finish();
}
