// The file formats of results. Each is written from the JSON document.
#ifndef ASSAY_RESULTS_FORMATS_H
#define ASSAY_RESULTS_FORMATS_H

#include <jansson.h>
#include <stdio.h>

typedef void FormatWriter(FILE *file, const json_t *document);

FormatWriter write_json, write_junit, write_csv, write_gbench;

// The page holds one document, or an array of them to be shown side by side.
FormatWriter write_html;

#endif
