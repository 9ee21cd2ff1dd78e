// Guesses how a kernel for a device is launched.
#include "tools/assay/draft/draft.h"

#include "runner/files/yaml_tree.h"
#include "tools/assay/draft/body.h"

static bool declares_group_size(const Signature *signature) {
    for (const Token *token = signature->first; token < signature->body; token++)
        if (token_is(token, "reqd_work_group_size"))
            return true;
    return false;
}

// A work-item that stores a vector does the work of several.
static const char *per_vector(Draft *draft, const char *size) {
    const Signature *signature = &draft->signature;
    for (const Argument *each = signature->arguments; each < arguments_end(signature); each++) {
        if (!size || each->takes != TAKES_POINTER || each->lanes == 1 ||
            guess_access(signature, each) != ACCESS_WRITE)
            continue;
        texts_add_format(&draft->conditions, "%s %% %d == 0", size, each->lanes);
        return lasting("%s / %d", size, each->lanes);
    }
    return size;
}

// The argument's value without any cast, or NULL.
static const char *plain_value(const Argument *limit) {
    if (!limit || !limit->value || limit->lanes > 1)
        return NULL;
    const char *open = strchr(limit->value, '(');
    return open ? lasting("%.*s", (int)(strlen(open) - strlen("()")), open + 1) : limit->value;
}

void guess_launch(Draft *draft, const char *const *sizes) {
    const Signature *signature = &draft->signature;
    const int count = body_dimensions(signature);
    // A CUDA kernel that finds its place by the size of its block can take any size.
    const bool uses_groups =
        body_mentions(signature,
                      "get_group_id get_local_id get_local_size get_num_groups __shared__") ||
        (body_mentions(signature, "threadIdx") && !body_mentions(signature, "blockDim"));
    // What a group of its own does with its work-items cannot be told from names.
    const bool is_tiled = !body_mentions(signature, "get_global_id gl_GlobalInvocationID blockDim");
    for (int i = 0; i < assay_max(count, 1); i++) {
        const Token *index = body_index(signature, i);
        const char *usual = i == 0 ? per_vector(draft, sizes[0]) : sizes[i];
        const char *limit = index ? plain_value(body_limit(signature, index)) : NULL;
        const char *size = limit && usual == sizes[i] ? limit : usual;
        LIST_ADD(draft->global, text_copy(size && !is_tiled ? size : UNFINISHED));
    }
    if (uses_groups && !declares_group_size(signature))
        draft->local = UNFINISHED;
}

static bool starts_with_rows(const Signature *signature) {
    const Token *index = body_index(signature, 0);
    return index && words_have_any(words_of(keep_forever(token_text(index))), "row");
}

void guess_launch_for_operator(Draft *draft) {
    const Signature *signature = &draft->signature;
    const Argument *output = NULL;
    for (const Argument *each = signature->arguments; each < arguments_end(signature) && !output;
         each++)
        if (each->tensor != NO_TENSOR && draft->op->op.tensors[each->tensor].role == ASSAY_OUTPUT)
            output = each;
    const char *sizes[3] = {0};
    const int count = body_dimensions(signature);
    draft->is_flat = count == 1 && (draft->is_flat || !draft->passed[0]);
    const bool is_turned = count > 1 && starts_with_rows(signature) && !draft->is_column_major;
    for (int i = 0; i < count && output; i++)
        sizes[i] = pass_size(draft, output->tensor,
                             draft->is_flat       ? RANK
                             : is_turned && i < 2 ? !i
                                                  : i);
    guess_launch(draft, sizes);
}
