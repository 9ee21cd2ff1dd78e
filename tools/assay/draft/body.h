// What a kernel's body shows about its arguments. Without a body, every answer is false or NULL.
#ifndef ASSAY_TOOLS_DRAFT_BODY_H
#define ASSAY_TOOLS_DRAFT_BODY_H

#include "tools/assay/draft/signature.h"

// `names` are parted by spaces.
bool body_mentions(const Signature *signature, const char *names);

// `(void)name` and `UNUSED(name)` are no uses.
bool body_ignores(const Signature *signature, const Argument *argument);

// Whether it has `pointer[...] = ` or `*pointer = `, and whether it has `+=` or the like there.
bool body_assigns(const Signature *signature, const Argument *pointer);
bool body_updates(const Signature *signature, const Argument *pointer);

// Whether the pointer is the first argument of a function that is named as a store.
bool body_calls_store(const Signature *signature, const Argument *pointer);

// Whether it only takes elements of the pointer, and so hands that to nothing that might write.
bool body_only_indexes(const Signature *signature, const Argument *pointer);

// Whether it uses the pointer only as `*pointer` or `pointer[0]`.
bool body_uses_one_element(const Signature *signature, const Argument *pointer);

// Whether the name is a factor in an index of the pointer.
bool body_steps_by(const Signature *signature, const Argument *pointer, const char *name);

// The variable of a loop that runs up to the number. It lasts.
const char *body_counter(const Signature *signature, const Argument *number);

// Whether the number stands beside a `sizeof`, or is added to an address that was cast to bytes.
bool body_counts_bytes(const Signature *signature, const Argument *number);

// Work-items are numbered along so many dimensions.
int body_dimensions(const Signature *signature);

// The variable that takes a work-item's number along a dimension.
const Token *body_index(const Signature *signature, int dimension);

// The argument that this variable is compared with.
const Argument *body_limit(const Signature *signature, const Token *index);

#endif
