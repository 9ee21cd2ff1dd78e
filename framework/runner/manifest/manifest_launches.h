// Reads the parts of a manifest that only a device has.
#ifndef ASSAY_RUNNER_MANIFEST_MANIFEST_LAUNCHES_H
#define ASSAY_RUNNER_MANIFEST_MANIFEST_LAUNCHES_H

#include "runner/manifest/manifest.h"

// One launch, and the list of them that a key holds.
void manifest_read_launch(Manifest *manifest, const Node *map, StepRole role);
void manifest_read_launches(Manifest *manifest, const char *key, StepRole role);

// What a launch gives a GLES or a Vulkan shader.
void manifest_read_shader_call(const Manifest *manifest, const Node *map, BoundStep *step);

// Refuses a word of `features` that cannot name an extension of the backend's API.
void manifest_check_extensions(const Manifest *manifest);

// Up to three expressions.
void manifest_read_sizes(const Manifest *manifest, const Node *node, const char *key,
                         const char *sizes[3]);

// The ImageKind that a word names, or -1.
int find_image_kind(const char *word);

// Reads a map such as {image: src, format: rgba}, all but what it is an image of. Returns that.
const Node *manifest_read_image(const Manifest *manifest, const Node *map, const char *key,
                                BoundArg *arg);

// From a text or a list of words.
Sampler manifest_read_sampler(const Manifest *manifest, const Node *words, const char *key);

#endif
