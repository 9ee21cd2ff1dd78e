// Assay's tensors and settings as the Compute Library's.
#ifndef ASSAY_PEERS_ACL_H
#define ASSAY_PEERS_ACL_H

#include "benchmark/peers/adapter.h"
#include "reference/border.h"

// The library forgets this one, which GCC 13 and later no longer bring in by the way.
#include <cstdint>

#include <arm_compute/runtime/Tensor.h>

namespace arm = arm_compute;

namespace acl {

arm::TensorInfo info_of(const AssayTensor &tensor);

// Copies between tensors whose rows match, though either may have gaps.
void copy(const AssayTensor &from, const arm::ITensor &to);
void copy(const arm::ITensor &from, const AssayTensor &to);

// The library's kernels read and write padding round each row, so they work on copies. Configuring
// a function settles that padding, and so the copies get their memory only in finish().
class Job : public peer::Job {
  public:
    explicit Job(AssayCall *call);

    arm::Tensor *tensor(const arm::TensorInfo &info);
    arm::Tensor *input(const AssayTensor &ours, const arm::TensorInfo &info);
    arm::Tensor *output(const AssayTensor &ours, const arm::TensorInfo &info);

    arm::Tensor *input(const AssayTensor &ours) {
        return input(ours, info_of(ours));
    }

    arm::Tensor *output(const AssayTensor &ours) {
        return output(ours, info_of(ours));
    }

    // Copies for tensors that belong to another of the library's objects.
    void feed(const AssayTensor &ours, const arm::ITensor *theirs);
    void fetch(const arm::ITensor *theirs, const AssayTensor &ours);

    // Makes a pyramid or an image of several planes, from the arguments of its init().
    template <class Holder, class... Arguments> Holder *holder(const Arguments &...arguments) {
        Holder &made = keep<Holder>();
        made.init(arguments...);
        allocations.emplace_back([&made] { made.allocate(); });
        return &made;
    }

    // Adds to what the job runs.
    void then(const peer::Step &step);

    // Makes a function that the job runs after any before it, for the adapter to configure.
    template <class Function> Function &function() {
        Function &made = keep<Function>();
        then([&made] { made.run(); });
        return made;
    }

    void finish() override;

  private:
    std::vector<peer::Step> allocations;
};

inline arm::BorderMode border_mode(Border border) {
    return border.mode == BORDER_UNDEFINED  ? arm::BorderMode::UNDEFINED
           : border.mode == BORDER_CONSTANT ? arm::BorderMode::CONSTANT
                                            : arm::BorderMode::REPLICATE;
}

// The adapter of a function that takes only a source and a destination.
template <class Function, class Operator> void plain(Job &job, const Operator &op) {
    job.function<Function>().configure(job.input(op.src), job.output(op.dst));
}

template <auto adapt> peer::Row row(const char *op, const char *variant = "acl") {
    return peer::Row::of<adapt>(op, "NEON", variant);
}

// A tensor of one row has no stride, so the border above and below it lands on the row itself.
constexpr const char *ROOM_FOR_BORDER = "Shape.height > 1";

template <auto adapt> peer::Row image_row(const char *op, const char *variant = "acl") {
    return row<adapt>(op, variant).only(peer::ONE_PLANE);
}

template <auto adapt> peer::Row bordered_row(const char *op, const char *variant = "acl") {
    return image_row<adapt>(op, variant).only(ROOM_FOR_BORDER);
}

} // namespace acl

#endif
