#include "results/journal.h"

#include "config.h"
#include "core/base.h"
#include "results/record_reader.h"
#include "results/record_writer.h"
#include "results/store.h"
#include "runner/files/json.h"
#include "runner/files/output_file.h"
#include "runner/files/sources.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

// The first line says which run it is, and each later one holds a case's results.
static char *path;
static FILE *file;
static ResultStore *recalled;
static atomic_int outdated; // results that were there, but rest on something that has changed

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
    const Machine *facts = hosts.all[0].facts;
    json_t *run = json_pack("{s:s, s:s, s:o, s:s, s:s}", "version", ASSAY_VERSION, "program",
                            program_invocation_short_name, "flags", json_text(flags), "host",
                            or_empty(facts->host), "cpu", or_empty(facts->cpu));
    free(flags);
    return run;
}

static void end_line(void) {
    if (fputc('\n', file) == EOF || fflush(file) != 0 || ferror(file))
        die("cannot write %s: %s", path, strerror(errno));
}

static void check_header(json_t *header) {
    json_t *run = describe_run();
    const char *key;
    json_t *value;
    json_object_foreach (run, key, value) {
        if (!json_equal(value, json_object_get(header, key)))
            die("--resume: %s is of another run, with the %s '%s'", path, key,
                json_text_at(header, key) + (*json_text_at(header, key) == ' '));
    }
    json_decref(run);
    settings.seed = strtoull(json_text_at(header, "seed"), NULL, 10);
}

// Returns what is wrong with the line, to be freed; or NULL.
static char *recall_results(json_t *line) {
    const char *name;
    json_t *value;
    json_object_foreach (line, name, value) {
        Result result = {text_copy(name)};
        char *fault = record_from_json(&RESULT_SCHEMA, &result, name, value);
        if (!fault && !(result.backend && result.op && result.variant))
            fault = text_format("\"%s\" does not name its kernel", name);
        if (!fault)
            store_put(recalled, &result);
        record_clear(&RESULT_SCHEMA, &result);
        if (fault)
            return fault;
    }
    return NULL;
}

// Returns the length of its whole lines. A kill may have cut the last one short.
static off_t read_lines(FILE *earlier) {
    char *text = NULL;
    size_t capacity = 0;
    off_t whole = 0;
    for (ssize_t length;
         (length = getline(&text, &capacity, earlier)) > 0 && text[length - 1] == '\n';
         whole += length) {
        json_error_t error;
        json_t *line = json_loadb(text, (size_t)length, 0, &error);
        const char *fault = !line                   ? error.text
                            : !json_is_object(line) ? "a line is not an object"
                                                    : NULL;
        if (!fault && whole == 0)
            check_header(line);
        else if (!fault)
            fault = recall_results(line);
        if (fault)
            die("--resume: %s is damaged after %jd bytes (%s); cut it there, or delete it", path,
                (intmax_t)whole, fault);
        json_decref(line);
    }
    if (!feof(earlier))
        die("--resume: %s: %s", path, strerror(errno));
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
    sources_refuse_output(path, true);
    recalled = store_create();
    FILE *earlier = settings.resume ? fopen(path, "re") : NULL;
    const off_t kept = earlier ? read_lines(earlier) : 0;
    if (earlier && (fclose(earlier) != 0 || truncate(path, kept) != 0))
        die("cannot write %s: %s", path, strerror(errno));
    if (earlier)
        warn_user("%d results are kept from before", store_count(recalled));
}

bool journal_recall(Case *test) {
    if (store_count(recalled) == 0)
        return false;
    bool has_all = true;
    char *basis = case_basis(test);
    for (Row *row = test->rows; row < test->rows + test->row_count; row++) {
        char *name = row_result_name(test, row);
        row->result = store_find(recalled, name);
        const bool is_current = row->result && text_equal(row->result->basis, basis);
        outdated += row->result && !is_current;
        has_all &= is_current;
        free(name);
    }
    free(basis);
    for (Row *row = test->rows; row < test->rows + test->row_count && !has_all; row++) {
        result_free(row->result);
        row->result = NULL;
    }
    return has_all;
}

static void set_earlier_aside(void) {
    char *aside = text_format("%s~", path);
    sources_refuse_output(aside, false);
    if (rename(path, aside) == 0)
        warn_user("this run starts afresh, with no --resume; an unfinished one's journal is now %s",
                  aside);
    free(aside);
}

// The file is begun only now, so that a run which is refused leaves none.
void journal_add(const Result *const *results, int count) {
    if (count == 0)
        return;
    if (!file && !settings.resume)
        set_earlier_aside();
    if (!file && !(file = fopen(path, "ae")))
        die("cannot write %s: %s", path, strerror(errno));
    if (ftello(file) == 0) {
        json_t *header = describe_run();
        json_object_set_new(header, "seed", json_sprintf("%" PRIu64, settings.seed));
        json_write(&(JsonWriter){file, STYLE_JOURNAL}, NULL, header);
        end_line();
    }
    JsonWriter writer = {file, STYLE_JOURNAL};
    json_write_open(&writer, NULL, '{');
    for (int i = 0; i < count; i++)
        record_write(&writer, results[i]->name, &RESULT_SCHEMA, results[i]);
    json_write_close(&writer, '}');
    end_line();
}

const char *journal_path(void) {
    return path;
}

void journal_remove(void) {
    if (outdated > 0)
        warn_user("%d of the journal's results were taken again, as their code or data had changed",
                  (int)outdated);
    if (file)
        fclose(file);
    if (path && (file || settings.resume))
        unlink(path);
}
