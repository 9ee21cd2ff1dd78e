#include "validation/runner/stray_access.h"

#include "core/backend.h"
#include "core/base.h"

enum { NO_TENSOR = -1 };

static Status run_at_guard(Link *link, const Case *test, const Entry *kernel, bool at_end,
                           int tensor) {
    wire_put_int(checker_begin(link, REQUEST_GUARD, kernel), at_end);
    wire_put_int(&link->request, tensor);
    const Status status = link_ask(link, case_timeout(test));
    return status == STATUS_PASSED ? (Status)wire_get_int(&link->reply) : status;
}

void stray_access_name(Link *links, const Case *test, const Entry *kernel, Verdict *verdict) {
    if (verdict->status != STATUS_CRASHED ||
        backend_named(kernel->row.backend)->language != LANGUAGE_CUDA)
        return;
    const Case own = case_with_values(test, entry_values(kernel));
    Link *link = &links[kernel->host];
    // No tensor is blamed for a kernel that crashes with all of them far from their guards.
    if (checker_select(links, kernel->host, &own) != STATUS_PASSED ||
        run_at_guard(link, &own, kernel, true, NO_TENSOR) != STATUS_PASSED)
        return;
    const AssayOperator *op = &test->op->op;
    Status status = STATUS_PASSED;
    for (int i = 0; i < 2 * operator_tensor_count(op) && status == STATUS_PASSED; i++) {
        const bool at_end = i % 2 == 0;
        status = run_at_guard(link, &own, kernel, at_end, i / 2);
        if (status == STATUS_CRASHED)
            text_append(&verdict->errors, "\n", "the access is %s of %s",
                        at_end ? "past the end" : "before the start", op->tensors[i / 2].name);
    }
}
