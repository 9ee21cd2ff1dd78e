// Each source row is copied once, with its border, into a small ring of lines. Filters read only
// those, so they have no edge to test for and cannot stray outside the image.
#include "kernels/simd/image/filter.h"

enum { MAX_PIXEL_BYTES = 4 };

// The margin after the pixels also covers their rounding up to whole vectors.
enum { LINE_BYTES = U8_LANES + FILTER_STRIP + 3 * U8_LANES };

// The part of one plane that is filtered in one go.
typedef struct {
    AssayPoint at;
    int width, height;
} Strip;

static void load_line(const Filter *filter, const Strip *strip, int y, uint8_t *line) {
    const AssayShape shape = filter->src->shape;
    const int radius = filter->mask.width / 2;
    const int first = -assay_min(radius, strip->at.x);
    const int end = assay_min(strip->width + radius, shape.width - strip->at.x);
    AssayPoint at = strip->at;
    at.y = assay_clamp(y, 0, shape.height - 1);
    const uint8_t *pixels = (const uint8_t *)filter->src->data + assay_index(filter->src, at);

    const bool is_constant = filter->border.mode == BORDER_CONSTANT;
    const uint8_t constant = (uint8_t)filter->border.value;
    const vu8 after = u8_splat(is_constant ? constant : pixels[end - 1]);
    u8_store(line - U8_LANES, u8_splat(is_constant ? constant : pixels[first]));
    if (is_constant && at.y != y)
        memset(line + first, constant, (size_t)(end - first));
    else
        memcpy(line + first, pixels + first, (size_t)(end - first));
    u8_store(line + end, after);
    u8_store(line + end + U8_LANES, after);
}

// The `count` pixels after a row's last whole vector are computed into a buffer, and then copied
// out.
static void apply_to_tail(const Filter *filter, const FilterRow *row, int count) {
    _Alignas(VECTOR_BYTES) char buffers[FILTER_MAX_OUTPUTS][U8_LANES * MAX_PIXEL_BYTES];
    FilterRow tail = {row->args, U8_LANES};
    for (int j = 0; j < filter->mask.height; j++)
        tail.src[j] = row->src[j] + row->count;
    for (int k = 0; k < FILTER_MAX_OUTPUTS; k++)
        tail.dst[k] = buffers[k];
    filter->apply(&tail);
    for (int k = 0; k < FILTER_MAX_OUTPUTS && filter->dst[k]; k++) {
        const size_t size = (size_t)assay_types[filter->dst[k]->type].size;
        assert(size <= MAX_PIXEL_BYTES);
        memcpy((char *)row->dst[k] + (size_t)row->count * size, buffers[k], (size_t)count * size);
    }
}

static void filter_strip(const Filter *filter, const Strip *strip) {
    _Alignas(VECTOR_BYTES) uint8_t ring[FILTER_MAX_SIZE][LINE_BYTES];
    const int lines = filter->mask.height;
    const int tail = strip->width % U8_LANES;
    FilterRow row = {filter->args, strip->width - tail};
    ptrdiff_t pitches[FILTER_MAX_OUTPUTS] = {0};
    for (int k = 0; k < FILTER_MAX_OUTPUTS && filter->dst[k]; k++) {
        row.dst[k] = assay_address(filter->dst[k], strip->at);
        pitches[k] = filter->dst[k]->stride * assay_types[filter->dst[k]->type].size;
    }
    // While y is negative, this only fills the ring.
    for (int y = 1 - lines, next = 0; y < strip->height; y++, next = (next + 1) % lines) {
        uint8_t *line = ring[next] + U8_LANES;
        load_line(filter, strip, strip->at.y + y + lines / 2, line);
        for (int j = 0; j < FILTER_MAX_SIZE - 1; j++)
            row.src[j] = row.src[j + 1];
        row.src[lines - 1] = line;
        for (int k = 0; y > 0 && k < FILTER_MAX_OUTPUTS && row.dst[k]; k++)
            row.dst[k] = (char *)row.dst[k] + pitches[k];
        if (y >= 0 && row.count > 0)
            filter->apply(&row);
        if (y >= 0 && tail > 0)
            apply_to_tail(filter, &row, tail);
    }
}

static void filter_rows(const void *context, AssayRange rows) {
    const Filter *filter = context;
    const AssayShape shape = filter->src->shape;
    for (int row = rows.first; row < rows.end;) {
        Strip strip = {assay_row_start(shape, row)};
        strip.height = assay_min(rows.end - row, shape.height - strip.at.y);
        for (; strip.at.x < shape.width; strip.at.x += strip.width) {
            strip.width = assay_min(shape.width - strip.at.x, FILTER_STRIP);
            filter_strip(filter, &strip);
        }
        row += strip.height;
    }
}

void PER_ISA(filter_run)(const AssayCall *call, const Filter *filter) {
    assert(filter->src->type == ASSAY_U8);
    assert(filter->mask.width % 2 == 1 && filter->mask.width <= FILTER_MAX_SIZE);
    assert(filter->mask.height % 2 == 1 && filter->mask.height <= FILTER_MAX_SIZE);
    assay_parallel_with(call, assay_rows(filter->src->shape), filter_rows, filter);
}
