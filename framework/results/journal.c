#include "results/journal.h"

#include "config.h"
#include "core/base.h"
#include "runner/files/json.h"
#include "runner/files/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

// The first line says which run it is, and each later one holds a case's results.
static char *path;
static FILE *file;
static json_t *recalled;

static const char *first_results_file(void) {
    const char *const paths[] = {
        settings.json_file, settings.log_format == FORMAT_JSON ? settings.log_file : NULL,
        settings.csv_file,  settings.junit_file,
        settings.html_file, settings.gbench_file};
    for (int i = 0; i < ASSAY_COUNT(paths); i++)
        if (paths[i] && !is_stream(paths[i]))
            return paths[i];
    return NULL;
}

// What must be the same for two runs' results to belong together.
static json_t *describe_run(void) {
    char *flags = text_copy(strchrnul(settings.command_line, ' '));
    for (char *at; (at = strstr(flags, " --resume"));)
        memmove(at, at + strlen(" --resume"), strlen(at + strlen(" --resume")) + 1);
    const json_t *facts = hosts.all[0].facts;
    json_t *run = json_pack("{s:s, s:s, s:o, s:s, s:s}", "version", ASSAY_VERSION, "program",
                            program_invocation_short_name, "flags", json_text(flags), "host",
                            json_text_at(facts, "host"), "cpu", json_text_at(facts, "cpu"));
    free(flags);
    return run;
}

static void write_line(const json_t *line) {
    if (json_dumpf(line, file, JSON_COMPACT) != 0 || fputc('\n', file) == EOF || fflush(file) != 0)
        die("cannot write %s: %s", path, strerror(errno));
}

static void check_header(json_t *header) {
    json_t *run = describe_run();
    const char *key;
    json_t *value;
    json_object_foreach(run, key, value) {
        if (!json_equal(value, json_object_get(header, key)))
            die("--resume: %s is of another run, with the %s '%s'", path, key,
                json_text_at(header, key) + (*json_text_at(header, key) == ' '));
    }
    json_decref(run);
    settings.seed = strtoull(json_text_at(header, "seed"), NULL, 10);
}

// Returns the length of its whole lines. A kill may have cut the last one short.
static off_t read_lines(FILE *earlier) {
    char *text = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    for (ssize_t length;
         (length = getline(&text, &capacity, earlier)) > 0 && text[length - 1] == '\n';
         whole += length) {
        json_t *line = json_loadb(text, (size_t)length, 0, NULL);
        if (!json_is_object(line))
            die("--resume: %s is damaged after %jd bytes; cut it there, or delete it", path,
                (intmax_t)whole);
        if (whole == 0)
            check_header(line);
        else
            json_object_update(recalled, line);
        json_decref(line);
    }
    free(text);
    return whole;
}

void journal_open(void) {
    const char *results = first_results_file();
    if (!results && settings.resume)
        die("--resume needs the results file that the run was to write, as with --json-file");
    if (!results)
        return;
    path = text_format("%s.journal", results);
    recalled = json_object();
    FILE *earlier = settings.resume ? fopen(path, "re") : NULL;
    const off_t kept = earlier ? read_lines(earlier) : 0;
    if (earlier && (fclose(earlier) != 0 || truncate(path, kept) != 0))
        die("cannot write %s: %s", path, strerror(errno));
    if (earlier)
        warn_user("%zu results are kept from before", json_object_size(recalled));
}

bool journal_recall(Case *test) {
    const int count = json_object_size(recalled) > 0 ? test->row_count : 0;
    // The first round only looks.
    for (int i = 0; i < 2 * count; i++) {
        Row *row = &test->rows[i % count];
        json_t *key = row_key(test, row);
        json_t *result = json_object_get(recalled, json_string_value(key));
        json_decref(key);
        if (result_status(result) == STATUS_COUNT)
            return false;
        if (i >= count)
            row->result = json_incref(result);
    }
    return count > 0;
}

static void set_earlier_aside(void) {
    char *aside = text_format("%s~", path);
    if (rename(path, aside) == 0)
        warn_user("this run starts afresh, with no --resume; an unfinished one's journal is now %s",
                  aside);
    free(aside);
}

// The file is begun only now, so that a run which is refused leaves none.
void journal_add(json_t *results) {
    if (json_object_size(results) == 0)
        return;
    if (!file && !settings.resume)
        set_earlier_aside();
    if (!file && !(file = fopen(path, "ae")))
        die("cannot write %s: %s", path, strerror(errno));
    if (ftello(file) == 0) {
        json_t *header = describe_run();
        json_object_set_new(header, "seed", json_sprintf("%" PRIu64, settings.seed));
        write_line(header);
        json_decref(header);
    }
    write_line(results);
}

const char *journal_path(void) {
    return path;
}

void journal_remove(void) {
    if (file)
        fclose(file);
    if (path && (file || settings.resume))
        unlink(path);
}
