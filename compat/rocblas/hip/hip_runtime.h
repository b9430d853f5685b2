/* Programs count on HIP's header for these two of C's. */
#include <stdio.h>
#include <stdlib.h>

#include "hip_runtime_api.h"
