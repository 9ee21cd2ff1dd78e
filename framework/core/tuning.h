// A search space lists each parameter's values, as in "Group=64,128 Across=16,32". A tuning is one
// point of it, as in "Group=128 Across=16".
#ifndef ASSAY_CORE_TUNING_H
#define ASSAY_CORE_TUNING_H

#include "core/base.h"

// The number of points.
double space_size(const char *space);

// A point drawn evenly, to be freed.
char *space_draw(const char *space, AssayRandom *random);

// Whether each of the tuning's names is in the space, with that value.
bool space_holds(const char *space, const char *tuning);

// Returns false if the tuning, which may be NULL, does not name it.
bool tuning_value(const char *tuning, const char *name, char value[WORD_SIZE]);

// How many of the first's parameters the second does not share.
int tuning_distance(const char *a, const char *b);

#endif
