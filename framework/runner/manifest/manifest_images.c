// Reads what a manifest says of an image or a sampler.
#include "runner/manifest/manifest_launches.h"

#include <ctype.h>
#include <string.h>

#define EDGES "clamp_to_edge clamp repeat mirrored_repeat none"
#define SAMPLER_WORDS EDGES " nearest linear normalized"

int find_image_kind(const char *word) {
    return strcasecmp(word, "image") == 0 ? IMAGE_2D : find_word(IMAGE_KINDS, word);
}

Sampler manifest_read_sampler(const Manifest *manifest, const Node *words, const char *key) {
    Sampler sampler = {0};
    char word[WORD_SIZE];
    for (int i = 0; i < node_item_count(words); i++) {
        for (const char *rest = node_text(node_item(words, i), key); next_word(&rest, word);) {
            if (find_word(SAMPLER_WORDS, word) < 0)
                node_fail(words, "%s: a sampler has no '%s'; its words, parted by blanks, are: %s",
                          key, word, SAMPLER_WORDS);
            if (find_word(EDGES, word) >= 0)
                sampler.edge = (SamplerEdge)find_word(EDGES, word);
            sampler.is_linear |= strcasecmp(word, "linear") == 0;
            sampler.is_normalised |= strcasecmp(word, "normalized") == 0;
        }
    }
    const bool repeats = sampler.edge == EDGE_REPEAT || sampler.edge == EDGE_MIRRORED_REPEAT;
    if (manifest->language == LANGUAGE_OPENCL_C && repeats && !sampler.is_normalised)
        node_fail(words, "%s: in OpenCL, a sampler that repeats must be 'normalized'", key);
    return sampler;
}

static Formats read_format(const Node *node) {
    const Formats formats = formats_named(node_text(node, "format"));
    if (formats)
        return formats;
    char *suffixes = NULL;
    for (int i = 0; i < TEXEL_TYPE_COUNT; i++)
        text_append(&suffixes, " ", "%s", TEXEL_TYPES[i].suffix);
    node_fail(node, "format: '%s' is not r, rg or rgba, alone or followed by one of: %s",
              node->text, (char *)keep_forever(suffixes));
}

// Reads `count` different letters of dimensions.
static void read_letters(const Node *node, const char *key, size_t count, char *letters) {
    const char *text = node_text(node, key);
    bool is_sound = strlen(text) == count;
    for (size_t i = 0; i < count && is_sound; i++) {
        letters[i] = (char)toupper((unsigned char)text[i]);
        is_sound = strchr(DIMENSION_LETTERS, letters[i]) && !memchr(letters, letters[i], i);
    }
    if (!is_sound)
        node_fail(node, "%s takes %s of the letters N, C, H and W, not '%s'", key,
                  count == 1 ? "one" : "each", text);
}

static const Node *read_kind(const Node *map, const char *key, ImageRequest *request) {
    const Node *subject = NULL;
    int kinds = 0;
    for (int i = 0; i < map->count; i++) {
        if (find_image_kind(map->keys[i]->text) < 0)
            continue;
        request->kind = (ImageKind)find_image_kind(map->keys[i]->text);
        subject = map->items[i];
        kinds++;
    }
    if (kinds != 1)
        node_fail(map, "%s: a map makes an image, and needs exactly one of the keys: image %s", key,
                  IMAGE_KINDS);
    return subject;
}

const Node *manifest_read_image(const Manifest *manifest, const Node *map, const char *key,
                                BoundArg *arg) {
    ImageRequest *request = &arg->image;
    const Node *subject = read_kind(map, key, request);
    node_check_keys(map, "image " IMAGE_KINDS " format pack order size sampler");
    const Node *node;
    if ((node = node_get(map, "format")))
        request->formats = read_format(node);
    if ((node = node_get(map, "pack")))
        read_letters(node, "pack", 1, &request->pack);
    if ((node = node_get(map, "order")))
        read_letters(node, "order", 4, request->order);
    if ((node = node_get(map, "size"))) {
        manifest_read_sizes(manifest, node, "size", arg->parts);
        if (node_item_count(node) != image_dimensions(request->kind))
            node_fail(node, "size: an %s has %d sizes, not %d", image_kind_name(request->kind),
                      image_dimensions(request->kind), node_item_count(node));
    }
    if ((node = node_get(map, "sampler"))) {
        if (!language_is_glsl(manifest->language))
            node_fail(node, "sampler: in OpenCL it is an argument of its own, as sampler(clamp)");
        arg->sampler = manifest_read_sampler(manifest, node, "sampler");
    }
    return subject;
}
