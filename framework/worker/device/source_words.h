// Cuts a kernel's source into words, for the few facts that no driver reports. It follows no #if,
// so what it finds holds for any of the branches.
#ifndef ASSAY_WORKER_DEVICE_SOURCE_WORDS_H
#define ASSAY_WORKER_DEVICE_SOURCE_WORDS_H

#include "worker/device/device.h"

// A name, a number, or any other one character. Comments and what is in quotes are left out.
typedef struct {
    const char *start;
    int length;
    int directive; // which one it is part of, counting from 1; or 0
} Word;

// Words from `first` up to `end`.
typedef struct {
    const Word *first, *end;
} Phrase;

typedef struct {
    char *text;
    Word *words; // an empty one lies before the first of `all`, and another after its last
    Phrase all;
} SourceWords;

// Those of the launch's defines, of the -D in its flags, and of its source.
SourceWords source_words(const Launch *launch);
void source_words_free(SourceWords *source);

bool word_is(const Word *word, const char *text);
bool word_starts_with(const Word *word, const char *prefix);
bool words_match(const Word *a, const Word *b);
bool word_is_name(const Word *word);

// A macro or a function.
typedef struct {
    Phrase parameters; // inside the brackets; NULL for a macro that has none
    Phrase body;
} Definition;

// Whether `name` is the word that a definition gives its name to.
bool read_definition(const SourceWords *source, const Word *name, Definition *definition);

#endif
