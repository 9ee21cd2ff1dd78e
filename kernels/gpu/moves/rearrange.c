#include "kernels/gpu/moves/rearrange.h"

#include "kernels/common/joined_rows.h"

static int per_word(const AssayTensor *tensor) {
    return 4 / assay_types[tensor->type].size;
}

AssayTensor as_integers(const AssayTensor *tensor) {
    const int size = assay_types[tensor->type].size;
    AssayTensor view = *tensor;
    view.type = size == 4 ? ASSAY_S32 : size == 2 ? ASSAY_S16 : ASSAY_U8;
    return view;
}

bool gpu_can_address(const AssayCall *call, const AssayTensor *view) {
    const AssayShape shape = view->shape;
    const ptrdiff_t steps = view->offset | (shape.height > 1 ? view->stride : 0) |
                            (shape.channels > 1 ? view->plane_stride : 0) |
                            (shape.batches > 1 ? view->batch_stride : 0);
    return !rows_start_on_words(call) || steps % per_word(view) == 0;
}

void gpu_gather(AssayCall *call, AssayLaunch launch, const AssayTensor *dst, const AssayTensor *src,
                int zero_point) {
    const AssayTensor to = as_integers(dst);
    const AssayTensor from = as_integers(src);
    launch.uses = "gather";
    assay_add_arg(&launch, assay_output("dst", &to));
    assay_add_arg(&launch, assay_input("src", &from));
    assay_add_arg(&launch, assay_int("zero_bits", zero_point & 0xFF));
    assay_add_arg(&launch, assay_int("one_bits", dst->type == ASSAY_F16 ? 0x3C00 : 0x3F800000));
    assay_gpu_launch_rows(call, &launch, dst->shape, GATHER_SPAN);
}

static bool same_shape(const AssayTensor *a, const AssayTensor *b) {
    return memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

void gpu_copy_words(AssayCall *call, const AssayTensor *dst, const AssayTensor *src) {
    const int size = assay_types[dst->type].size;
    AssayTensor views[] = {as_integers(dst), as_integers(src)};
    join_rows(views, ASSAY_COUNT(views), 3);
    const AssayLaunch launch = {
        .source = "copy",
        .entry = "copy_rows",
        .args = {packet_output("dst", &views[0]), packet_input("src", &views[1])}};
    assay_gpu_map(call, &launch, COPY_ITEM_BYTES / size);
}

// A view that starts within a word is widened to the word's start, and what it gains is kept.
static void gather_placed(AssayCall *call, const AssayTensor *dst, const AssayTensor *src,
                          AssayPoint corner) {
    const int kept = rows_start_on_words(call) ? (int)(dst->offset % per_word(dst)) : 0;
    AssayTensor wide = *dst;
    wide.offset -= kept;
    wide.shape.width += kept;
    corner.x += kept;
    const AssayLaunch launch = {.source = "rearrange",
                                .entry = "place",
                                .args = {assay_shape("src_shape", src->shape),
                                         assay_point("corner", corner),
                                         assay_int("kept_columns", kept)}};
    gpu_gather(call, launch, &wide, src, dst->zero_point);
}

void gpu_place(AssayCall *call, const AssayTensor *dst, const AssayTensor *src, AssayPoint corner) {
    if (same_shape(dst, src) && gpu_can_address(call, dst) && gpu_can_address(call, src))
        gpu_copy_words(call, dst, src);
    else
        gather_placed(call, dst, src, corner);
}

// A tensor with no gaps can take the shape of the other, and then rows are copied whole.
static bool take_shape(const AssayCall *call, AssayTensor *view, const AssayTensor *other) {
    AssayTensor reshaped = assay_tensor(view->type, other->shape);
    reshaped.data = view->data;
    reshaped.buffer = view->buffer;
    reshaped.offset = view->offset;
    if (!assay_is_dense(view) || !gpu_can_address(call, &reshaped))
        return false;
    *view = reshaped;
    return true;
}

void gpu_copy_in_order(AssayCall *call, const AssayTensor *dst, const AssayTensor *src) {
    AssayTensor to = *dst;
    AssayTensor from = *src;
    if (same_shape(dst, src) || take_shape(call, &to, src) || take_shape(call, &from, dst)) {
        gpu_place(call, &to, &from, (AssayPoint){0});
        return;
    }
    const AssayLaunch launch = {
        .source = "rearrange", .entry = "reshape", .args = {assay_shape("src_shape", src->shape)}};
    gpu_gather(call, launch, dst, src, 0);
}
