// One ring buffer holds the image's rows with their border, and another holds the gradients.
#include "kernels/simd/image/sobel_rows.h"

static ptrdiff_t padded_width(const SobelRows *rows) {
    return assay_round_up(rows->src->shape.width, U8_LANES);
}

static ptrdiff_t line_bytes(const SobelRows *rows) {
    return U8_LANES + padded_width(rows) + U8_LANES;
}

static ptrdiff_t gradient_size(const SobelRows *rows) {
    return assay_types[sobel_type(rows->size)].size;
}

static uint8_t *line_at(const SobelRows *rows, int y) {
    return rows->lines + (y + rows->size) % rows->size * line_bytes(rows) + U8_LANES;
}

// The gradients of row y, from column x on.
static GradientRow gradients_at(const SobelRows *rows, int x, int y) {
    const ptrdiff_t bytes = padded_width(rows) * gradient_size(rows);
    char *dx = rows->gradients + y % rows->depth * 2 * bytes + x * gradient_size(rows);
    return (GradientRow){dx, dx + bytes};
}

static void load_line(const SobelRows *rows, int y) {
    const AssayShape shape = rows->src->shape;
    const int nearest = assay_clamp(y, 0, shape.height - 1);
    const uint8_t *pixels = (const uint8_t *)rows->src->data + nearest * rows->src->stride;
    const bool is_constant = rows->border.mode == BORDER_CONSTANT;
    const uint8_t constant = (uint8_t)rows->border.value;
    uint8_t *line = line_at(rows, y);
    if (is_constant && nearest != y)
        memset(line, constant, (size_t)shape.width);
    else
        memcpy(line, pixels, (size_t)shape.width);
    u8_store(line - U8_LANES, u8_splat(is_constant ? constant : pixels[0]));
    u8_store(line + shape.width, u8_splat(is_constant ? constant : pixels[shape.width - 1]));
}

static void compute_row(const SobelRows *rows, int y) {
    const int radius = rows->size / 2;
    load_line(rows, y + radius);
    for (int x = 0; x < padded_width(rows); x += FILTER_STRIP) {
        const GradientRow to = gradients_at(rows, x, y);
        FilterRow strip = {.count = assay_min((int)padded_width(rows) - x, FILTER_STRIP),
                           .dst = {to.dx, to.dy}};
        for (int j = 0; j < rows->size; j++)
            strip.src[j] = line_at(rows, y + j - radius) + x;
        PER_ISA(sobel_filter)(rows->size)(&strip);
    }
}

void PER_ISA(sobel_rows_prepare)(AssayCall *call, SobelRows *rows) {
    assert(assay_planes(rows->src->shape) == 1);
    rows->lines = assay_scratch(call, (size_t)(rows->size * line_bytes(rows)));
    rows->gradients =
        assay_scratch(call, (size_t)(rows->depth * 2 * padded_width(rows) * gradient_size(rows)));
}

void PER_ISA(sobel_rows_start)(SobelRows *rows, int y) {
    rows->next = y;
    for (int j = -(rows->size / 2); j < rows->size / 2; j++)
        load_line(rows, y + j);
}

GradientRow PER_ISA(sobel_rows_get)(SobelRows *rows, int y) {
    assert(y >= 0 && y < rows->src->shape.height && y >= rows->next - rows->depth);
    for (; rows->next <= y; rows->next++)
        compute_row(rows, rows->next);
    return gradients_at(rows, 0, y);
}
