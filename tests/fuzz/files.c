// What programs write: tensors, results, journals and tuner files.
#include "core/files.h"
#include "benchmark/runner/gate.h"
#include "benchmark/runner/saved_runs.h"
#include "benchmark/runner/sweeps.h"
#include "core/base.h"
#include "results/formats.h"
#include "results/journal.h"
#include "runner/cases/tunings.h"
#include "runner/files/tensor_file.h"
#include "tests/fuzz/targets.h"
#include "tools/assay/commands.h"

#include <stdlib.h>

void fuzz_tensors(const char *bytes, size_t size) {
    TensorFile file = tensor_file_read(save_as(*bytes == 'P' ? "t.pgm" : "t.csv", bytes, size));
    if (file.kind == FILE_TABLE)
        free(table_select(file.table, size % 2 ? "x y" : NULL, 0).data);
    tensor_file_free(&file);
}

// These do with a file what compare, report and merge do, and what a run does as it ends.
void fuzz_results(const char *bytes, size_t size) {
    const char *path = save_as("r.json", bytes, size);
    Run newer = run_read(path);
    Run older = run_read(path);
    saved_runs_pair(&newer, &older);
    gate_judge(&newer, &older, 5);
    sweeps_mark(&newer);
    FormatWriter *const writers[] = {write_json, write_junit, write_csv, write_html};
    for (int i = 0; i < ASSAY_COUNT(writers); i++)
        writers[i](stdout, &newer);
    if (newer.machine)
        write_gbench(stdout, &newer);
    run_free(&newer);
    run_free(&older);
    command_merge(3,
                  (char *[]){(char[]){"merge"}, (char[]){"r.json"}, (char[]){"-o/dev/null"}, NULL});
}

void fuzz_journals(const char *bytes, size_t size) {
    static char *header;
    settings.json_file = "r.json";
    if (!header) {
        journal_open();
        journal_add((const Result *[]){&(Result){(char[]){"case"}}}, 1);
        header = read_first_line(journal_path());
        settings.resume = true;
    }
    // No fuzzer would guess the first line, so half of the inputs get it.
    char *text = text_format("%s%s%s", size % 2 ? header : "", size % 2 ? "\n" : "", bytes);
    save_as("r.json.journal", text, strlen(text));
    free(text);
    journal_open();
}

void fuzz_tuners(const char *bytes, size_t size) {
    settings.tuner_file = save_as("t.json", bytes, size);
    tunings_open();
}
