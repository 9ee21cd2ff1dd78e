#include "runner/manifest/unfinished.h"

#include "results/values.h"

#include <stdlib.h>

enum { MOST_LINES = 40 };

typedef LIST_OF(const Node *) Marks;

static void find_marks(const Node *node, Marks *marks) {
    if (text_equal(node->text, UNFINISHED) && marks->count < MOST_LINES &&
        (marks->count == 0 || marks->items[marks->count - 1]->line != node->line))
        LIST_ADD(*marks, node);
    for (int i = 0; i < node->count; i++) {
        if (node->kind == NODE_MAP)
            find_marks(node->keys[i], marks);
        find_marks(node->items[i], marks);
    }
}

// Returns the first mark, or NULL.
static const Node *describe_marks(const Node *documents, char **lines) {
    Marks marks = {0};
    find_marks(documents, &marks);
    *lines = marks.count > 0 ? text_copy(marks.count > 1 ? "lines" : "line") : NULL;
    for (int i = 0; i < marks.count; i++)
        text_append(lines,
                    i == 0                ? " "
                    : i + 1 < marks.count ? ", "
                                          : " and ",
                    "%d", marks.items[i]->line);
    const Node *first = marks.count > 0 ? marks.items[0] : NULL;
    free(marks.items);
    return first;
}

char *unfinished_lines(const Node *documents) {
    char *lines;
    describe_marks(documents, &lines);
    return lines;
}

void unfinished_refuse(const Node *documents) {
    char *lines;
    const Node *first = describe_marks(documents, &lines);
    if (first)
        node_fail(first, "the manifest is not finished; replace the " UNFINISHED " on %s", lines);
}
