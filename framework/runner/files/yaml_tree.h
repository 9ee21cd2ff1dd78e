// YAML documents as trees that remember their lines. Every fault ends the program with a message
// that names the file and the line.
#ifndef ASSAY_RUNNER_FILES_YAML_TREE_H
#define ASSAY_RUNNER_FILES_YAML_TREE_H

#include "core/base.h"

typedef enum { NODE_TEXT, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node Node;
struct Node {
    NodeKind kind;
    const char *file;
    int line;
    int text_line;    // where its text starts, which for a block is further down
    bool keeps_lines; // each line of its text is one of the file's
    char *text;
    const Node **items; // of a list, or a map's values
    const Node **keys;
    int *sorted; // the places of the keys, in alphabetical order
    int count;
    int height;  // these two are with aliases expanded
    long weight; // nodes in all
};

// A list of the documents; the text is followed by a NUL. Trees last as long as the program.
const Node *yaml_parse(const char *file, const char *text, size_t size);
const Node *yaml_read(const char *path);

noreturn void node_fail(const Node *node, const char *format, ...) ASSAY_PRINTF(2);

// In any letter case; NULL if it is missing.
const Node *node_get(const Node *map, const char *key);

// Gives the map each pair of `source` whose key it lacks.
void node_merge(Node *map, const Node *source);

// `what` names the node in messages.
const char *node_text(const Node *node, const char *what);
double node_number(const Node *node, const char *what);
void node_expect_map(const Node *node, const char *what);

// Refuses a key that is not among `keys`, which are parted by spaces.
void node_check_keys(const Node *map, const char *keys);

// A list's items; any other node counts as a list of itself, and NULL as an empty one.
int node_item_count(const Node *node);
const Node *node_item(const Node *node, int index);

// Keeps memory that is meant to last as long as the program, and returns it.
void *keep_forever(void *memory) __attribute__((returns_nonnull));

#endif
