#include "tools/assay/draft/includes.h"

#include "core/files.h"
#include "runner/files/yaml_tree.h"
#include "tools/assay/draft/signature.h"

#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MOST_LEVELS_UP = 8, MOST_FILES = 256 };

const char *folder_of(const char *path) {
    return dirname(keep_forever(text_copy(path)));
}

static const char *full_path(const char *path) {
    char *full = realpath(path, NULL);
    return full ? keep_forever(full) : path;
}

static const char *relative_path(const char *folder, const char *path) {
    const char *from = lasting("%s/", text_equal(full_path(folder), "/") ? "" : full_path(folder));
    const char *to = lasting("%s/", full_path(path));
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    char *relative = text_copy("");
    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        text_append(&relative, "", "../");
    text_append(&relative, "", "%s", to + shared);
    if (*relative)
        relative[strlen(relative) - 1] = '\0';
    return *(char *)keep_forever(relative) ? relative : ".";
}

const char *path_from(const char *folder, const char *path) {
    return *path == '/' ? path : relative_path(folder, path);
}

// Returns the path of the file if the folder holds it, or NULL.
static const char *find_in(const char *folder, const char *name) {
    char *path = text_format("%s/%s", folder, name);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        return keep_forever(path);
    free(path);
    return NULL;
}

static const char *find_above(const char *start, const char *name, Texts *folders) {
    static const char *const BRANCHES[] = {"", "/include", "/src"};
    const char *above = full_path(start);
    // The folders just under the root hold the system's headers, and no project's.
    for (int level = 0; level < MOST_LEVELS_UP && strrchr(above, '/') > above; level++) {
        for (int i = 0; i < ASSAY_COUNT(BRANCHES); i++) {
            const char *folder = lasting("%s%s", above, BRANCHES[i]);
            const char *path = find_in(folder, name);
            if (path) {
                texts_add(folders, *start == '/' ? folder : relative_path(".", folder));
                return path;
            }
        }
        above = folder_of(above);
    }
    return NULL;
}

// The name in a line that includes a file, to be freed; or NULL.
static char *included_name(const char *line) {
    line += strspn(line, " \t");
    if (!*line || !strchr("#%", *line))
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return NULL;
    line += strlen("include") + strspn(line + strlen("include"), " \t");
    return *line == '"' || *line == '<'
               ? text_format("%.*s", (int)strcspn(line + 1, "\">"), line + 1)
               : NULL;
}

// `whole` may be NULL. If not, it gets every line that includes no file.
static void follow(const char *path, const char *start, Texts *folders, Texts *seen, FILE *whole) {
    for (int i = 0; i < seen->count; i++)
        if (text_equal(seen->items[i], full_path(path)))
            return;
    if (seen->count == MOST_FILES)
        return;
    LIST_ADD(*seen, text_copy(full_path(path)));
    char *text = read_file(path, MAX_SOURCE_BYTES, NULL);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        char *name = included_name(line);
        const char *found = name && strchr(line, '"') ? find_in(folder_of(path), name) : NULL;
        for (int i = 0; name && !found && i < folders->count; i++)
            found = find_in(folders->items[i], name);
        if (name && !found && !find_in("/usr/include", name))
            found = find_above(start, name, folders);
        if (found)
            follow(found, start, folders, seen, whole);
        else if (whole)
            fprintf(whole, "%s\n", line);
        free(name);
    }
    free(text);
}

void includes_find(const char *source, Texts *folders) {
    Texts seen = {0};
    if (!has_suffix(source, OBJECT_SUFFIXES))
        follow(source, folder_of(source), folders, &seen, NULL);
    texts_free(&seen);
}

// includes_find() has been there first, so no folder is added.
const char *includes_expand(const char *source, Texts folders) {
    char *text;
    FILE *whole = open_text_stream(&text);
    Texts seen = {0};
    follow(source, folder_of(source), &folders, &seen, whole);
    texts_free(&seen);
    fclose(whole);
    return keep_forever(text);
}
