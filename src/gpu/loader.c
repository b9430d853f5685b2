#include "gpu/loader.h"

#include <dlfcn.h>
#include <string.h>

const char *pl_find_symbols(void *library, const char *const *names, void *table)
{
    for (size_t i = 0; names[i]; i++) {
        void *symbol = dlsym(library, names[i]);
        if (!symbol)
            return names[i];
        memcpy((char *)table + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return NULL;
}
