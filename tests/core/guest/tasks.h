/* The threads of the process. */
#ifndef TASKS_H
#define TASKS_H

#include <dirent.h>
#include <stdlib.h>

/* Their number, and the sum of their ids, which changes when one is replaced. */
struct tasks {
    long count, ids;
};

static inline struct tasks list_tasks(void)
{
    struct tasks tasks = {0, 0};
    DIR *folder = opendir("/proc/self/task");
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        tasks.count += entry->d_name[0] != '.';
        tasks.ids += strtol(entry->d_name, NULL, 10);
    }
    if (folder)
        closedir(folder);
    return tasks;
}

#endif
