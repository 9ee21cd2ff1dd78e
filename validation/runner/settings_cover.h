// A few cases that between them give a kernel each choice, and each other setting off its default.
#ifndef ASSAY_VALIDATION_SETTINGS_COVER_H
#define ASSAY_VALIDATION_SETTINGS_COVER_H

#include "runner/cases/case.h"

typedef struct {
    Case *items;
    int count;
} Cases;

// Adds to the kernel's cases one for each such value that they lack, where it takes any.
void cover_missing_settings(Cases *cases, const Entry *kernel);

// Picks from them. The first is the one with the most defaults. The items are to be freed.
Cases choose_covering(const Cases *cases);

// Says what the kernel's `supports` kept out of the cases, to be freed; or NULL.
char *describe_untried(const Cases *cases, const Entry *kernel);

#endif
