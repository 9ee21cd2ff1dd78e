// Memory, text and time: the small things that every part needs.
#ifndef ASSAY_CORE_BASE_H
#define ASSAY_CORE_BASE_H

#include <assay/kernel.h>

#include <stdarg.h>
#include <stdnoreturn.h>

enum { EXIT_CASE_FAILED = 1, EXIT_BAD_INPUT = 2 };

// Prints the message after the program's name. die() then exits with EXIT_BAD_INPUT.
void warn_user(const char *format, ...) ASSAY_PRINTF(1);
noreturn void die(const char *format, ...) ASSAY_PRINTF(1);

// Calls the hook, if there is one, says that memory has run out, and exits as die() does.
noreturn void die_out_of_memory(void);
extern void (*on_out_of_memory)(void);

// For what a library has allocated, and is NULL only if it could not.
void *demand_memory(void *memory) __attribute__((returns_nonnull));

// These end the program when memory runs out. allocate() zeroes.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
void *duplicate(const void *memory, size_t size) __attribute__((returns_nonnull));

// Adds an item to an array that starts as NULL.
#define APPEND(array, count, item)                                                                 \
    ((array) = make_room((array), (count), sizeof(__typeof__(*(array)))), (array)[count] = (item), \
     (count)++)
void *make_room(void *array, int count, size_t size) __attribute__((returns_nonnull));

char *text_format(const char *format, ...) ASSAY_PRINTF(1) __attribute__((returns_nonnull));
char *text_vformat(const char *format, va_list args) __attribute__((format(printf, 1, 0)));
char *text_copy(const char *text) __attribute__((returns_nonnull));

// Extends `*text`, which may be NULL. The separator goes in only between two pieces.
void text_append(char **text, const char *separator, const char *format, ...) ASSAY_PRINTF(3);

// Writes a number and a NUL, and returns where that is. Long lists need the speed that printf
// lacks.
char *text_put_whole(char *place, long number);

// Either may be NULL.
bool text_equal(const char *a, const char *b);
bool text_ends_with(const char *text, const char *suffix);

// The number of the first line that holds `wanted`, or 0.
int text_find_line(const char *text, const char *wanted);

// A letter, a digit or an underscore.
bool is_name_character(char character);

// Cuts blanks from both ends, in place.
char *text_trim(char *text);

// Whether a user's text can stand between the '/' and '@' of a case's name.
bool is_name_part(const char *text, size_t longest);

// Steps through a list parted by spaces. Returns false at its end; a NULL list is empty.
enum { WORD_SIZE = 64 };
bool next_word(const char **list, char word[WORD_SIZE]);

int count_words(const char *list);

// The place of a word in such a list, in any letter case, or -1.
int find_word(const char *list, const char *word);

// "; did you mean X?" for the nearest word of the list, or else the whole list. To be freed.
char *suggest_word(const char *list, const char *mistyped);

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);
uint64_t hash_text(uint64_t seed, const char *text);

int64_t clock_ns(void);
double clock_seconds(void);

#endif
