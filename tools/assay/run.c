// assay run
#include "core/backend.h"
#include "core/tensor.h"
#include "runner/cases/suites.h"
#include "runner/cli/startup.h"
#include "runner/files/output_file.h"
#include "runner/files/tensor_file.h"
#include "tools/assay/commands.h"
#include "validation/runner/checker.h"

#include <stdlib.h>
#include <string.h>

static const char USAGE[] = "Usage: assay run 'OPERATOR@Key=Value:...' TENSOR=FILE... [FLAGS]\n"
                            "Applies an operator to files, by default with the reference.\n"
                            "Example: assay run Sobel@Size=3 src=in.png dx=dx.npy dy=dy.npy";

static const Entry *choose_kernel(const Case *test, const char *backend, const char *variant) {
    if (!variant)
        variant =
            !backend || strcasecmp(backend, PORTABLE_BACKEND) == 0 ? REFERENCE_VARIANT : "default";
    char *names = NULL;
    char *conditions = NULL;
    const Entry *unfit = NULL;
    for (int i = 0; i < test->op->kernel_count; i++) {
        const Entry *kernel = test->op->kernels[i];
        text_append(&names, ", ", "%s/%s", kernel->row.backend, kernel->row.variant);
        if ((backend && strcasecmp(kernel->row.backend, backend) != 0) ||
            !text_equal(kernel->row.variant, variant))
            continue;
        if (entry_absence(kernel))
            die("%s cannot run here: %s", kernel->name, entry_absence(kernel));
        if (unfit && !text_equal(unfit->name, kernel->name))
            break;
        if (entry_admits(kernel, test->op, test->values, &test->plan)) {
            free(names);
            free(conditions);
            return kernel;
        }
        unfit = kernel;
        text_append(&conditions, ", or where ", "%s", kernel->row.supports);
    }
    if (unfit)
        die("%s takes only cases where %s", unfit->name, conditions);
    die("%s has no kernel %s/%s; it has: %s", test->op->op.name, backend ? backend : "*", variant,
        names);
}

// Sorts "TENSOR=FILE" arguments: each tensor's path, and the inputs' arguments themselves.
static void read_assignments(const AssayOperator *op, TextList arguments, const char **paths,
                             TextList *inputs) {
    for (int i = 1; i < arguments.count; i++) {
        const char *equals = strchr(arguments.items[i], '=');
        if (!equals || !equals[1])
            die("a file is given as TENSOR=FILE, as in src=photo.png, not '%s'",
                arguments.items[i]);
        char *name = text_format("%.*s", (int)(equals - arguments.items[i]), arguments.items[i]);
        const int index = operator_find_tensor(op, name);
        if (index < 0)
            die("%s has no tensor '%s'%s", op->name, name,
                suggest_word(operator_tensor_names(op), name));
        if (paths[index])
            die("%s is given twice", name);
        paths[index] = equals + 1;
        if (op->tensors[index].role == ASSAY_INPUT)
            inputs->items[inputs->count++] = arguments.items[i];
        free(name);
    }
}

static void plan_case(Case *test, const Suite *suite) {
    const AssayOperator *op = &test->op->op;
    if (suite->generator->count != 1)
        die("%s: run takes one case, not a sweep", suite->origin);
    Choice choice;
    suite_item(suite, 0, &choice);
    inputs_adapt(test->inputs, op, &choice);
    memcpy(test->values, choice.values, sizeof test->values);
    for (int i = 0; i < operator_param_count(op); i++)
        if (!op->params[i].preset && !(choice.given >> i & 1))
            die("%s: %s needs %s, which has no default", suite->origin, op->name,
                op->params[i].name);
    // A Shape that was typed must agree with the file.
    suite_item(suite, 0, &choice);
    for (int i = 0; i < operator_param_count(op); i++)
        if (choice.given >> i & 1)
            test->values[i] = choice.values[i];
    if (!case_plan(test, hosts.links))
        die("%s: %s", suite->origin, test->plan.refusal);
    const char *misfit = inputs_misfit(test->inputs, op, test->values, &test->plan);
    if (misfit)
        die("%s", misfit);
}

static void check_files(const Case *test, const char *const *paths) {
    const AssayOperator *op = &test->op->op;
    bool has_output = false;
    for (int i = 0; i < operator_tensor_count(op); i++) {
        const AssayTensor *tensor = &test->plan.tensors[i];
        if (op->tensors[i].role == ASSAY_INPUT && tensor_present(tensor) && !tensor->unread &&
            !inputs_cover(test->inputs, op, test->values, i))
            die("%s needs the input %s=FILE", op->name, op->tensors[i].name);
        if (op->tensors[i].role == ASSAY_INPUT || !paths[i])
            continue;
        if (!tensor_present(tensor))
            die("this case has no %s", op->tensors[i].name);
        for (int j = 0; j < i; j++)
            if (op->tensors[j].role == ASSAY_OUTPUT && paths[j] && same_file(paths[i], paths[j]))
                die("two outputs are both to be written to %s", paths[i]);
        tensor_file_check(paths[i], tensor);
        has_output = true;
    }
    if (!has_output)
        die("name a file for an output of %s; its tensors are: %s", op->name,
            operator_tensor_names(op));
}

static void warn_if_cut(const AssayOperator *op, const AssayTensor *outputs, int list) {
    const char *counter = op->tensors[list].counter;
    const AssayTensor *total = counter ? &outputs[operator_find_tensor(op, counter)] : NULL;
    const double count = total && total->data ? assay_get(total, (AssayPoint){0}) : 0;
    if (count > outputs[list].shape.height)
        warn_user("%s has room for only %d of the %.0f that were found", op->tensors[list].name,
                  outputs[list].shape.height, count);
}

static void write_outputs(const Case *test, Wire *reply, const char *const *paths) {
    const AssayOperator *op = &test->op->op;
    const int count = operator_tensor_count(op);
    AssayTensor outputs[ASSAY_MAX_TENSORS] = {0};
    for (int i = 0; i < count; i++)
        if (op->tensors[i].role == ASSAY_OUTPUT && tensor_present(&test->plan.tensors[i]))
            wire_tensor(reply, &outputs[i]);
    for (int i = 0; i < count; i++) {
        if (op->tensors[i].role == ASSAY_OUTPUT && paths[i]) {
            tensor_file_write(paths[i], &outputs[i], &op->tensors[i]);
            warn_if_cut(op, outputs, i);
        }
    }
    for (int i = 0; i < count; i++)
        free(outputs[i].data);
}

static int apply(const Case *test, const Entry *kernel, const char *const *paths) {
    Link *link = &hosts.links[kernel->host];
    if (checker_select_alone(link, test) != STATUS_PASSED)
        die("%s", link->fault);
    checker_begin(link, REQUEST_APPLY, kernel);
    Verdict verdict = checker_ask(link, test);
    const Status status = verdict.status;
    if (status == STATUS_PASSED)
        write_outputs(test, &link->reply, paths);
    else
        warn_user("%s: %s", kernel->name, verdict.errors);
    verdict_free(&verdict);
    return status == STATUS_PASSED    ? EXIT_SUCCESS
           : status == STATUS_SKIPPED ? EXIT_BAD_INPUT
                                      : EXIT_CASE_FAILED;
}

int command_run_operator(int argc, char **argv) {
    const char *backend = NULL;
    const char *variant = NULL;
    const Option options[] = {
        {"backend", "NAME", "use this backend's kernel", .text = &backend},
        {"variant", "NAME", "use this variant, not `default`", .text = &variant},
        {0}};
    const TextList arguments =
        options_parse(argc, argv, USAGE, (const Option *const[]){options, WORKER_OPTIONS, NULL});
    if (arguments.count == 0)
        die("an operator is needed\n%s", USAGE);
    catalogue_open();
    const Suite suite = suite_from_text(arguments.items[0], arguments.items[0]);
    const char *paths[ASSAY_MAX_TENSORS] = {0};
    TextList assignments = {(const char *[ASSAY_MAX_TENSORS]){0}};
    read_assignments(&suite.op->op, arguments, paths, &assignments);
    if (assignments.count == 0)
        die("%s needs the input %s=FILE", suite.op->op.name, suite.op->op.tensors[0].name);
    const InputSet inputs = inputs_from_flags(assignments);
    Case test = {suite.op, suite.name, .inputs = &inputs};
    plan_case(&test, &suite);
    check_files(&test, paths);
    const int status = apply(&test, choose_kernel(&test, backend, variant), paths);
    return hosts_close() ? status : EXIT_CASE_FAILED;
}
