/* The files whose text goes into generated source. The build embeds them (cmake/embed.cmake), so
 * nothing has to be found on disk. */
#ifndef PLAIT_CODEGEN_EMBEDDED_H
#define PLAIT_CODEGEN_EMBEDDED_H

#include "base/text.h"

/* They end with one that has no path. */
extern const struct pl_embedded_file {
    const char *path, *text;
} pl_embedded_files[];

/* The text of a file, by its path under src/ or include/. */
const char *pl_embedded(const char *path);

/* Appends a header, with those of Plait's that it includes in their places. */
void pl_put_header(struct pl_text *text, const char *path);

/* The target's processor, and a hash of the sources of the generators and of those files. The disk
 * cache goes by it. */
extern const char pl_generator_hash[];

#endif
