/* Programs count on HIP's header for these of the language's own. */
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#endif

#include "hip_runtime_api.h"
