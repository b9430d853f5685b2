#include "gpu/loader.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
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

void *pl_open_under(const char *root, const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (!root || !*root || snprintf(path, sizeof path, "%s/%s/%s", root, folder, name) >= PATH_MAX)
        return NULL;
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

void *pl_open_beside(void *library, const char *symbol, const char *name)
{
    Dl_info found;
    const char *slash = NULL;
    if (!dladdr(dlsym(library, symbol), &found) || !(slash = strrchr(found.dli_fname, '/')))
        return NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/%s", (int)(slash - found.dli_fname), found.dli_fname, name);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}
