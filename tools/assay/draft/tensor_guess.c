// Guesses which tensor each pointer or image stands for.
#include "tools/assay/draft/draft.h"

#include "tools/assay/draft/body.h"

#include <stdlib.h>

#define INPUT_WORDS "src source in input lhs rhs x weights bias"
#define OUTPUT_WORDS "dst dest destination out output result res"

// What else the usual tensors are called.
static const char *const SYNONYMS[][2] = {
    {"src", "source in input"},
    {"dst", "dest destination out output result"},
    {"a", "lhs"},
    {"b", "rhs"},
    {"weights", "w weight filter kernel"},
    {"bias", "biases"},
    {"mask", "filter kernel weights window"},
};

static bool takes_tensor(const Argument *argument) {
    return argument->takes == TAKES_POINTER || argument->takes == TAKES_IMAGE;
}

static bool seems_written(const Signature *signature, const Argument *argument) {
    return body_assigns(signature, argument) || body_updates(signature, argument) ||
           body_calls_store(signature, argument) || words_have_any(argument->words, OUTPUT_WORDS);
}

static int count_pointers(const Signature *signature, Access declared) {
    int count = 0;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        count += takes_tensor(each) && each->access == declared;
    return count;
}

bool is_access_sure(const Signature *signature, const Argument *argument) {
    // Some pointer must be the output.
    const bool is_only_writable = count_pointers(signature, ACCESS_READ) > 0 &&
                                  count_pointers(signature, ACCESS_UNKNOWN) == 1 &&
                                  count_pointers(signature, ACCESS_WRITE) == 0 &&
                                  signature->result_type == NO_TYPE;
    return argument->access != ACCESS_UNKNOWN || seems_written(signature, argument) ||
           body_only_indexes(signature, argument) || is_only_writable ||
           words_have_any(argument->words, "src source in input");
}

Access guess_access(const Signature *signature, const Argument *argument) {
    if (argument->access != ACCESS_UNKNOWN)
        return argument->access;
    if (seems_written(signature, argument))
        return ACCESS_WRITE;
    if (body_only_indexes(signature, argument) && !body_ignores(signature, argument))
        return ACCESS_READ;
    // Where some pointers are const, those that are not are there to be written.
    for (int i = 0; i < signature->count; i++)
        if (takes_tensor(&signature->arguments[i]) &&
            signature->arguments[i].access == ACCESS_READ &&
            !words_have_any(argument->words, INPUT_WORDS))
            return ACCESS_WRITE;
    for (int i = 0; i < signature->count; i++)
        if (body_assigns(signature, &signature->arguments[i]))
            return ACCESS_READ;
    return words_have_any(argument->words, INPUT_WORDS) ? ACCESS_READ : ACCESS_UNKNOWN;
}

const char *tensor_argument(const Argument *argument, const char *name) {
    return argument->takes == TAKES_IMAGE ? lasting("%s(%s)", argument->type_name, name) : name;
}

static const Argument *pointer_to(const Draft *draft, int tensor) {
    for (int i = 0; i < draft->signature.count; i++)
        if (draft->signature.arguments[i].tensor == tensor)
            return &draft->signature.arguments[i];
    return NULL;
}

static bool is_needed(const Draft *draft, int tensor) {
    return draft_has_trait(draft, tensor, TRAIT_PRESENT) &&
           !draft_has_trait(draft, tensor, TRAIT_UNREAD);
}

static bool has_synonym(const Argument *argument, const char *name) {
    for (int i = 0; i < ASSAY_COUNT(SYNONYMS); i++)
        if (text_equal(SYNONYMS[i][0], name) && words_have_any(argument->words, SYNONYMS[i][1]))
            return true;
    return false;
}

// From the surest grounds to the weakest.
typedef enum { BY_NAME, BY_WORD, BY_SYNONYM, BY_ORDER, BY_ORDER_ALONE, GROUNDS_COUNT } Grounds;

static bool suits(const Draft *draft, const Argument *argument, int tensor, Grounds grounds) {
    const AssayOperand *operand = &draft->op->op.tensors[tensor];
    const Access access = guess_access(&draft->signature, argument);
    if (access == (operand->role == ASSAY_INPUT ? ACCESS_WRITE : ACCESS_READ) ||
        pointer_to(draft, tensor))
        return false;
    if (grounds == BY_NAME)
        return is_same_name(argument->name, operand->name) &&
               (access != ACCESS_UNKNOWN || !draft_has_trait(draft, tensor, TRAIT_UNREAD));
    if (!is_needed(draft, tensor))
        return false;
    if (grounds == BY_WORD)
        return words_spell(argument->words, operand->name);
    if (grounds == BY_SYNONYM)
        return has_synonym(argument, operand->name);
    return access != ACCESS_UNKNOWN || grounds == BY_ORDER_ALONE;
}

// A pointer's place is good grounds only if it leaves no choice. NULL if it does not.
static const char *doubt_of_order(const Draft *draft, const Argument *argument, int tensor) {
    const Signature *signature = &draft->signature;
    const AssayOperator *op = &draft->op->op;
    if (!is_access_sure(signature, argument))
        return "nothing shows whether it is read or written";
    int rivals = 0;
    for (int i = 0; i < operator_tensor_count(op); i++)
        rivals +=
            i != tensor && is_needed(draft, i) && op->tensors[i].role == op->tensors[tensor].role;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++)
        rivals += each != argument && takes_tensor(each) && each->tensor == NO_TENSOR &&
                  !body_ignores(signature, each) &&
                  guess_access(signature, each) == guess_access(signature, argument);
    if (rivals == 0)
        return NULL;
    return draft->forms.tensors[tensor].conditions[TRAIT_CONSTANT]
               ? "only its place suggests that, and if it is packed it needs `keep` and `prepare`"
               : "only its place suggests that";
}

static void match_pointers(Draft *draft) {
    Signature *signature = &draft->signature;
    for (Grounds grounds = 0; grounds < GROUNDS_COUNT; grounds++)
        for (Argument *each = signature->arguments; each < arguments_end(signature); each++)
            for (int tensor = 0; tensor < operator_tensor_count(&draft->op->op); tensor++)
                if (takes_tensor(each) && each->tensor == NO_TENSOR &&
                    suits(draft, each, tensor, grounds)) {
                    each->doubt = grounds >= BY_ORDER ? doubt_of_order(draft, each, tensor) : NULL;
                    each->tensor = tensor;
                }
}

// Where one switch decides whether a tensor is there, the pointers decide the switch.
static void set_switches(Draft *draft) {
    const AssayOperator *op = &draft->op->op;
    for (int i = 0; i < operator_tensor_count(op); i++) {
        const char *condition = draft->forms.tensors[i].conditions[TRAIT_PRESENT];
        const int param = condition ? operator_find_param(op, condition) : -1;
        if (param >= 0 && op->params[param].kind == ASSAY_BOOL)
            draft->settings[param].parts[0] = pointer_to(draft, i) != NULL;
    }
}

static bool holds_same_bits(int declared, int type) {
    return declared == type || (declared == ASSAY_U8 && type == ASSAY_QASYMM8);
}

// Sets the parameter that gives the tensor its type. Returns false if it cannot be the pointer's.
static bool settle_type(Draft *draft, const Argument *pointer, unsigned *settled) {
    const AssayOperator *op = &draft->op->op;
    const char *type = draft->forms.tensors[pointer->tensor].type;
    if (pointer->type == NO_TYPE || !type || strchr(type, '?'))
        return true;
    const int param = operator_find_param(op, type);
    for (int each = 0; each < ASSAY_TYPE_COUNT; each++) {
        const char *name = assay_types[each].name;
        if (!holds_same_bits(pointer->type, each) ||
            find_word(param < 0 ? type : op->params[param].choices, name) < 0)
            continue;
        if (param < 0 || *settled >> param & 1)
            return param < 0 || holds_same_bits(pointer->type, draft->settings[param].parts[0]);
        draft->settings[param].parts[0] = each;
        *settled |= 1U << param;
        return true;
    }
    return false;
}

static const char *types_of(const Draft *draft, int tensor) {
    const char *type = draft->forms.tensors[tensor].type;
    const int param = operator_find_param(&draft->op->op, type);
    return param < 0 ? type : lasting("%s, one of %s", type, draft->op->op.params[param].choices);
}

// The first tensor whose sizes are parameters as they are.
static int choose_main_tensor(const Draft *draft) {
    for (int i = 0; i < operator_tensor_count(&draft->op->op); i++) {
        const char *width = draft->forms.tensors[i].sizes[0];
        if (width && params_find_size(&draft->op->op, (Value[ASSAY_MAX_PARAMS]){0}, width))
            return i;
    }
    return 0;
}

bool guess_tensors(Draft *draft) {
    const AssayOperator *op = &draft->op->op;
    Signature *signature = &draft->signature;
    match_pointers(draft);
    set_switches(draft);
    draft->main_tensor = choose_main_tensor(draft);
    bool fits = true;
    unsigned settled = 0;
    for (Argument *each = signature->arguments; each < arguments_end(signature); each++) {
        if (each->tensor == NO_TENSOR) {
            fits &= !takes_tensor(each) || body_ignores(signature, each);
        } else if (words_have_any(each->words, "packed")) {
            each->advice = lasting("memory that `keep` names, and `prepare` fills from %s",
                                   op->tensors[each->tensor].name);
        } else if (settle_type(draft, each, &settled)) {
            const char *name = op->tensors[each->tensor].name;
            each->value = tensor_argument(each, name);
            if (text_equal(each->type_name, "image3d"))
                each->advice =
                    lasting("for four channels to a texel, {image3d: %s, pack: C}", name);
        } else {
            each->advice =
                lasting("%s is %s", op->tensors[each->tensor].name, types_of(draft, each->tensor));
            fits = false;
        }
    }
    for (int i = 0; i < operator_tensor_count(op); i++)
        fits &= pointer_to(draft, i) || !is_needed(draft, i) ||
                draft_has_trait(draft, i, TRAIT_CONSTANT);
    return fits;
}

// An input such as GEMM's c is read only under a parameter. A kernel that takes that parameter, and
// no pointer for the input, must find it in its output.
static bool starts_output(const Draft *draft, int input) {
    const char *unread = draft->forms.tensors[input].conditions[TRAIT_UNREAD];
    Number holds = {0};
    if (unread)
        free(expression_evaluate(unread, &(Scope){&draft->op->op, draft->settings}, &holds));
    for (int i = 0; i < ASSAY_MAX_PARAMS; i++)
        if (holds.reads >> i & 1 && draft->passed[i])
            return true;
    return false;
}

static void guess_init(Draft *draft, int output) {
    const AssayOperator *op = &draft->op->op;
    const Argument *pointer = pointer_to(draft, output);
    const char *start =
        body_updates(&draft->signature, pointer) && !body_assigns(&draft->signature, pointer)
            ? "0"
            : NULL;
    for (int i = 0; i < operator_tensor_count(op); i++)
        if (!pointer_to(draft, i) && starts_output(draft, i))
            start = op->tensors[i].name;
    if (start && !draft->init)
        draft->init = lasting("{%s: %s}", op->tensors[output].name, start);
}

void explain_missing_tensors(Draft *draft) {
    const AssayOperator *op = &draft->op->op;
    const char *values = NULL;
    for (int i = 0; i < operator_tensor_count(op); i++) {
        const AssayOperand *tensor = &op->tensors[i];
        if (pointer_to(draft, i) && tensor->role == ASSAY_OUTPUT)
            guess_init(draft, i);
        if (pointer_to(draft, i) || !is_needed(draft, i))
            continue;
        if (draft_has_trait(draft, i, TRAIT_CONSTANT))
            values =
                lasting("%s%s%s: " UNFINISHED, or_empty(values), values ? ", " : "", tensor->name);
        else
            texts_add_format(&draft->doubts, "no argument is known to take the %s %s",
                             tensor->role == ASSAY_INPUT ? "input" : "output", tensor->name);
    }
    draft->values = values ? lasting("{%s}", values) : NULL;
}
