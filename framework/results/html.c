// The report page. Its source is in page/, and it draws itself from the runs that are put into it.
#include "results/formats.h"

#include "results/record_writer.h"

#include <string.h>

static const char RESULTS_MARKER[] = "@RESULTS@";

// One pair of name and text, from tools/meson/embed.
extern const char *const REPORT_PAGE[][2];

void write_html_of_runs(FILE *file, const Run *runs, int count) {
    const char *page = REPORT_PAGE[0][1];
    const char *marker = strstr(page, RESULTS_MARKER);
    fwrite(page, 1, (size_t)(marker - page), file);
    JsonWriter writer = {file, STYLE_PAGE};
    json_write_open(&writer, NULL, '[');
    for (int i = 0; i < count; i++)
        record_write(&writer, NULL, &RUN_SCHEMA, &runs[i]);
    json_write_close(&writer, ']');
    fputs(marker + strlen(RESULTS_MARKER), file);
}

void write_html(FILE *file, const Run *run) {
    write_html_of_runs(file, run, 1);
}
