#include "benchmark/peers/acl/acl.h"

#include <arm_compute/runtime/Scheduler.h>

namespace acl {

static arm::DataType data_type(AssayType type) {
    using Type = arm::DataType;
    constexpr Type TYPES[] = {Type::U8,  Type::S16, Type::U16,     Type::S32,           Type::U32,
                              Type::F16, Type::F32, Type::QASYMM8, Type::QASYMM8_SIGNED};
    return TYPES[type];
}

static arm::TensorInfo plain_info(const AssayTensor &tensor) {
    const AssayShape shape = tensor.shape;
    const arm::TensorShape sizes(shape.width, shape.height, shape.channels, shape.batches);
    switch (tensor.type) {
    // Some image functions ask for a format, which a data type does not imply.
    case ASSAY_U8:
        return {sizes, arm::Format::U8};
    case ASSAY_S16:
        return {sizes, arm::Format::S16};
    case ASSAY_QASYMM8:
    case ASSAY_QASYMM8_SIGNED:
        return {sizes, 1, data_type(tensor.type), {tensor.scale, tensor.zero_point}};
    default:
        return {sizes, 1, data_type(tensor.type)};
    }
}

arm::TensorInfo info_of(const AssayTensor &tensor) {
    arm::TensorInfo info = plain_info(tensor);
    info.set_data_layout(tensor.layout == ASSAY_NHWC ? arm::DataLayout::NHWC
                                                     : arm::DataLayout::NCHW);
    return info;
}

static uint8_t *matching_row(const arm::ITensor &theirs, const AssayTensor &ours, int row) {
    const AssayPoint at = assay_row_start(ours.shape, row);
    const arm::Strides &strides = theirs.info()->strides_in_bytes();
    return theirs.buffer() + theirs.info()->offset_first_element_in_bytes() + at.y * strides[1] +
           at.z * strides[2] + at.n * strides[3];
}

void copy(const AssayTensor &from, const arm::ITensor &to) {
    for (int row = 0; row < assay_rows(from.shape); row++)
        memcpy(matching_row(to, from, row), assay_row(&from, row), assay_row_bytes(&from));
}

void copy(const arm::ITensor &from, const AssayTensor &to) {
    for (int row = 0; row < assay_rows(to.shape); row++)
        memcpy(assay_row(&to, row), matching_row(from, to, row), assay_row_bytes(&to));
}

Job::Job(AssayCall *call) : peer::Job(call) {
    arm::Scheduler::get().set_num_threads(call->threads);
}

arm::Tensor *Job::tensor(const arm::TensorInfo &info) {
    arm::Tensor &made = keep<arm::Tensor>();
    made.allocator()->init(info);
    // Some of its kernels write beyond the padding that they ask for, which would spoil the heap.
    allocations.emplace_back([this, &made] {
        constexpr size_t SLACK = 4096;
        auto &memory = keep<std::vector<uint8_t>>(made.info()->total_size() + 2 * SLACK);
        made.allocator()->import_memory(memory.data() + SLACK);
        made.info()->set_is_resizable(false);
    });
    return &made;
}

void Job::feed(const AssayTensor &ours, const arm::ITensor *theirs) {
    copy_in.emplace_back([=] { copy(ours, *theirs); });
}

void Job::fetch(const arm::ITensor *theirs, const AssayTensor &ours) {
    copy_out.emplace_back([=] { copy(*theirs, ours); });
}

arm::Tensor *Job::input(const AssayTensor &ours, const arm::TensorInfo &info) {
    arm::Tensor *theirs = tensor(info);
    feed(ours, theirs);
    return theirs;
}

arm::Tensor *Job::output(const AssayTensor &ours, const arm::TensorInfo &info) {
    arm::Tensor *theirs = tensor(info);
    fetch(theirs, ours);
    return theirs;
}

void Job::then(const peer::Step &step) {
    if (run)
        run = [before = run, step] {
            before();
            step();
        };
    else
        run = step;
}

void Job::finish() {
    for (const peer::Step &allocate : allocations)
        allocate();
}

} // namespace acl
