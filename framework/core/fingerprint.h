// Hashes that tell one version of a file or of compiled code from another. They guard against
// mistakes, not against forgery.
#ifndef ASSAY_CORE_FINGERPRINT_H
#define ASSAY_CORE_FINGERPRINT_H

#include <stdbool.h>
#include <stdint.h>

// As results spell it. To be freed.
char *fingerprint_text(uint64_t fingerprint);

// Order matters.
uint64_t fingerprint_join(uint64_t first, uint64_t second);

// Of all its bytes; 0 if it cannot be read.
uint64_t fingerprint_file(const char *path);

// Of what an ELF file loads into memory, so that stripping it or building it elsewhere changes
// nothing.
uint64_t fingerprint_code(const char *path);

// What an ELF file says of the compilers that made it, and of the first one's flags if it has debug
// information. Both are to be freed, and may be NULL.
void code_read_origin(const char *path, char **compiler, char **flags);

// Whether the operating system or its packages own the file, so that machines may differ in it.
bool is_system_file(const char *path);

#endif
