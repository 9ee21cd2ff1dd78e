#include "tools/assay/draft/draft.h"

#include "core/files.h"
#include "runner/cli/settings.h"
#include "runner/cli/startup.h"
#include "runner/files/yaml_tree.h"
#include "tools/assay/draft/includes.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// The name of an operator that Assay lacks, as RowDot for row_dot.
static const char *name_after(const char *entry) {
    char *name = text_copy("");
    char word[WORD_SIZE];
    for (const char *rest = words_of(entry);
         next_word(&rest, word) && strlen(name) < WORD_SIZE / 2;)
        text_append(&name, "", "%c%.16s", toupper((unsigned char)*word), word + 1);
    const bool is_free = isalpha((unsigned char)*name) && !catalogue_find(name);
    return lasting("%s%s", is_free ? "" : "My", (char *)keep_forever(name));
}

// Returns false, with the draft as it was, if the operator is only a guess and does not fit.
static bool bind_to_operator(Draft *draft, const Operator *op, bool is_guess) {
    const Draft before = *draft;
    draft->op = op;
    draft->op_name = op->op.name;
    draft->forms = tensor_forms_find(op);
    guess_settings(draft);
    if (!draft->signature.has_arguments)
        return true;
    if (!guess_tensors(draft) && is_guess) {
        tensor_forms_free(&draft->forms);
        *draft = before;
        return false;
    }
    guess_numbers(draft);
    guess_leftovers(draft);
    if (backend_is_device(draft->signature.backend))
        guess_launch_for_operator(draft);
    explain_missing_tensors(draft);
    require_settings(draft);
    return true;
}

static void choose_backend(Signature *signature, const char *name) {
    const Backend *backend = backend_named(name);
    if (backend->kind == BACKEND_FOREIGN)
        die("unknown backend '%s'%s", name, suggest_word(backend_names(NULL, " "), name));
    const Language own = signature->backend->language;
    if (backend->language != own && !(language_is_glsl(backend->language) && language_is_glsl(own)))
        die("--backend=%s does not take this source, which is for %s", backend->name,
            signature->backend->name);
    signature->backend = backend;
}

// The file beside this one whose name differs only in its suffix, or NULL.
static const char *find_sibling(const char *path, const char *suffixes) {
    char suffix[WORD_SIZE];
    const char *dot = strrchr(path, '.');
    while (dot && next_word(&suffixes, suffix)) {
        const char *sibling = lasting("%.*s%s", (int)(dot - path), path, suffix);
        if (access(sibling, R_OK) == 0)
            return sibling;
    }
    return NULL;
}

// A header needs the code that it declares, and assembly or an object is helped by its header.
static TextList complete_sources(TextList given) {
    for (int i = 0; i < given.count; i++)
        if (access(given.items[i], R_OK) != 0)
            die("%s: %s", given.items[i], strerror(errno));
    const char *only = given.items[0];
    const char *sibling = NULL;
    if (has_suffix(only, HEADER_SUFFIXES))
        sibling = find_sibling(only, C_SUFFIXES " .S " ASSEMBLY_SUFFIXES);
    if (has_suffix(only, ASSEMBLY_SUFFIXES " " OBJECT_SUFFIXES))
        sibling = find_sibling(only, HEADER_SUFFIXES);
    if (given.count > 1 || !sibling)
        return given;
    return (TextList){keep_forever(duplicate((const char *[]){only, sibling}, 2 * sizeof only)), 2};
}

static void list_files(Draft *draft, TextList sources, Texts folders, const char *home) {
    bool has_code = draft->signature.body < draft->signature.end;
    for (int i = 0; i < sources.count; i++) {
        LIST_ADD(draft->sources, text_copy(path_from(home, sources.items[i])));
        has_code |= has_suffix(sources.items[i], ASSEMBLY_SUFFIXES " " OBJECT_SUFFIXES);
    }
    for (int i = 0; i < folders.count; i++)
        LIST_ADD(draft->includes, text_copy(path_from(home, folders.items[i])));
    if (!has_code)
        texts_add_format(&draft->doubts, "add the file that defines %s to source",
                         draft->signature.entry);
}

static Draft read_sources(const DraftRequest *request) {
    TextList sources = complete_sources(request->sources);
    Texts folders = {0};
    for (int i = 0; i < request->includes.count; i++) {
        struct stat status;
        if (stat(request->includes.items[i], &status) != 0 || !S_ISDIR(status.st_mode))
            die("--include: %s is not a folder", request->includes.items[i]);
        LIST_ADD(folders, text_copy(request->includes.items[i]));
    }
    for (int i = 0; i < sources.count; i++)
        includes_find(sources.items[i], &folders);
    Draft draft = {signature_read(sources, request->entry, folders)};
    // A function that the given file defines needs no sibling.
    if (draft.signature.body < draft.signature.end && draft.signature.path == sources.items[0])
        sources.count = request->sources.count;
    draft.hints = hints_of(draft.signature.entry);
    if (request->backend)
        choose_backend(&draft.signature, request->backend);
    list_files(&draft, sources, folders, request->output ? folder_of(request->output) : ".");
    texts_free(&folders);
    if (backend_is_device(draft.signature.backend))
        guess_build(&draft);
    return draft;
}

// To be freed.
static char *compose(const DraftRequest *request, Draft *draft) {
    const Operator *op = request->op ? catalogue_demand(request->op, "--operator") : NULL;
    if (!op && !request->new_op)
        op = guess_operator(draft->hints);
    const bool is_bound = op && bind_to_operator(draft, op, !request->op);
    char *text;
    FILE *file = open_text_stream(&text);
    fputs(
        "# A first draft, guessed from names and types. It cannot run while it holds a " UNFINISHED
        ".\n",
        file);
    if (is_bound) {
        fprintf(file, "# `assay operators %s` gives the names that it may use.\n", op->op.name);
    } else {
        if (!request->new_op)
            fputs(
                "# No operator seemed to fit, so it outlines one. If one does, give --operator.\n",
                file);
        draft->op_name = request->new_op ? request->new_op : name_after(draft->signature.entry);
        write_skeleton(file, draft);
    }
    write_kernel(file, draft);
    fclose(file);
    return text;
}

// Opening with "x" fails if anything has that name, even a link that leads nowhere.
static void write_new_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        die("%s exists already, so nothing is written", path);
    if (!file)
        die("%s: %s", path, strerror(errno));
    const bool is_written = fputs(text, file) >= 0;
    if (fclose(file) != 0 || !is_written) {
        const int error = errno;
        unlink(path);
        die("%s: %s", path, strerror(error));
    }
}

static void deliver(const char *path, const char *text) {
    char *lines = unfinished_lines(yaml_parse("the draft", text, strlen(text)));
    if (path) {
        write_new_file(path, text);
        printf("wrote %s\n%s assay-validation --kernel=%s --filter=/mine/\n", path,
               lines ? "Fill it in, then run:" : "Run:", (char *)keep_forever(shell_quote(path)));
    } else {
        fputs(text, stdout);
    }
    fflush(stdout);
    if (lines)
        warn_user("what could not be guessed is marked " UNFINISHED ", on %s", lines);
    free(lines);
}

static void draft_free(Draft *draft) {
    Texts *const lists[] = {&draft->sources, &draft->includes,   &draft->defines,
                            &draft->global,  &draft->conditions, &draft->doubts};
    for (int i = 0; i < ASSAY_COUNT(lists); i++)
        texts_free(lists[i]);
    if (draft->signature.tokens.items)
        tokens_free(&draft->signature.tokens);
    tensor_forms_free(&draft->forms);
}

void draft_manifest(const DraftRequest *request) {
    if (request->op && request->new_op)
        die("give either --operator or --new-operator, not both");
    Draft draft = read_sources(request);
    catalogue_open();
    char *text = compose(request, &draft);
    hosts_close();
    deliver(request->output, text);
    free(text);
    draft_free(&draft);
}
