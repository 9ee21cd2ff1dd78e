// assay compare
#include "benchmark/runner/gate.h"
#include "core/backend.h"
#include "core/base.h"
#include "results/pretty.h"
#include "runner/cli/options.h"
#include "runner/files/json.h"
#include "runner/files/json_file.h"
#include "tools/assay/commands.h"

static const char USAGE[] =
    "Usage: assay compare OLD.json NEW.json [FLAGS]\nCompares two saved runs, case by case.";

static void note_difference(json_t *newer, const char *what, const json_t *before,
                            const json_t *after) {
    if (!before || !after || json_equal(before, after))
        return;
    json_t *line = json_sprintf("the runs differ in %s: %s, then %s", what,
                                json_string_value(before), json_string_value(after));
    json_add_lines(newer, "notes", json_string_value(line));
    json_decref(line);
}

static void note_differences(json_t *newer, const json_t *older) {
    const json_t *machines[] = {json_object_get(older, "machine"),
                                json_object_get(newer, "machine")};
    note_difference(newer, "threads", json_object_get(older, "Threads"),
                    json_object_get(newer, "Threads"));
    char key[WORD_SIZE];
    for (const char *keys = "cpu compiler optimization sanitizer"; next_word(&keys, key);)
        note_difference(newer, key, json_object_get(machines[0], key),
                        json_object_get(machines[1], key));
    const json_t *devices[] = {json_object_get(machines[0], "devices"),
                               json_object_get(machines[1], "devices")};
    for (const Backend *backend = BACKENDS; backend < BACKENDS_END; backend++)
        note_difference(newer, backend->name,
                        json_object_get(json_object_get(devices[0], backend->name), "name"),
                        json_object_get(json_object_get(devices[1], backend->name), "name"));
}

// A network's whole pass is compared as one more case.
static json_t *read_with_network(const char *path) {
    json_t *results = results_read(path);
    json_t *network = json_object_get(results, "network");
    if (json_object_get(network, "time_ns") || json_object_get(network, "instructions")) {
        json_object_set_new(network, "status", json_string("passed"));
        json_object_set(json_object_get(results, "tests"), "the whole pass", network);
    }
    return results;
}

int command_compare(int argc, char **argv) {
    double percent = NO_THRESHOLD;
    const Option options[] = {{"fail-slower", "PERCENT",
                               "fail if a case is surely this much slower, or no longer passes",
                               .real = &percent, .max = 1e6},
                              {0}};
    const TextList files = options_parse(argc, argv, USAGE, (const Option *const[]){options, NULL});
    if (files.count != 2)
        die("two results files are needed\n%s", USAGE);
    json_t *older = read_with_network(files.items[0]);
    json_t *newer = read_with_network(files.items[1]);
    gate_pair_files(newer, older);
    note_differences(newer, older);
    const int status = gate_judge(newer, percent);
    const Pretty plain = {stdout};
    pretty_lines(&plain, json_object_get(newer, "errors"));
    pretty_lines(&plain, json_object_get(newer, "notes"));
    puts("This is the weaker test: the machine may have changed between the two runs. "
         "assay-benchmark --baseline-worker times both builds in alternation.");
    json_decref(newer);
    json_decref(older);
    return status;
}
