#include "runner/workers/libraries.h"

#include "core/fingerprint.h"
#include "runner/files/sources.h"
#include "runner/workers/process.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int host;
    char *name, *path;
} Claim;

static LIST_OF(Claim) claims;

void library_claim(int host, const char *name, const char *path) {
    source_note(path);
    for (int i = 0; i < claims.count; i++) {
        const Claim *claim = &claims.items[i];
        if (claim->host != host || !text_equal(claim->name, name))
            continue;
        if (!text_equal(claim->path, path) &&
            fingerprint_code(claim->path) != fingerprint_code(path))
            die("%s and %s are different libraries of one name, and a worker can hold only one; "
                "give them different names, or link them as archives",
                claim->path, path);
        return;
    }
    LIST_ADD(claims, ((Claim){host, text_copy(name), text_copy(path)}));
}

Texts libraries_claim_needed(int host, const char *object) {
    char *command = text_copy("LC_ALL=C ldd --");
    command_add(&command, object);
    char *listing = NULL;
    command_run(command, &listing);
    Texts paths = {0};
    // A line is "\tNAME => PATH (ADDRESS)".
    for (char *rest = listing, *line; (line = strsep(&rest, "\n"));) {
        char *arrow = strstr(line, " => ");
        char *address = strrchr(line, '(');
        if (!arrow || !address || address < arrow)
            continue;
        *arrow = *address = '\0';
        char *path = realpath(text_trim(arrow + strlen(" => ")), NULL);
        if (!path)
            continue;
        library_claim(host, text_trim(line), path);
        LIST_ADD(paths, path);
    }
    free(listing);
    free(command);
    return paths;
}
