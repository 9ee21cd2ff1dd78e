#include "runner/manifest/nasm_inputs.h"

#include "core/files.h"
#include "core/fingerprint.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wordexp.h>

#define QUOTES "\"'`"
#define BLANKS " \t\r"

// These ask about the environment, or about files that they do not read.
static const char QUERIES[] =
    "%! %env %isenv %isnenv %ifenv %ifnenv %elifenv %elifnenv %isfile "
    "%isnfile %iffile %ifnfile %eliffile %elifnfile %pathsearch %realpath";

typedef struct {
    const Compilation *work;
    Texts folders; // of the include path
    Texts sources; // the files that are read as assembly, and not as data
    NasmInputs inputs;
} Search;

static bool holds(Texts texts, const char *text) {
    for (int i = 0; i < texts.count; i++)
        if (text_equal(texts.items[i], text))
            return true;
    return false;
}

bool nasm_inputs_have(const NasmInputs *inputs, const char *path) {
    return holds(inputs->paths, path);
}

static void add_once(Texts *texts, const char *text) {
    if (!holds(*texts, text))
        LIST_ADD(*texts, text_copy(text));
}

// NASM tries the name as it is, and then in each folder. One that is nowhere may be in a branch
// that is not taken.
static void add_file(Search *search, const char *name, bool is_source) {
    char *path = toolchain_full_path(search->work, name);
    for (int i = 0; i < search->folders.count && !path; i++) {
        char *joined = text_format("%s/%s", search->folders.items[i], name);
        path = toolchain_full_path(search->work, joined);
        free(joined);
    }
    NasmInputs *inputs = &search->inputs;
    inputs->fingerprint = hash_text(inputs->fingerprint, or_empty(path));
    struct stat status;
    if (path && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        add_once(&inputs->paths, path);
        if (is_source)
            add_once(&search->sources, path);
    } else if (path) {
        inputs->is_complete = false;
    }
    free(path);
}

// Only a name in quotes can be followed, and only one without escapes.
static void read_operand(Search *search, const char *operand, bool is_source) {
    operand += strspn(operand, BLANKS);
    const char *end = *operand && strchr(QUOTES, *operand) ? strchr(operand + 1, *operand) : NULL;
    if (!end || !strchr(";,", end[1 + strspn(end + 1, BLANKS)]) ||
        memchr(operand, '\\', (size_t)(end - operand))) {
        search->inputs.is_complete = false;
        return;
    }
    char *name = text_format("%.*s", (int)(end - operand - 1), operand + 1);
    add_file(search, name, is_source);
    free(name);
}

static const char *after_token(const char *at) {
    if (strchr(QUOTES, *at)) {
        const char *end = strchr(at + 1, *at);
        return end ? end + 1 : at + 1;
    }
    if (strncmp(at, "%!", 2) == 0)
        return at + 2;
    const char *end = at + 1;
    while ((*at == '%' || is_name_character(*at)) && is_name_character(*end))
        end++;
    return end;
}

static void read_line(Search *search, const char *line) {
    for (const char *at = line, *end; *at && *at != ';'; at = end) {
        end = after_token(at);
        if (!strchr("%iI", *at))
            continue;
        char word[WORD_SIZE];
        snprintf(word, sizeof word, "%.*s", (int)(end - at), at);
        if (find_word("%include %require incbin", word) >= 0)
            read_operand(search, end, *word == '%');
        else if (find_word(QUERIES, word) >= 0)
            search->inputs.is_complete = false;
    }
}

static void read_source(Search *search, const char *path) {
    size_t size = 0;
    char *text = read_file(path, MAX_COMPILED_BYTES, &size);
    search->inputs.is_complete &= text && strlen(text) == size;
    for (char *rest = text, *line; (line = strsep(&rest, "\r\n"));)
        read_line(search, line);
    free(text);
}

// What follows a flag such as -I in either letter case, in its word or in the next; or NULL.
static const char *flag_value(char *const *word, const char *flag) {
    const size_t length = strlen(flag);
    if (strncasecmp(*word, flag, length) != 0)
        return NULL;
    return (*word)[length] ? *word + length + ((*word)[length] == '=') : word[1];
}

static void read_command(Search *search, const char *command) {
    wordexp_t words;
    if (wordexp(command, &words, WRDE_NOCMD) != 0) {
        search->inputs.is_complete = false;
        return;
    }
    for (char **word = words.we_wordv; *word; word++)
        if (flag_value(word, "-I"))
            LIST_ADD(search->folders, text_copy(flag_value(word, "-I")));
    for (char **word = words.we_wordv; *word; word++) {
        const char *name = flag_value(word, strncmp(*word, "--", 2) == 0 ? "--include" : "-P");
        if (name)
            add_file(search, name, true);
        // A file of more flags is not followed.
        search->inputs.is_complete &= **word != '@' && strncmp(*word, "-@", 2) != 0;
        search->inputs.fingerprint = hash_text(search->inputs.fingerprint, *word);
        // The word after -D or --before is assembly.
        read_line(search, *word);
    }
    wordfree(&words);
}

NasmInputs nasm_inputs_find(const Compilation *work, const char *command, const char *source) {
    Search search = {work, .inputs.is_complete = !*or_empty(getenv("NASMENV"))};
    read_command(&search, command);
    add_file(&search, source, true);
    for (int i = 0; i < search.sources.count; i++)
        read_source(&search, search.sources.items[i]);
    NasmInputs inputs = search.inputs;
    for (int i = 0; i < inputs.paths.count; i++)
        inputs.fingerprint =
            fingerprint_join(inputs.fingerprint, fingerprint_file(inputs.paths.items[i]));
    texts_free(&search.folders);
    texts_free(&search.sources);
    return inputs;
}
