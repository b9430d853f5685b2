/* Vendors' libraries, bound at run time. One that was bound stays loaded, as its threads and exit
 * handlers outlive any context. */
#ifndef PLAIT_GPU_LOADER_H
#define PLAIT_GPU_LOADER_H

#include <stddef.h>

/* Fills `table`, a struct of function pointers, from a dlopen handle. `names` lists its members in
 * order and ends in NULL. Returns the first name that is missing, or NULL. */
const char *pl_find_symbols(void *library, const char *const *names, void *table);

/* Opens ROOT/FOLDER/NAME. NULL if that fails, or if `root` is NULL or empty. */
void *pl_open_under(const char *root, const char *folder, const char *name);

/* Opens `name` in the folder of the file from which `library` has `symbol`, or gives NULL. */
void *pl_open_beside(void *library, const char *symbol, const char *name);

/* The place of a member of such a table in its `names`. */
#define API_INDEX(table, member) (offsetof(table, member) / sizeof(void *))

/* Each turns an entry of a list in a vendor's api.h into one declaration. */
#define API_CONSTANT(name, value) name = (value),
#define API_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);
#define API_NAME(result, name, ...) #name,

#endif
