#include "runner/files/yaml_tree.h"

#include "runner/files/sources.h"
#include "runner/files/text_map.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MAX_FILE_BYTES = 32 << 20, MAX_DEPTH = 32, MAX_NODES = 4000000, MAX_KEYS = 10000 };

typedef struct {
    yaml_parser_t parser;
    const char *file;
    int line_of_no_break_space; // the first that follows a colon, as a web page leaves it; or 0
    TextMap *anchors;           // each name's place in `anchored`
    const Node **anchored;
    int anchored_count;
} Reader;

void *keep_forever(void *memory) {
    static void **kept;
    static int kept_count;
    APPEND(kept, kept_count, memory);
    return memory;
}

void node_fail(const Node *node, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *message = text_vformat(format, args);
    va_end(args);
    die("%s:%d: %s", node->file, node->line, message);
}

static yaml_event_t next_event(Reader *reader) {
    yaml_event_t event;
    const yaml_parser_t *parser = &reader->parser;
    if (yaml_parser_parse(&reader->parser, &event))
        return event;
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem)
        die_out_of_memory();
    if (parser->error == YAML_READER_ERROR)
        die("%s: %s at byte %zu; save it as UTF-8", reader->file, parser->problem,
            parser->problem_offset);
    if (reader->line_of_no_break_space)
        warn_user("%s:%d: a no-break space follows the ':'; type a plain one", reader->file,
                  reader->line_of_no_break_space);
    if (strstr(parser->problem, "cannot start any token"))
        die("%s:%zu: YAML cannot start with this character: indent with spaces, not tabs, and put "
            "quotes round a value that starts with @, %% or `",
            reader->file, parser->problem_mark.line + 1);
    if (strstr(parser->problem, "mapping values are not allowed") ||
        text_equal(parser->context, "while scanning an alias"))
        die("%s:%zu: %s; check the indentation. A value that holds ': ' or starts with * needs "
            "quotes, or a line of its own under 'KEY: |'",
            reader->file, parser->problem_mark.line + 1, parser->problem);
    if (parser->context)
        die("%s:%zu: %s (%s that starts on line %zu)", reader->file, parser->problem_mark.line + 1,
            parser->problem, parser->context, parser->context_mark.line + 1);
    die("%s:%zu: %s", reader->file, parser->problem_mark.line + 1, parser->problem);
}

static void add_weight(Node *parent, long weight) {
    parent->weight += weight;
    if (parent->weight > MAX_NODES)
        node_fail(parent, "with aliases expanded this holds more than %d items, the limit",
                  MAX_NODES);
}

static void add_item(Node *parent, const Node *item) {
    APPEND(parent->items, parent->count, item);
    add_weight(parent, item->weight);
    if (item->height > MAX_DEPTH)
        node_fail(item, "with aliases expanded this is nested more than %d deep, the limit",
                  MAX_DEPTH);
    parent->height = assay_max(parent->height, item->height + 1);
}

// How many of the map's keys come before this one.
static int rank_key(const Node *map, const char *key) {
    int low = 0;
    for (int high = map->count; low < high;) {
        const int middle = (low + high) / 2;
        if (strcasecmp(map->keys[map->sorted[middle]]->text, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_pair(Node *map, const Node *key, const Node *value) {
    if (map->count == MAX_KEYS)
        node_fail(key, "a mapping may hold at most %d keys", MAX_KEYS);
    const int rank = rank_key(map, key->text);
    map->sorted = make_room(map->sorted, map->count, sizeof(int));
    memmove(map->sorted + rank + 1, map->sorted + rank, (size_t)(map->count - rank) * sizeof(int));
    map->sorted[rank] = map->count;
    map->keys = make_room(map->keys, map->count, sizeof(Node *));
    map->keys[map->count] = key;
    add_item(map, value);
}

void node_merge(Node *map, const Node *source) {
    for (int i = 0; i < source->count; i++) {
        if (node_get(map, source->keys[i]->text))
            add_weight(map, 1); // so that the limit bounds this work too
        else
            add_pair(map, source->keys[i], source->items[i]);
    }
}

static const Node *read_node(Reader *reader, int depth);

static void read_map(Reader *reader, Node *map, int depth) {
    const Node *merged = NULL;
    for (const Node *key; (key = read_node(reader, depth + 1));) {
        const bool merges = text_equal(node_text(key, "a key"), "<<");
        if (merges ? merged != NULL : node_get(map, key->text) != NULL)
            node_fail(key, "the key '%s' is given twice", key->text);
        const Node *value = read_node(reader, depth + 1);
        if (merges)
            merged = value;
        else
            add_pair(map, key, value);
    }
    for (int i = 0; i < node_item_count(merged); i++) {
        node_expect_map(node_item(merged, i), "what '<<' merges");
        node_merge(map, node_item(merged, i));
        add_weight(map, 1);
    }
}

static const Node *follow_alias(const Reader *reader, const Node *place, const char *name) {
    if (!text_map_has(reader->anchors, name))
        node_fail(place, "*%s names no anchor that is complete before it", name);
    return reader->anchored[text_map_get(reader->anchors, name)];
}

// Returns NULL at the end of a list, a map or the stream.
static const Node *read_node(Reader *reader, int depth) {
    yaml_event_t event = next_event(reader);
    while (event.type == YAML_STREAM_START_EVENT || event.type == YAML_DOCUMENT_START_EVENT ||
           event.type == YAML_DOCUMENT_END_EVENT) {
        yaml_event_delete(&event);
        event = next_event(reader);
    }
    Node node = {.file = reader->file, .line = (int)event.start_mark.line + 1, .weight = 1};
    if (depth > MAX_DEPTH)
        node_fail(&node, "this is nested more than %d deep, the limit", MAX_DEPTH);
    const yaml_char_t *anchor = NULL;
    const Node *result = NULL;
    if (event.type == YAML_ALIAS_EVENT) {
        result = follow_alias(reader, &node, (const char *)event.data.alias.anchor);
    } else if (event.type == YAML_SCALAR_EVENT) {
        anchor = event.data.scalar.anchor;
        const char *value = (const char *)event.data.scalar.value;
        const yaml_scalar_style_t style = event.data.scalar.style;
        node.text = text_trim(keep_forever(text_copy(value)));
        node.text_line = node.line + (int)strspn(value, "\n") +
                         (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE);
        node.keeps_lines = style == YAML_LITERAL_SCALAR_STYLE ||
                           (event.start_mark.line == event.end_mark.line && !strchr(value, '\n'));
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
        anchor = event.data.sequence_start.anchor;
        node.kind = NODE_LIST;
        for (const Node *item; (item = read_node(reader, depth + 1));)
            add_item(&node, item);
    } else if (event.type == YAML_MAPPING_START_EVENT) {
        anchor = event.data.mapping_start.anchor;
        node.kind = NODE_MAP;
        read_map(reader, &node, depth);
    }
    if (node.text || node.kind != NODE_TEXT)
        result = keep_forever(duplicate(&node, sizeof node));
    if (anchor) {
        text_map_set(reader->anchors, (const char *)anchor, reader->anchored_count);
        APPEND(reader->anchored, reader->anchored_count, result);
    }
    yaml_event_delete(&event);
    return result;
}

const Node *yaml_parse(const char *file, const char *text, size_t size) {
    Reader reader = {.file = file, .anchors = text_map_create()};
    reader.line_of_no_break_space = text_find_line(text, ":\xC2\xA0");
    if (!yaml_parser_initialize(&reader.parser))
        die_out_of_memory();
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, size);
    Node *documents = keep_forever(duplicate(&(Node){NODE_LIST, file, 1}, sizeof(Node)));
    for (const Node *document; (document = read_node(&reader, 0));)
        if (!text_equal(document->text, ""))
            add_item(documents, document);
    if (documents->count == 0)
        die("%s is empty", file);
    yaml_parser_delete(&reader.parser);
    text_map_free(reader.anchors);
    free(reader.anchored);
    return documents;
}

const Node *yaml_read(const char *path) {
    size_t size = 0;
    char *text = source_read(path, MAX_FILE_BYTES, &size);
    if (!text && errno == EFBIG)
        die("%s is larger than %d MiB, the limit", path, MAX_FILE_BYTES >> 20);
    if (!text)
        die("%s: %s", path, strerror(errno));
    const Node *documents = yaml_parse(path, text, size);
    free(text);
    return documents;
}

const Node *node_get(const Node *map, const char *key) {
    if (!map || !map->sorted)
        return NULL;
    const int rank = rank_key(map, key);
    const bool found =
        rank < map->count && strcasecmp(map->keys[map->sorted[rank]]->text, key) == 0;
    return found ? map->items[map->sorted[rank]] : NULL;
}

const char *node_text(const Node *node, const char *what) {
    if (node->kind != NODE_TEXT)
        node_fail(node, "%s must be one value, not a %s", what,
                  node->kind == NODE_LIST ? "list" : "mapping");
    if (!*node->text)
        node_fail(node, "%s has no value", what);
    return node->text;
}

double node_number(const Node *node, const char *what) {
    char *end;
    const double number = strtod(node_text(node, what), &end);
    if (*end || !isfinite(number))
        node_fail(node, "%s must be a number, not '%s'", what, node->text);
    return number;
}

void node_expect_map(const Node *node, const char *what) {
    if (node->kind != NODE_MAP)
        node_fail(node, "%s must be a mapping of keys to values", what);
}

void node_check_keys(const Node *map, const char *keys) {
    for (int i = 0; i < map->count; i++)
        if (find_word(keys, map->keys[i]->text) < 0)
            node_fail(map->keys[i], "unknown key '%s'%s", map->keys[i]->text,
                      suggest_word(keys, map->keys[i]->text));
}

int node_item_count(const Node *node) {
    return node && node->kind == NODE_LIST ? node->count : node != NULL;
}

const Node *node_item(const Node *node, int index) {
    return node->kind == NODE_LIST ? node->items[index] : node;
}
