// Files that are replaced whole or not at all. Every fault ends the program.
#ifndef ASSAY_RUNNER_OUTPUT_FILE_H
#define ASSAY_RUNNER_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    char *path;
    char *draft; // NULL for a pipe or a device, which is written directly
} OutputFile;

// Finds out, before a long run, whether the file could be written.
void output_check(const char *path);

OutputFile output_open(const char *path);
void output_commit(OutputFile *output);

bool same_file(const char *a, const char *b);

// Makes a folder and its parents.
void make_folders(const char *path);

// A file in the user's cache folder, which this makes. To be freed.
char *cache_path(const char *name);

#endif
