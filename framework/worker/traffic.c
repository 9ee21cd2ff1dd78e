#include "worker/traffic.h"

#include "core/params.h"
#include "core/tensor.h"

#include <math.h>

static double share_read(const AssayOperator *op, const void *args, const AssayTensor *input) {
    if (input->unread)
        return 0;
    return op->share_read ? fmin(fmax(op->share_read(args, input), 0), 1) : 1;
}

static double share_inside(int size, int start_rim, int end_rim) {
    return fmax((double)size - start_rim - end_rim, 0) / size;
}

// A network puts outputs in place whatever the case says.
static bool is_in_place(const AssayOperator *op, const void *args, int index) {
    const AssayTensor *output = args_tensor(op, args, index);
    const char *name = op->tensors[index].in_place;
    const int input = name ? operator_find_tensor(op, name) : -1;
    return input >= 0 && (output->in_place ||
                          (output->data && output->data == args_tensor(op, args, input)->data));
}

static double share_written(const AssayTensor *output) {
    return share_inside(output->shape.width, output->rim.left, output->rim.right) *
           share_inside(output->shape.height, output->rim.top, output->rim.bottom);
}

double traffic_of(const AssayOperator *op, const void *args) {
    double bytes = 0;
    for (int i = 0; i < operator_tensor_count(op); i++) {
        const AssayTensor *tensor = args_tensor(op, args, i);
        const AssayOperand *operand = &op->tensors[i];
        if (!tensor_present(tensor))
            continue;
        if (operand->role == ASSAY_INPUT)
            bytes += round((double)assay_bytes(tensor) * share_read(op, args, tensor));
        else if (operand->role == ASSAY_OUTPUT && !operand->counter && !is_in_place(op, args, i))
            bytes += round((double)assay_bytes(tensor) * share_written(tensor));
    }
    return bytes;
}
