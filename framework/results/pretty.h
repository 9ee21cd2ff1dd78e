// The log for people to read.
#ifndef ASSAY_RESULTS_PRETTY_H
#define ASSAY_RESULTS_PRETTY_H

#include "core/protocol.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    bool color;
    bool is_benchmark;
    json_t *counts;   // by operator, backend and status
    json_t *flags;    // those that have been shown in short, and are explained at the end
    json_t *repeated; // how often each thing was left out, having been said before
} Pretty;

void pretty_header(Pretty *pretty, const json_t *document);

// One case, with a result for each kernel. `before_printing` is called if there is anything to say.
void pretty_block(Pretty *pretty, const char *title, const json_t *results,
                  void (*before_printing)(void));

void pretty_footer(Pretty *pretty, const json_t *document, const long counts[STATUS_COUNT]);

void pretty_lines(const Pretty *pretty, const json_t *lines);

// Three significant digits and a unit, such as "12.3 us".
enum { QUANTITY_SIZE = 32 };
void format_time(double nanoseconds, char text[QUANTITY_SIZE]);

#endif
