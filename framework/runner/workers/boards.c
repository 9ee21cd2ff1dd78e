#include "runner/workers/boards.h"

#include "config.h"
#include "core/fingerprint.h"
#include "runner/cli/settings.h"
#include "runner/files/sources.h"
#include "runner/workers/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wordexp.h>

typedef struct {
    char *shell;        // a command that runs its last argument on the board
    const char *folder; // for workers there; a relative one starts at the user's home
    bool is_android;
} Board;

// Returns how many words are no option and no option's value, and the last of them.
static int count_operands(const wordexp_t *words, const char *letters_with_value,
                          const char **last) {
    int count = 0;
    for (size_t i = 1; i < words->we_wordc; i++) {
        const char *word = words->we_wordv[i];
        if (*word != '-') {
            *last = word;
            count++;
            continue;
        }
        const char *letter = strpbrk(word, letters_with_value);
        i += letter && !letter[1];
    }
    return count;
}

// Its `shell` is NULL if the command does more than connect.
static Board recognise(const char *command) {
    wordexp_t words;
    Board board = {0};
    if (wordexp(command, &words, WRDE_NOCMD) != 0)
        return board;
    const char *program = words.we_wordc > 0 ? basename(words.we_wordv[0]) : "";
    const char *last = NULL;
    if (text_equal(program, "ssh") && count_operands(&words, "BbcDEeFIiJLlmOoPpQRSWw", &last) == 1)
        board = (Board){text_copy(command), ".cache/assay"};
    const int operands = text_equal(program, "adb") ? count_operands(&words, "stHPL", &last) : -1;
    // -T, since a terminal would change the bytes that pass.
    if (operands == 0 || (operands == 1 && text_equal(last, "shell")))
        board = (Board){text_format("%s%s -T", command, operands ? "" : " shell"),
                        "/data/local/tmp/assay", true};
    wordfree(&words);
    return board;
}

// Returns what the script printed, to be freed. `input` is a file, or NULL.
static char *run_there(const Board *board, const char *script, const char *input) {
    char *command = text_copy(board->shell);
    command_add(&command, script);
    if (input) {
        text_append(&command, " ", "<");
        command_add(&command, input);
    }
    char *output;
    if (!command_run(command, &output))
        die("--worker: '%s' fails on '%s': %s", board->shell, script, text_trim(output));
    free(command);
    return output;
}

// The path of the worker for the board's architecture, to be freed.
static char *choose_worker(const Board *board) {
    static const char MARK[] = "architecture="; // a login may print other lines
    char *output = run_there(board, "echo architecture=$(uname -m)", NULL);
    char architecture[WORD_SIZE] = "unknown";
    if (strstr(output, MARK))
        sscanf(strstr(output, MARK) + strlen(MARK), "%63[a-z0-9_]", architecture);
    free(output);
    if (board->is_android && !text_equal(architecture, "aarch64"))
        die("--worker: the phone is %s, and Assay's worker for Android is aarch64", architecture);
    char *path = beside_program("assay-worker");
    if (board->is_android || !text_equal(architecture, BUILD_ARCHITECTURE))
        text_append(&path, "-", "%s", board->is_android ? "android" : architecture);
    if (access(path, R_OK) != 0)
        die("--worker: the board is %s, and needs %s, which is not built", architecture, path);
    return path;
}

static bool is_there(const Board *board, const char *copy) {
    char *script = text_format("[ -x %s ] || echo worker-is-missing", copy);
    char *answer = run_there(board, script, NULL);
    const bool is_missing = strstr(answer, "worker-is-missing") != NULL;
    free(answer);
    free(script);
    return !is_missing;
}

// If the connection drops, the input just ends. So the length is checked.
static void upload(const Board *board, const char *worker, const char *copy) {
    struct stat file = {0};
    stat(worker, &file);
    char *script = text_format("part=%s.$$; mkdir -p %s && cat >$part && "
                               "[ $(wc -c <$part) = %lld ] && chmod +x $part && mv $part %s",
                               copy, board->folder, (long long)file.st_size, copy);
    free(run_there(board, script, worker));
    free(script);
}

char *board_install_worker(const char *command) {
    const Board board = recognise(command);
    if (!board.shell)
        return NULL;
    char *worker = choose_worker(&board);
    source_note(worker);
    // Named by its contents, so that runs of different builds can share a board.
    char *fingerprint = fingerprint_text(fingerprint_file(worker));
    char *copy = text_format("%s/worker-%s", board.folder, fingerprint);
    if (!is_there(&board, copy))
        upload(&board, worker, copy);
    char *start = text_format("%s %s", board.shell, copy);
    free(copy);
    free(fingerprint);
    free(worker);
    free(board.shell);
    return start;
}
