// Finds the folders that a source's #include lines need.
#ifndef ASSAY_TOOLS_DRAFT_INCLUDES_H
#define ASSAY_TOOLS_DRAFT_INCLUDES_H

#include "results/values.h"

// Looks above the source, as a project's own build would, and adds to `folders`.
void includes_find(const char *source, Texts *folders);

// The source's text, with that of the files that it includes in their places. It lasts.
const char *includes_expand(const char *source, Texts folders);

// The folder of a file, as "." for a bare name. It lasts.
const char *folder_of(const char *path);

// How a manifest in that folder names the file. It lasts.
const char *path_from(const char *folder, const char *path);

#endif
