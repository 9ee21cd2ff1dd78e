// Outlines an operator for a kernel that fits none of Assay's.
#include "tools/assay/draft/draft.h"

#include "tools/assay/draft/body.h"

#include <ctype.h>
#include <stdlib.h>

#define RESULT "result"

static bool is_tensor(const Signature *signature, const Argument *argument) {
    return (argument->takes == TAKES_POINTER || argument->takes == TAKES_IMAGE) &&
           *argument->name && !body_ignores(signature, argument);
}

static bool is_parameter(const Signature *signature, const Argument *argument) {
    const char *part;
    return (argument->takes == TAKES_WHOLE || argument->takes == TAKES_REAL) &&
           argument->lanes == 1 && isalpha((unsigned char)*argument->name) &&
           !body_ignores(signature, argument) && !guess_layout_owner(signature, argument, &part);
}

static const char *parameter_name(const Argument *number) {
    return lasting("%c%s", toupper((unsigned char)*number->name), number->name + 1);
}

// The size of the tensors along each dimension, as far as the names tell.
typedef struct {
    const char *sizes[RANK];
    int rank;
    bool is_made_up; // no argument gives a size, so a parameter N is added
} Outline;

static Outline outline_sizes(const Signature *signature) {
    Outline outline = {0};
    int wholes = 0;
    const Argument *last = NULL;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++) {
        if (each->takes != TAKES_WHOLE || !is_parameter(signature, each))
            continue;
        wholes++;
        last = each;
        if (dimension_named(each) >= 0)
            outline.sizes[dimension_named(each) % RANK] = parameter_name(each);
    }
    outline.is_made_up = wholes == 0;
    if (wholes <= 1)
        return (Outline){{last ? parameter_name(last) : "N"}, 1, outline.is_made_up};
    while (outline.rank < RANK && outline.sizes[outline.rank])
        outline.rank++;
    return outline.rank == wholes ? outline : (Outline){0};
}

static const char *shape_text(const Outline *outline) {
    const char *text = outline->rank > 0 ? outline->sizes[0] : UNFINISHED;
    for (int i = 1; i < outline->rank; i++)
        text = lasting("%s, %s", text, outline->sizes[i]);
    return text;
}

static int type_of(const Argument *pointer) {
    return pointer->type == ASSAY_F64 ? NO_TYPE : pointer->type;
}

static void write_parameters(FILE *file, Signature *signature, const Outline *outline) {
    fputs("parameters:\n", file);
    if (outline->is_made_up)
        fputs("  N: {min: 1}\n", file);
    for (Argument *each = signature->arguments; each < arguments_end(signature); each++) {
        if (!is_parameter(signature, each))
            continue;
        const bool is_real = each->takes == TAKES_REAL;
        fprintf(file, "  %s: %s\n", yaml_scalar(parameter_name(each)),
                is_real ? "{type: real, default: 1, min: -4, max: 4}" : "{min: 1}");
        const bool counts_bytes = !is_real && body_counts_bytes(signature, each);
        each->value =
            counts_bytes ? NULL : number_argument(signature, each, parameter_name(each), is_real);
        each->advice = counts_bytes ? lasting("%s, in bytes", parameter_name(each)) : NULL;
    }
}

// Returns how many there are.
static int write_tensors(FILE *file, Draft *draft, const Outline *outline, bool of_outputs) {
    Signature *signature = &draft->signature;
    int count = 0;
    fputs(of_outputs ? "outputs:\n" : "inputs: # sizes run from the fastest to the slowest\n",
          file);
    for (Argument *each = signature->arguments; each < arguments_end(signature); each++) {
        if (!is_tensor(signature, each) ||
            (guess_access(signature, each) == ACCESS_WRITE) != of_outputs)
            continue;
        fprintf(file, "  %s: {type: %s, shape: [%s]}\n", yaml_scalar(each->name),
                type_of(each) == NO_TYPE ? UNFINISHED : assay_types[each->type].name,
                body_uses_one_element(signature, each) ? "1" : shape_text(outline));
        if (!is_access_sure(signature, each))
            texts_add_format(&draft->doubts,
                             "check that %s is an %s: nothing shows whether it is written",
                             each->name, of_outputs ? "output" : "input");
        each->value = tensor_argument(each, each->name);
        count++;
    }
    return count;
}

static void pass_layouts(Signature *signature) {
    for (Argument *each = signature->arguments; each < arguments_end(signature); each++) {
        const char *part;
        const Argument *owner = guess_layout_owner(signature, each, &part);
        if (!owner || !owner->value || type_of(owner) == NO_TYPE)
            continue;
        const char *fact = layout_argument(signature, each, owner->name, (AssayType)owner->type);
        each->value = number_argument(signature, each, fact, false);
        each->doubt = layout_doubt(signature, each);
    }
}

// The reference is left open: a kernel that stood as its own reference would always pass.
static void write_reference(FILE *file, const Signature *signature, const Outline *outline,
                            bool has_result) {
    char *list = outline->is_made_up ? text_copy("N") : NULL;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        if (is_parameter(signature, each) || is_tensor(signature, each))
            text_append(
                &list, ", ", "%s",
                yaml_scalar(is_tensor(signature, each) ? each->name : parameter_name(each)));
    fprintf(file,
            "reference: # your own plain C, which says what is right\n"
            "  source: " UNFINISHED "\n  entry: " UNFINISHED "\n  args: [%s%s]\n",
            or_empty(list), has_result ? ", " RESULT : "");
    free(list);
}

// For a tensor that no pointer is known to stand for.
static void write_placeholder(FILE *file, const Signature *signature, const char *name) {
    for (int i = 0; i < signature->count; i++)
        if (is_same_name(signature->arguments[i].name, name))
            name = lasting("other_%s", name);
    fprintf(file, "  %s: {type: " UNFINISHED ", shape: [" UNFINISHED "]}\n", name);
}

static void doubt_sole_size(Draft *draft, const Outline *outline) {
    if (outline->rank == 1 && !outline->is_made_up &&
        dimension_named(&(Argument){.words = words_of(outline->sizes[0])}) < 0)
        texts_add_format(&draft->doubts,
                         "check that %s is the tensors' size: its name does not say so",
                         outline->sizes[0]);
}

void write_skeleton(FILE *file, Draft *draft) {
    Signature *signature = &draft->signature;
    const Outline outline = outline_sizes(signature);
    fprintf(file, "new_operator: %s\n", yaml_scalar(draft->op_name));
    write_parameters(file, signature, &outline);
    if (write_tensors(file, draft, &outline, false) == 0)
        write_placeholder(file, signature, "x");
    const int outputs = write_tensors(file, draft, &outline, true);
    const bool has_result = outputs == 0 && signature->result_type != NO_TYPE;
    if (has_result)
        fprintf(
            file, "  " RESULT ": {type: %s, shape: [1]}\n",
            assay_types[signature->result_type == ASSAY_F64 ? ASSAY_F32 : signature->result_type]
                .name);
    else if (outputs == 0)
        write_placeholder(file, signature, "y");
    write_reference(file, signature, &outline, has_result);
    fputs("---\n", file);
    doubt_sole_size(draft, &outline);
    pass_layouts(signature);
    guess_leftovers(draft);
    draft->result = has_result ? RESULT : NULL;
    if (backend_is_device(signature->backend))
        guess_launch(draft, body_dimensions(signature) == outline.rank ? outline.sizes
                                                                       : (const char *[RANK]){0});
}
