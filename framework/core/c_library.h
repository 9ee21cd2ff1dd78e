// The C library that this program is built on.
#ifndef ASSAY_CORE_C_LIBRARY_H
#define ASSAY_CORE_C_LIBRARY_H

#include <features.h>

// musl has no macro of its own.
#if defined(__GLIBC__)
#define C_LIBRARY "glibc"
#elif defined(__BIONIC__)
#define C_LIBRARY "bionic"
#else
#define C_LIBRARY "musl"
#endif

#endif
