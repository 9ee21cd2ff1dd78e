// The report page. Its source is in report/, and it draws itself from the results put into it.
#include "results/formats.h"

#include <string.h>

enum { DIGITS = 6 };
static const char RESULTS_MARKER[] = "@RESULTS@";

// One pair of name and text, from tools/meson/embed.
extern const char *const REPORT_PAGE[][2];

// The page does not show the instruments' raw measurements, which are much of a results file.
static json_t *without_measurements(json_t *document) {
    json_t *tests = json_object();
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(document, "tests"), name, result) {
        json_t *lighter = json_copy(result);
        json_object_del(lighter, "measurements");
        json_object_set_new(tests, name, lighter);
    }
    json_t *copy = json_copy(document);
    json_object_set_new(copy, "tests", tests);
    return copy;
}

// With '<' escaped, nothing in the data can end its script element.
static int put_script_text(const char *text, size_t size, void *file) {
    for (const char *bracket; (bracket = memchr(text, '<', size)); text = bracket + 1) {
        fwrite(text, 1, (size_t)(bracket - text), file);
        fputs("\\u003c", file);
        size -= (size_t)(bracket + 1 - text);
    }
    fwrite(text, 1, size, file);
    return 0;
}

void write_html(FILE *file, const json_t *document) {
    json_t *runs = json_array();
    if (json_is_object(document))
        json_array_append_new(runs, without_measurements((json_t *)document));
    for (size_t i = 0; i < json_array_size(document); i++)
        json_array_append_new(runs, without_measurements(json_array_get(document, i)));
    const char *page = REPORT_PAGE[0][1];
    const char *marker = strstr(page, RESULTS_MARKER);
    fwrite(page, 1, (size_t)(marker - page), file);
    json_dump_callback(runs, put_script_text, file, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS));
    fputs(marker + strlen(RESULTS_MARKER), file);
    json_decref(runs);
}
