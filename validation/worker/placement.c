#include "validation/worker/placement.h"

#include "core/base.h"
#include "core/binding.h"
#include "core/tensor.h"

#include <string.h>

enum {
    LEAST_MARGIN = 512,
    MOST_MARGIN = 1 << 18,
    BASE_ALIGNMENT = 256,
    // Tensors that start at one place in their pages would compete for the same cache sets.
    STAGGER = 3 * BASE_ALIGNMENT,
};

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

bool kernel_takes_words(const Kernel *kernel, const Device *device, AssayType type) {
    const char *narrow =
        assay_types[type].size == 1 ? "VK_KHR_8bit_storage" : "VK_KHR_16bit_storage";
    return device && device->info.is_gles && find_word(kernel->row.features, narrow) < 0;
}

void tensor_transfer(Device *device, const AssayTensor *tensor, bool to_device) {
    const size_t offset = tensor_byte_offset(tensor);
    if (tensor->buffer && to_device)
        device->calls->write(tensor->buffer, offset, tensor->data, tensor_span(tensor));
    else if (tensor->buffer)
        device->calls->read(tensor->buffer, offset, tensor->data, tensor_span(tensor));
}

static void set_strides(AssayTensor *tensor, int index, Needs needs, int unit, bool gaps) {
    const AssayShape shape = tensor->shape;
    const unsigned fixed = needs.fixed;
    const int padding = assay_ceil_div(needs.overwrite, assay_types[tensor->type].size);
    // Large tensors with many short rows get no gaps that would overflow a 32-bit index.
    const int gap =
        gaps && (double)assay_rows(shape) * (64 + unit) < MAX_ELEMENTS ? 2 * index + 1 : 0;
    tensor->stride = shape.width;
    if (!(fixed & FIXED_STRIDE))
        tensor->stride =
            assay_round_up(shape.width + padding, unit) + (ptrdiff_t)(gap ? gap + 2 : 0) * unit;
    tensor->plane_stride = tensor->stride * shape.height;
    const int spacing = gap * unit + (fixed & FIXED_STRIDE ? assay_round_up(padding, unit) : 0);
    if (!(fixed & FIXED_PLANE_STRIDE))
        tensor->plane_stride += spacing;
    tensor->batch_stride = tensor->plane_stride * shape.channels;
    if (!(fixed & FIXED_BATCH_STRIDE))
        tensor->batch_stride += spacing;
}

static Layout spare(Layout layout) {
    if (layout.kind != LAYOUT_AT_END && layout.kind != LAYOUT_AT_START) {
        layout.kind = layout.kind == LAYOUT_OFFSET ? LAYOUT_PITCHED : LAYOUT_DENSE;
        return layout;
    }
    // A dense tensor would not do: unless its kernel takes an offset, it starts at unmapped memory.
    layout.kind = LAYOUT_AT_END;
    layout.shift = MOST_MARGIN;
    return layout;
}

bool placement_create(Placement *placement, const AssayTensor *form, int index, const char *name,
                      Needs needs, Layout layout) {
    AssayTensor *tensor = &placement->tensor;
    *tensor = *form;
    if (layout.spared >> index & 1)
        layout = spare(layout);
    const int size = assay_types[form->type].size;
    const int word = needs.device && needs.takes_words ? 4 : 1;
    const size_t align = (size_t)assay_max(assay_max(needs.align, word), size);
    set_strides(tensor, index, needs, (int)align / size,
                layout.kind == LAYOUT_PITCHED || layout.kind == LAYOUT_OFFSET);

    const size_t span = round_up(tensor_span(tensor), (size_t)word);
    const size_t base_align = align > BASE_ALIGNMENT ? align : BASE_ALIGNMENT;
    const size_t two_rows = 2 * (size_t)tensor->stride * (size_t)size;
    const size_t margin = LEAST_MARGIN + (two_rows < MOST_MARGIN ? two_rows : MOST_MARGIN);
    size_t before = round_up(margin + (size_t)index * STAGGER + layout.shift, base_align);
    const size_t allowed = (size_t)assay_max(needs.overread, needs.overwrite);
    size_t after = round_up(margin + allowed, 16);
    if (layout.kind == LAYOUT_OFFSET)
        before += (2 * (size_t)index + 1) * align;
    if (layout.kind == LAYOUT_AT_START)
        before = round_up(layout.shift, align);
    if (layout.kind == LAYOUT_AT_END)
        after = allowed + layout.shift;
    const bool ends_at_guard =
        layout.kind == LAYOUT_AT_END && (!needs.device || needs.device->calls->create_end_view);
    if (ends_at_guard)
        after = round_up(span + after, align) - span;
    // A launch plan takes its buffer to be aligned, and the offset to tell all.
    if (ends_at_guard && needs.device)
        before = round_up(before + span + after, base_align) - span - after;
    if (needs.device && (needs.fixed & FIXED_OFFSET))
        before = 0;

    const size_t total = before + span + after;
    const size_t identity[] = {(size_t)index, before, span, after, (size_t)tensor->stride};
    const uint64_t key = layout.shared ? hash_bytes(0, identity, sizeof identity) | 1 : 0;
    Buffer *buffer = placement->buffer = buffer_acquire(needs.device, total, key, name);
    if (!buffer)
        return false;
    placement->window = ends_at_guard ? buffer->end - total : buffer->start;
    placement->window_end = placement->window + total;
    placement->overwrite = (size_t)needs.overwrite;
    tensor->data = placement->window + before;
    tensor->buffer = ends_at_guard && needs.device
                         ? needs.device->calls->create_end_view(buffer->handle, total)
                         : buffer->handle;
    tensor->offset = needs.device ? (ptrdiff_t)before / size : 0;
    return true;
}

void placement_free(const Placement *placement) {
    Buffer *buffer = placement->buffer;
    if (buffer && placement->tensor.buffer != buffer->handle)
        buffer->device->calls->free_buffer(placement->tensor.buffer);
    buffer_release(buffer);
}

static size_t window_size(const Placement *placement) {
    return (size_t)(placement->window_end - placement->window);
}

void placement_paint(Placement *placement, int canary) {
    placement->canary = canary;
    char *data = placement->tensor.data;
    // The elements will be overwritten anyway, so a dense tensor's are not painted.
    char *resume =
        data + (assay_is_dense(&placement->tensor) ? assay_bytes(&placement->tensor) : 0);
    memset(placement->window, canary, (size_t)(data - placement->window));
    memset(resume, canary, (size_t)(placement->window_end - resume));
}

void placement_upload(const Placement *placement) {
    const Buffer *buffer = placement->buffer;
    if (buffer->handle)
        buffer->device->calls->write(placement->tensor.buffer, 0, placement->window,
                                     window_size(placement));
}

void placement_download(const Placement *placement) {
    const Buffer *buffer = placement->buffer;
    if (buffer->handle)
        buffer->device->calls->read(placement->tensor.buffer, 0, placement->window,
                                    window_size(placement));
}

void placement_set(const Placement *placement, AssayPoint at, const void *element) {
    const Buffer *buffer = placement->buffer;
    char *address = assay_address(&placement->tensor, at);
    const size_t size = (size_t)assay_types[placement->tensor.type].size;
    memcpy(address, element, size);
    if (buffer->handle)
        buffer->device->calls->write(placement->tensor.buffer,
                                     (size_t)(address - placement->window), address, size);
}

static bool is_intact(const char *start, const char *end, int canary) {
    return start >= end ||
           (*start == (char)canary && !memcmp(start, start + 1, (size_t)(end - start - 1)));
}

// How far the changed canaries reach from `edge` towards `limit`, rounded up to whole elements.
static size_t reach(const Placement *placement, const char *edge, const char *limit) {
    const ptrdiff_t step = limit > edge ? 1 : -1;
    while (limit != edge && limit[step > 0 ? -1 : 0] == (char)placement->canary)
        limit -= step;
    return round_up((size_t)((limit - edge) * step),
                    (size_t)assay_types[placement->tensor.type].size);
}

char *placement_damage(const Placement *placement, const char *name) {
    const AssayTensor *tensor = &placement->tensor;
    const char *start = tensor->data;
    const char *end = start + tensor_span(tensor);
    if (!is_intact(end + placement->overwrite, placement->window_end, placement->canary)) {
        const size_t bytes = reach(placement, end, placement->window_end);
        return text_format("writes %s%zu byte%s past the end of %s",
                           end + bytes >= placement->window_end ? "at least " : "", bytes,
                           bytes == 1 ? "" : "s", name);
    }
    if (!is_intact(placement->window, start, placement->canary)) {
        const size_t bytes = reach(placement, start, placement->window);
        return text_format("writes %zu byte%s before the start of %s", bytes, bytes == 1 ? "" : "s",
                           name);
    }
    for (int row = 1; row < assay_rows(tensor->shape) && !assay_is_dense(tensor); row++) {
        const char *gap = (const char *)assay_row(tensor, row - 1) + assay_row_bytes(tensor);
        if (!is_intact(gap + placement->overwrite, assay_row(tensor, row), placement->canary))
            return text_format("writes between the rows of %s, first after row %d", name, row - 1);
    }
    return NULL;
}
