#include "kernels/gpu/moves/rearrange.h"

#include "kernels/common/joined_rows.h"

static int per_word(const AssayTensor *tensor) {
    return 4 / assay_types[tensor->type].size;
}

bool gpu_can_address(const AssayCall *call, const AssayTensor *view) {
    const AssayShape shape = view->shape;
    const ptrdiff_t steps = view->offset | (shape.height > 1 ? view->stride : 0) |
                            (shape.channels > 1 ? view->plane_stride : 0) |
                            (shape.batches > 1 ? view->batch_stride : 0);
    return !assay_gpu_info(call).is_gles || steps % per_word(view) == 0;
}

AssayLaunch gpu_gather_launch(const char *source, const char *entry, const AssayTensor *dst,
                              const AssayTensor *src, int zero_point) {
    const int one = dst->type == ASSAY_F16 ? 0x3C00 : 0x3F800000;
    return (AssayLaunch){.source = source,
                         .entry = entry,
                         .uses = "gather",
                         .defines = {{"SIZE", assay_types[dst->type].size}},
                         .args = {assay_arg_tensor(dst), assay_arg_tensor(src),
                                  assay_arg_int4(zero_point & 0xFF, one, 0, 0)}};
}

static bool same_shape(const AssayTensor *a, const AssayTensor *b) {
    return memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

static void copy_words(AssayCall *call, const AssayTensor *dst, const AssayTensor *src) {
    const int size = assay_types[dst->type].size;
    AssayTensor views[] = {*dst, *src};
    join_rows(views, ASSAY_COUNT(views), 3);
    const AssayLaunch launch = {.source = "copy",
                                .entry = "copy_rows",
                                .defines = {{"SIZE", size}},
                                .args = {assay_arg_tensor(&views[0]), assay_arg_tensor(&views[1])}};
    assay_gpu_map(call, &launch, COPY_ITEM_BYTES / size);
}

// A view that starts within a word is widened to the word's start, and what it gains is kept.
static void gather_placed(AssayCall *call, const AssayTensor *dst, const AssayTensor *src,
                          AssayPoint corner) {
    const int kept = assay_gpu_info(call).is_gles ? (int)(dst->offset % per_word(dst)) : 0;
    AssayTensor wide = *dst;
    wide.offset -= kept;
    wide.shape.width += kept;
    AssayLaunch launch = gpu_gather_launch("rearrange", "place", &wide, src, dst->zero_point);
    launch.args[GATHER_ARGS - 1].numbers[2] = kept;
    launch.args[GATHER_ARGS] = assay_arg_shape(src->shape);
    launch.args[GATHER_ARGS + 1] = assay_arg_int4(corner.x + kept, corner.y, corner.z, corner.n);
    gpu_gather(call, &launch, &wide);
}

void gpu_place(AssayCall *call, const AssayTensor *dst, const AssayTensor *src, AssayPoint corner) {
    if (same_shape(dst, src) && gpu_can_address(call, dst) && gpu_can_address(call, src))
        copy_words(call, dst, src);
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
    AssayLaunch launch = gpu_gather_launch("rearrange", "reshape", dst, src, 0);
    launch.args[GATHER_ARGS] = assay_arg_shape(src->shape);
    gpu_gather(call, &launch, dst);
}
