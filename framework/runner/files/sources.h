// The user's files that a run reads. No output may replace one, whichever is named first.
#ifndef ASSAY_RUNNER_FILES_SOURCES_H
#define ASSAY_RUNNER_FILES_SOURCES_H

#include "results/machine.h"

// Ends the program if the file is an output. Any thread may call these.
void source_note(const char *path);

// The same, and results will record the file's fingerprint.
void source_note_data(const char *path);

// read_file(), and that too. The file may be a pipe.
char *source_read(const char *path, size_t limit, size_t *size);

// As the file was when this run first read it, or 0.
uint64_t source_fingerprint(const char *path);

// In the order that they were read. To be freed with the run that takes them.
FileFingerprints sources_fingerprinted(void);

// Ends the program if the file is read. With `is_reserved`, so will reading it from now on.
void sources_refuse_output(const char *path, bool is_reserved);

#endif
