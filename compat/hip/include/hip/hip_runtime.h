/* Programs count on HIP's header for these of the language's own. */
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdint.h>
#endif

#include "hip_runtime_api.h"
