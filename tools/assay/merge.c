// assay merge
#include "core/base.h"
#include "results/formats.h"
#include "runner/cases/case.h"
#include "runner/files/json.h"
#include "runner/files/json_file.h"
#include "runner/files/output_file.h"
#include "tools/assay/commands.h"

#include <stdlib.h>

static const char USAGE[] = "Usage: assay merge SHARD.json... -o all.json\n"
                            "Joins the results of all the shards of one run.";

typedef struct {
    const char *path;
    json_t *results;
    long index, count;
} Shard;

static Shard read_shard(const char *path) {
    Shard shard = {path, results_read(path)};
    char *slash;
    shard.index = strtol(json_text_at(shard.results, "shard"), &slash, 10);
    shard.count = *slash == '/' ? strtol(slash + 1, NULL, 10) : 0;
    if (shard.index < 1 || shard.index > shard.count)
        die("%s is not from a run with --shard", path);
    if (json_object_get(shard.results, "partial"))
        die("%s is partial; finish that shard with --resume", path);
    return shard;
}

static int by_index(const void *a, const void *b) {
    return (((const Shard *)a)->index > ((const Shard *)b)->index) -
           (((const Shard *)a)->index < ((const Shard *)b)->index);
}

static void check_alike(const Shard *first, const Shard *other) {
    static const char *const KEYS[] = {"Version", "Seed", "Iterations", "Threads", "Dataset mode"};
    for (int i = 0; i < ASSAY_COUNT(KEYS); i++) {
        const char *ours = json_text_at(first->results, KEYS[i]);
        const char *theirs = json_text_at(other->results, KEYS[i]);
        if (!text_equal(ours, theirs))
            die("%s and %s differ in %s: %s and %s", first->path, other->path, KEYS[i], ours,
                theirs);
    }
    if (first->count != other->count)
        die("%s is one of %ld shards, and %s one of %ld", first->path, first->count, other->path,
            other->count);
    if (!text_equal(json_text_at(first->results, "selection"),
                    json_text_at(other->results, "selection")))
        die("%s and %s were cut from different cases or kernels; each shard needs the same flags, "
            "files and workers",
            first->path, other->path);
}

static void check_complete(const Shard *shards, int count) {
    enum { MOST_NAMED = 20 };
    char *missing = NULL;
    int named = 0;
    for (int i = 1; i < count; i++) {
        check_alike(&shards[0], &shards[i]);
        if (shards[i].index == shards[i - 1].index)
            die("shard %ld is there twice: in %s and %s", shards[i].index, shards[i - 1].path,
                shards[i].path);
    }
    for (long index = 1, next = 0; index <= shards->count && named < MOST_NAMED; index++) {
        if (next < count && shards[next].index == index) {
            next++;
        } else {
            text_append(&missing, ", ", "%ld", index);
            named++;
        }
    }
    if (missing)
        die("%ld of the %ld shards are missing: %s", shards->count - count, shards->count, missing);
}

// Returns the machine's place in the list. A shard opens only the devices that it uses.
static size_t note_machine(json_t *machines, json_t *machine) {
    size_t place = 0;
    for (; place < json_array_size(machines); place++) {
        json_t *known = json_array_get(machines, place);
        bool is_same = true;
        char key[WORD_SIZE];
        for (const char *keys = "host cpu compiler optimization sanitizer"; next_word(&keys, key);)
            is_same &= text_equal(json_text_at(known, key), json_text_at(machine, key));
        const char *backend;
        json_t *device;
        json_object_foreach(json_object_get(machine, "devices"), backend, device) {
            const json_t *used = json_object_get(json_object_get(known, "devices"), backend);
            is_same &= !used || json_equal(used, device);
        }
        if (!is_same)
            continue;
        for (const char *keys = "devices limits"; next_word(&keys, key);)
            json_object_update_missing(json_object_get(known, key), json_object_get(machine, key));
        return place;
    }
    json_array_append_new(machines, machine ? json_incref(machine) : json_object());
    return place;
}

static void add_items(json_t *merged, const json_t *shard, const char *key) {
    json_t *items = json_object_get(shard, key);
    if (json_array_size(items) > 0 && !json_object_get(merged, key))
        json_object_set_new(merged, key, json_array());
    json_array_extend(json_object_get(merged, key), items);
}

static void drop_repeated_lines(json_t *merged, const char *key) {
    json_t *seen = json_object();
    json_t *lines = json_incref(json_object_get(merged, key));
    json_object_del(merged, key);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const char *line = json_text_in(lines, i);
        if (!json_object_get(seen, line))
            json_add_lines(merged, key, line);
        json_object_set_new(seen, line, json_true());
    }
    json_decref(lines);
    json_decref(seen);
}

static void add_shard(json_t *merged, json_t *machines, const Shard *shard) {
    const size_t machine = note_machine(machines, json_object_get(shard->results, "machine"));
    json_t *tests = json_object_get(merged, "tests");
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(shard->results, "tests"), name, result) {
        // Only a check on a whole suite has no parameters, and each shard gives one for its part.
        const json_t *known = json_object_get(tests, name);
        if (known && json_object_get(result, "params"))
            die("%s holds %s, and so does another shard", shard->path, name);
        json_object_set_new(result, "machine", json_integer((json_int_t)machine));
        if (!status_is_bad(result_status(known)))
            json_object_set(tests, name, result);
    }
    char key[WORD_SIZE];
    for (const char *keys = "errors notes flags departed sweeps"; next_word(&keys, key);)
        add_items(merged, shard->results, key);
    json_object_set_new(
        merged, "seconds",
        json_real(json_number_at(merged, "seconds") + json_number_at(shard->results, "seconds")));
}

// With several machines, each time says whose it is, and the run as a whole has no machine.
static void name_machines(json_t *merged, json_t *machines) {
    const bool are_several = json_array_size(machines) > 1;
    json_object_set(merged, are_several ? "machines" : "machine",
                    are_several ? machines : json_array_get(machines, 0));
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(merged, "tests"), name, result) {
        const json_t *machine = json_array_get(machines, (size_t)json_number_at(result, "machine"));
        char *flag = text_format("one of several machines: timed on %s (%s)",
                                 json_text_at(machine, "host"), json_text_at(machine, "cpu"));
        if (!are_several)
            json_object_del(result, "machine");
        else if (json_object_get(result, "time_ns"))
            json_add_lines(result, "flags", flag);
        free(flag);
    }
    if (are_several)
        json_add_lines(merged, "flags",
                       "the shards ran on several machines, so compare times only within a case");
}

static json_t *merge(const Shard *shards, int count) {
    json_t *merged = json_copy(shards->results);
    char key[WORD_SIZE];
    for (const char *keys =
             "shard selection machine seconds tests errors notes flags departed sweeps";
         next_word(&keys, key);)
        json_object_del(merged, key);
    json_object_set_new(merged, "tests", json_object());
    json_t *machines = json_array();
    for (int i = 0; i < count; i++)
        add_shard(merged, machines, &shards[i]);
    // The notes hold plots, whose lines may rightly repeat.
    for (const char *keys = "errors flags departed"; next_word(&keys, key);)
        drop_repeated_lines(merged, key);
    name_machines(merged, machines);
    json_decref(machines);
    return merged;
}

static long count_failures(json_t *merged) {
    long count = (long)json_array_size(json_object_get(merged, "errors"));
    const char *name;
    json_t *result;
    json_object_foreach(json_object_get(merged, "tests"), name, result) {
        count += status_is_bad(result_status(result));
    }
    return count;
}

int command_merge(int argc, char **argv) {
    const char *path = NULL;
    const Option options[] = {
        {"output", "FILE", "the results file to write", .text = &path, .letter = 'o'}, {0}};
    const TextList files = options_parse(argc, argv, USAGE, (const Option *const[]){options, NULL});
    if (files.count == 0 || !path)
        die("%s is needed\n%s", files.count ? "-o" : "a results file", USAGE);
    Shard *shards = allocate((size_t)files.count, sizeof *shards);
    for (int i = 0; i < files.count; i++) {
        if (same_file(files.items[i], path))
            die("the merged results would replace %s", path);
        shards[i] = read_shard(files.items[i]);
    }
    qsort(shards, (size_t)files.count, sizeof *shards, by_index);
    check_complete(shards, files.count);
    json_t *merged = merge(shards, files.count);
    OutputFile output = output_open(path);
    write_json(output.file, merged);
    output_commit(&output);
    const long failures = count_failures(merged);
    warn_user("%zu results, with %ld failures", json_object_size(json_object_get(merged, "tests")),
              failures);
    json_decref(merged);
    for (int i = 0; i < files.count; i++)
        json_decref(shards[i].results);
    free(shards);
    return failures > 0 ? EXIT_CASE_FAILED : EXIT_SUCCESS;
}
