// The file formats of results. Each is written one result at a time.
#ifndef ASSAY_RESULTS_FORMATS_H
#define ASSAY_RESULTS_FORMATS_H

#include "results/run.h"

#include <stdio.h>

typedef void FormatWriter(FILE *file, const Run *run);

FormatWriter write_json, write_junit, write_csv, write_gbench, write_html;

// A page that shows several runs side by side.
void write_html_of_runs(FILE *file, const Run *runs, int count);

#endif
