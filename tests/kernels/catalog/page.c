/* The tables of docs/compat/migration.md name only built-ins, each with the right number of
 * arguments. */
#include "catalog.h"

#include <stdio.h>
#include <string.h>

/* `call` follows a backquote. Views are written with their prefix, and are no kernels. */
static void check_call(const char *call)
{
    int length = (int)strspn(call, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (call[length] != '(' || !strncmp(call, "plait_", strlen("plait_")))
        return;
    char name[64];
    snprintf(name, sizeof name, "%.*s", length, call);
    const plait_kernel *kernel = NULL;
    if (!CHECK_OK(plait_find_kernel(name, &kernel)))
        return;
    int given = 1, wanted = plait_kernel_parameter_count(kernel), depth = 0;
    for (const char *c = call + length; *c && *c != '`'; c++) {
        depth += (*c == '(' || *c == '{') - (*c == ')' || *c == '}');
        given += *c == ',' && depth == 1;
    }
    CHECKF(given == wanted, "%s has %d arguments, not %d: %s", name, wanted, given, call);
}

void check_page(const char *path)
{
    FILE *page = fopen(path, "r");
    if (!page)
        give_up("the page cannot be read");
    char line[1024];
    while (fgets(line, sizeof line, page)) {
        if (*line != '|')
            continue;
        *strrchr(line, '|') = '\0';
        bool in_code = false;
        for (const char *c = strrchr(line, '|'); c && *c; c++)
            if (*c == '`' && (in_code = !in_code))
                check_call(c + 1);
    }
    check_edges(page);
    fclose(page);
}
