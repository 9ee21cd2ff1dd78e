#include "core/base.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *program_name(void) {
#if defined(__BIONIC__)
    return getprogname();
#else
    return program_invocation_short_name;
#endif
}

__attribute__((format(printf, 1, 0))) static void print_message(const char *format, va_list args) {
    char *message = text_vformat(format, args);
    fprintf(stderr, "%s: %s\n", program_name(), message);
    free(message);
}

void warn_user(const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_message(format, args);
    va_end(args);
}

void die(const char *format, ...) {
    fflush(stdout);
    va_list args;
    va_start(args, format);
    print_message(format, args);
    va_end(args);
    // Other threads may be at work, so exit handlers must not run.
    _Exit(EXIT_BAD_INPUT);
}

void (*on_out_of_memory)(void);

void die_out_of_memory(void) {
    if (on_out_of_memory)
        on_out_of_memory();
    fflush(stdout);
    fprintf(stderr, "%s: out of memory\n", program_name());
    _Exit(EXIT_BAD_INPUT);
}

void *demand_memory(void *memory) {
    if (!memory)
        die_out_of_memory();
    return memory;
}

void *allocate(size_t count, size_t size) {
    return demand_memory(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *memory, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count ? count : 1, size, &bytes))
        die_out_of_memory();
    return demand_memory(realloc(memory, bytes));
}

void *duplicate(const void *memory, size_t size) {
    void *copy = reallocate(NULL, size, 1);
    return size ? memcpy(copy, memory, size) : copy;
}

void *make_room(void *array, int count, size_t size) {
    // The capacity is the next power of two, so it needs no field of its own.
    const bool full = (count & (count - 1)) == 0;
    return full || !array ? reallocate(array, 2 * (size_t)count, size) : array;
}

char *text_vformat(const char *format, va_list args) {
    char *text = NULL;
    return demand_memory(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = text_vformat(format, args);
    va_end(args);
    return text;
}

char *text_copy(const char *text) {
    return demand_memory(strdup(text));
}

void text_append(char **text, const char *separator, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *piece = text_vformat(format, args);
    va_end(args);
    char *old = *text;
    *text = old && *old ? text_format("%s%s%s", old, separator, piece) : text_copy(piece);
    free(old);
    free(piece);
}

char *text_put_whole(char *place, long number) {
    if (number < 0)
        *place++ = '-';
    char *end = place + 1;
    for (long rest = number / 10; rest != 0; rest /= 10)
        end++;
    *end = '\0';
    for (char *digit = end; digit > place; number /= 10)
        *--digit = (char)('0' + labs(number % 10));
    return end;
}

bool text_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_ends_with(const char *text, const char *suffix) {
    const size_t length = strlen(text);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

int text_find_line(const char *text, const char *wanted) {
    const char *found = strstr(text, wanted);
    int line = found != NULL;
    for (; found && text < found; text++)
        line += *text == '\n';
    return line;
}

bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    for (size_t end = strlen(text); end > 0 && isspace((unsigned char)text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

bool is_name_part(const char *text, size_t longest) {
    for (const char *at = text; *at; at++)
        if (*at == '/' || *at == '@' || iscntrl((unsigned char)*at))
            return false;
    return strlen(text) <= longest;
}

bool next_word(const char **list, char word[WORD_SIZE]) {
    if (!*list)
        return false;
    *list += strspn(*list, " ");
    const size_t length = strcspn(*list, " ");
    const size_t kept = length < WORD_SIZE ? length : WORD_SIZE - 1;
    memcpy(word, *list, kept);
    word[kept] = '\0';
    *list += length;
    return length > 0;
}

int count_words(const char *list) {
    int count = 0;
    for (char word[WORD_SIZE]; next_word(&list, word);)
        count++;
    return count;
}

int find_word(const char *list, const char *word) {
    char listed[WORD_SIZE];
    for (int i = 0; next_word(&list, listed); i++)
        if (strcasecmp(listed, word) == 0)
            return i;
    return -1;
}

static int edit_distance(const char *word, const char *typed) {
    const int length = (int)strlen(word);
    int row[WORD_SIZE] = {0};
    for (int j = 0; j <= length; j++)
        row[j] = j;
    for (int i = 0; typed[i]; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
            const bool differs = tolower((unsigned char)typed[i]) != tolower(word[j - 1]);
            const int best = assay_min(diagonal + differs, assay_min(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

char *suggest_word(const char *list, const char *mistyped) {
    const int length = (int)strnlen(mistyped, WORD_SIZE);
    int least = length < WORD_SIZE ? assay_min(length, 2 + length / 3) + (length > 3) : 0;
    char nearest[WORD_SIZE] = "";
    char word[WORD_SIZE];
    for (const char *rest = list; least > 0 && next_word(&rest, word);) {
        const int distance = edit_distance(word, mistyped);
        if (distance < least) {
            least = distance;
            memcpy(nearest, word, sizeof nearest);
        }
    }
    return *nearest ? text_format("; did you mean %s?", nearest)
                    : text_format("; the choices are: %s", list ? list : "(none)");
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    AssayRandom mixer = {seed + size};
    for (size_t done = 0; done < size; done += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done, size - done < 8 ? size - done : 8);
        mixer.state = assay_random_bits(&mixer) ^ word;
    }
    return assay_random_bits(&mixer);
}

uint64_t hash_text(uint64_t seed, const char *text) {
    return hash_bytes(seed, text, strlen(text));
}

int64_t clock_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

double clock_seconds(void) {
    return (double)clock_ns() * 1e-9;
}
