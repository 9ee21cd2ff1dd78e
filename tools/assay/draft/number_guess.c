// Guesses what each argument that is a number stands for, from its name.
#include "tools/assay/draft/draft.h"

#include "tools/assay/draft/body.h"

#include <stdlib.h>

// A name this long may be cut short, as "thresh" is.
enum { SHORTEST_STEM = 4 };

// In place of a part of a layout, for the step from one column to the next.
#define ONE_ELEMENT "1"

static const char *const PARTS[RANK + 1] = {"width", "height", "channels", "batches", "count"};

static const char *const DIMENSION_WORDS[RANK + 1] = {
    "width w cols columns ncols nx",
    "height h rows nrows ny",
    "channels channel depth planes",
    "batches",
    "n count len length size num elements nelements numel total batch",
};

// These say nothing of what a size is the size of.
static const char PLAIN_WORDS[] = "u i m x y of in out src dst source dest input output image img "
                                  "mat matrix vec vector array data buf buffer pixels bytes";

// What else the usual parameters are called.
static const char *const SYNONYMS[][2] = {{"A", "alpha slope"}, {"B", "beta"}, {"Epsilon", "eps"}};

int dimension_named(const Argument *number) {
    for (int i = 0; i <= RANK; i++)
        if (words_have_any(number->words, DIMENSION_WORDS[i]))
            return i;
    return -1;
}

static bool is_named_for(const Argument *number, const Argument *pointer) {
    const char *name = number->name;
    return words_spell(number->words, pointer->name) ||
           (strncasecmp(name, "ld", 2) == 0 && is_same_name(name + 2, pointer->name));
}

static const Argument *pointer_named_by(const Signature *signature, const Argument *number) {
    const Argument *found = NULL;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        if (each->takes == TAKES_POINTER && is_named_for(number, each) &&
            (!found || strlen(each->name) > strlen(found->name)))
            found = each;
    return found;
}

// As in "in_stride" beside a pointer called `source`.
static const Argument *pointer_of_role(const Signature *signature, const Argument *number) {
    const bool is_output = words_have_any(number->words, "dst dest out output");
    if (!is_output && !words_have_any(number->words, "src source in input"))
        return NULL;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        if (each->takes == TAKES_POINTER &&
            (guess_access(signature, each) == ACCESS_WRITE) == is_output)
            return each;
    return NULL;
}

static const char *layout_part(const Argument *number) {
    const bool is_stride = words_have_any(number->words, "stride pitch step") ||
                           (strncasecmp(number->name, "ld", 2) == 0 && strlen(number->name) <= 4);
    if (!is_stride)
        return strncasecmp(number->name, "offset", strlen("offset")) == 0 ||
                       words_have_any(number->words, "offset off")
                   ? "offset"
                   : NULL;
    if (words_have_any(number->words, "col column"))
        return ONE_ELEMENT;
    if (words_have_any(number->words, "plane channel slice"))
        return "plane_stride";
    return words_have_any(number->words, "batch") ? "batch_stride" : "stride";
}

const Argument *guess_layout_owner(const Signature *signature, const Argument *number,
                                   const char **part) {
    *part = number->takes == TAKES_WHOLE && number->lanes == 1 ? layout_part(number) : NULL;
    if (!*part)
        return NULL;
    const Argument *owner = pointer_named_by(signature, number);
    owner = owner ? owner : pointer_of_role(signature, number);
    // Alone, "stride" is as likely to be that of every pointer as of the one before it.
    const bool is_bare =
        count_words(number->words) == 1 && strlen(number->name) <= strlen("stride");
    if (!owner && number > signature->arguments && number[-1].takes == TAKES_POINTER &&
        (!is_bare || text_equal(*part, "offset")))
        owner = number - 1;
    return owner;
}

const char *layout_doubt(const Signature *signature, const Argument *number) {
    return pointer_named_by(signature, number) || pointer_of_role(signature, number)
               ? NULL
               : "only its place after that pointer suggests it";
}

static const char *in_bytes_if(bool counts_bytes, const char *expression, AssayType type) {
    const int size = assay_types[type].size;
    return counts_bytes && size > 1 ? lasting("%s * %d", expression, size) : expression;
}

const char *layout_argument(const Signature *signature, const Argument *number, const char *tensor,
                            AssayType type) {
    const char *part;
    const Argument *owner = guess_layout_owner(signature, number, &part);
    const bool counts_bytes = strstr(owner->declaration, "void") ||
                              words_have_any(number->words, "bytes byte") ||
                              body_counts_bytes(signature, number);
    if (text_equal(part, ONE_ELEMENT))
        return lasting("%d", counts_bytes ? assay_types[type].size : 1);
    return in_bytes_if(counts_bytes, lasting("%s.%s", tensor, part), type);
}

static AssayType type_of(const Draft *draft, int tensor) {
    const char *text = draft->forms.tensors[tensor].type;
    for (int type = 0; text && type < ASSAY_TYPE_COUNT; type++)
        if (text_equal(assay_types[type].name, text))
            return (AssayType)type;
    Number type = {ASSAY_F32};
    if (text)
        free(expression_evaluate(text, &(Scope){&draft->op->op, draft->settings}, &type));
    return (AssayType)type.value;
}

static void note_passed(Draft *draft, const char *path) {
    const AssayOperator *op = &draft->op->op;
    const int *size = path ? params_find_size(op, draft->settings, path) : NULL;
    for (int i = 0; size && i < operator_param_count(op); i++)
        for (int part = 0; part < param_part_count(op->params[i].kind); part++)
            draft->passed[i] |= (unsigned)(size == &draft->settings[i].parts[part]) << part;
}

const char *pass_size(Draft *draft, int tensor, int dimension) {
    for (int i = 0; i < RANK; i++)
        if (i == dimension || dimension == RANK)
            note_passed(draft, draft->forms.tensors[tensor].sizes[i]);
    return lasting("%s.%s", draft->op->op.tensors[tensor].name, PARTS[dimension]);
}

const char *number_argument(const Signature *signature, const Argument *number,
                            const char *expression, bool is_real) {
    const bool is_as_written = text_equal(number->type_name, is_real ? "float" : "int");
    return signature->backend->language != LANGUAGE_OPENCL_C || is_as_written
               ? expression
               : lasting("%s(%s)", number->type_name, expression);
}

static bool is_named_as(const Argument *number, const char *name, bool is_exact) {
    // Shaders often start a uniform's name with a "u".
    const char *words = number->words + (strncmp(number->words, "u ", 2) == 0 ? 2 : 0);
    if (is_exact)
        return is_same_name(words, name);
    for (int i = 0; i < ASSAY_COUNT(SYNONYMS); i++)
        if (text_equal(SYNONYMS[i][0], name) && words_have_any(words, SYNONYMS[i][1]))
            return true;
    return strlen(words) >= SHORTEST_STEM && strncasecmp(words, name, strlen(words)) == 0;
}

// Returns "Alpha" or "Kernel.width", or NULL.
static const char *pass_param(Draft *draft, const Argument *number, bool is_exact, bool *is_real) {
    const AssayOperator *op = &draft->op->op;
    for (int i = 0; i < operator_param_count(op); i++) {
        const AssayParam *param = &op->params[i];
        const char *parts = param_part_names(param->kind);
        char part[WORD_SIZE] = "";
        const bool is_number = param->kind != ASSAY_ENUM && param->kind != ASSAY_TYPE &&
                               (param->kind != ASSAY_REAL || number->takes == TAKES_REAL);
        for (int j = 0; j < param_part_count(param->kind) && is_number; j++) {
            const bool has_parts = next_word(&parts, part);
            if (draft->passed[i] >> j & 1 || (has_parts && !is_exact) ||
                !(is_named_as(number, lasting("%s%s", param->name, part), is_exact) ||
                  (has_parts && is_named_as(number, lasting("%s%c", param->name, *part), true))))
                continue;
            draft->passed[i] |= 1U << j;
            *is_real = param->kind == ASSAY_REAL;
            return lasting("%s%s%s", param->name, has_parts ? "." : "", part);
        }
    }
    return NULL;
}

static const char *pass_layout(const Draft *draft, Argument *number) {
    const char *part;
    const Argument *owner = guess_layout_owner(&draft->signature, number, &part);
    const AssayOperator *op = &draft->op->op;
    if (owner && owner->tensor != NO_TENSOR) {
        number->doubt = layout_doubt(&draft->signature, number);
        return layout_argument(&draft->signature, number, op->tensors[owner->tensor].name,
                               type_of(draft, owner->tensor));
    }
    // Each stride that is passed differs from the others, so one for all must be the dense one.
    if (!owner && text_equal(part, "stride") && count_words(number->words) == 1)
        return in_bytes_if(body_counts_bytes(&draft->signature, number),
                           lasting("%s.width", op->tensors[draft->main_tensor].name),
                           type_of(draft, draft->main_tensor));
    return NULL;
}

static bool has_other_dimension(const Signature *signature, const Argument *number) {
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        if (each != number && each->takes == TAKES_WHOLE && dimension_named(each) >= 0 &&
            dimension_named(each) < RANK)
            return true;
    return false;
}

// As "window" in window_size, which may well be the size of no tensor. It lasts; or NULL.
static const char *find_foreign_word(const Argument *number, const Argument *owner) {
    char word[WORD_SIZE];
    for (const char *rest = number->words; next_word(&rest, word);)
        if (find_word(PLAIN_WORDS, word) < 0 && dimension_named(&(Argument){.words = word}) < 0 &&
            !(owner && find_word(owner->words, word) >= 0))
            return lasting("%s", word);
    return NULL;
}

static bool has_rival(const Signature *signature, const Argument *number) {
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        if (each != number && each->takes == TAKES_WHOLE && !layout_part(each) &&
            dimension_named(each) == dimension_named(number))
            return true;
    return false;
}

static const char *pass_dimension(Draft *draft, Argument *number) {
    const Signature *signature = &draft->signature;
    int dimension = dimension_named(number);
    if (dimension < 0 || number->takes != TAKES_WHOLE || layout_part(number))
        return NULL;
    const Argument *owner = pointer_named_by(signature, number);
    owner = owner ? owner : pointer_of_role(signature, number);
    const char *foreign = find_foreign_word(number, owner);
    if (foreign && has_rival(signature, number))
        return NULL;
    if (foreign)
        number->doubt = lasting("the word '%s' in its name may mean another size", foreign);
    const int tensor = owner && owner->tensor != NO_TENSOR ? owner->tensor : draft->main_tensor;
    if (number->lanes == 2 && dimension == RANK)
        return lasting("[%s, %s]", pass_size(draft, tensor, 0), pass_size(draft, tensor, 1));
    if (number->lanes > 1)
        return NULL;
    // Beside a height, or for an operator that works along an axis, a count is that of one line.
    if (dimension == RANK && (has_other_dimension(signature, number) ||
                              operator_find_param(&draft->op->op, "Axis") >= 0))
        dimension = words_have_any(number->words, "batch") ? RANK - 1 : 0;
    draft->is_flat |= dimension == RANK;
    return in_bytes_if(words_have_any(number->words, "bytes") ||
                           body_counts_bytes(signature, number),
                       pass_size(draft, tensor, dimension), type_of(draft, tensor));
}

// A clamp that the operator does not have is left open.
static const char *pass_limit(const Argument *number) {
    if (number->takes != TAKES_REAL || !words_have_any(number->words, "min max"))
        return NULL;
    return words_have_any(number->words, "min") ? "-inf" : "inf";
}

static void guess_number(Draft *draft, Argument *number) {
    bool is_real = false;
    const char *value = number->lanes == 1 ? pass_param(draft, number, true, &is_real) : NULL;
    value = value ? value : pass_layout(draft, number);
    value = value ? value : pass_dimension(draft, number);
    if (!value && number->lanes == 1)
        value = pass_param(draft, number, false, &is_real);
    if (!value && (value = pass_limit(number))) {
        number->doubt = "its name suggests a clamp, which this leaves open";
        is_real = true;
    }
    if (value)
        number->value =
            number->lanes > 1 ? value : number_argument(&draft->signature, number, value, is_real);
}

static const Argument *argument_for(const Draft *draft, const char *value) {
    for (int i = 0; i < draft->signature.count; i++)
        if (text_equal(draft->signature.arguments[i].value, value))
            return &draft->signature.arguments[i];
    return NULL;
}

// In a column-major `a`, a step along K is one of M elements, or of a whole stride.
static bool is_column_major(const Draft *draft) {
    const Signature *signature = &draft->signature;
    const Argument *a = argument_for(draft, "a");
    const Argument *rows = argument_for(draft, "M");
    const Argument *depth = argument_for(draft, "K");
    if (!a || !rows || !depth || !argument_for(draft, "N") || !argument_for(draft, "b"))
        return false;
    const char *counter = body_counter(signature, depth);
    return body_steps_by(signature, a, rows->name) ||
           (counter && body_steps_by(signature, a, counter));
}

// Assay's matrices are row-major, and a column-major product is that of its operands swapped.
static void swap_if_column_major(Draft *draft) {
    static const char *const SWAPS[][2] = {{"M", "N"}, {"a", "b"}, {"a.stride", "b.stride"}};
    draft->is_column_major = is_column_major(draft);
    for (int i = 0; i < ASSAY_COUNT(SWAPS) && draft->is_column_major; i++) {
        Argument *pair[] = {(Argument *)argument_for(draft, SWAPS[i][0]),
                            (Argument *)argument_for(draft, SWAPS[i][1])};
        for (int side = 0; side < 2; side++)
            if (pair[side])
                pair[side]->value = SWAPS[i][!side];
    }
}

static void doubt_repeats(Signature *signature) {
    for (Argument *each = signature->arguments; each < arguments_end(signature); each++)
        for (const Argument *other = signature->arguments; other < arguments_end(signature);
             other++)
            // One stride for all tensors is a width too.
            if (other != each && each->value && text_equal(each->value, other->value) &&
                !each->doubt && !layout_part(each) == !layout_part(other))
                each->doubt = lasting("%s has the same guess", other->name);
}

void guess_numbers(Draft *draft) {
    Signature *signature = &draft->signature;
    for (Argument *each = signature->arguments; each < arguments_end(signature); each++)
        if (each->takes == TAKES_WHOLE || each->takes == TAKES_REAL)
            guess_number(draft, each);
    doubt_repeats(signature);
    swap_if_column_major(draft);
}

static const char *advice_for(const Signature *signature, const Argument *argument) {
    if (argument->takes == TAKES_LOCAL)
        return "write local(BYTES)";
    if (argument->takes == TAKES_SAMPLER)
        return "write sampler(clamp_to_edge nearest), or the like";
    if (argument->takes == TAKES_POINTER || argument->takes == TAKES_IMAGE)
        return "a tensor, or memory that `keep` or `scratch` names";
    if (argument->takes == TAKES_OTHER)
        return backend_is_device(signature->backend)
                   ? "a struct or an array is a list of its numbers"
                   : "to pass a struct, write the call as C under `run`";
    return NULL;
}

void guess_leftovers(Draft *draft) {
    Signature *signature = &draft->signature;
    for (Argument *each = signature->arguments; each < arguments_end(signature); each++) {
        if (each->value || each->advice)
            continue;
        const bool is_number = each->takes == TAKES_WHOLE || each->takes == TAKES_REAL;
        const bool is_ignored = *each->name && body_ignores(signature, each);
        if (is_ignored && is_number && each->lanes == 1)
            each->value = number_argument(signature, each, "0", false);
        else if (is_ignored && strchr(each->declaration, '*') && each->takes != TAKES_LOCAL)
            each->value = "null";
        each->advice = each->value ? "it is not used" : advice_for(signature, each);
    }
}
