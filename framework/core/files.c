#include "core/files.h"

#include "core/base.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *read_file(const char *path, size_t limit, size_t *size) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    // Pipes and files under /proc do not know their size.
    char *bytes = NULL;
    size_t length = 0;
    for (size_t room = 4096; !bytes || (length == room / 2 && length <= limit); room *= 2) {
        bytes = reallocate(bytes, room + 1, 1);
        length += fread(bytes + length, 1, room - length, file);
    }
    const int error = length > limit ? EFBIG : ferror(file) ? errno : 0;
    fclose(file);
    if (error) {
        free(bytes);
        errno = error;
        return NULL;
    }
    bytes[length] = '\0';
    if (size)
        *size = length;
    return bytes;
}

char *read_first_line(const char *path) {
    char *text = read_file(path, 1 << 16, NULL);
    if (text)
        text[strcspn(text, "\n")] = '\0';
    return text;
}

typedef struct {
    char **text;
    size_t length;
} TextStream;

static ssize_t extend_text(void *cookie, const char *bytes, size_t size) {
    TextStream *stream = cookie;
    *stream->text = reallocate(*stream->text, stream->length + size + 1, 1);
    *(char *)mempcpy(*stream->text + stream->length, bytes, size) = '\0';
    stream->length += size;
    return (ssize_t)size;
}

static int close_text(void *cookie) {
    free(cookie);
    return 0;
}

#if defined(__BIONIC__)
static int extend_text_by_int(void *cookie, const char *bytes, int size) {
    return (int)extend_text(cookie, bytes, (size_t)size);
}
#endif

FILE *open_text_stream(char **text) {
    *text = text_copy("");
    TextStream *stream = duplicate(&(TextStream){text}, sizeof *stream);
#if defined(__BIONIC__)
    return demand_memory(funopen(stream, NULL, extend_text_by_int, NULL, close_text));
#else
    const cookie_io_functions_t functions = {.write = extend_text, .close = close_text};
    return demand_memory(fopencookie(stream, "w", functions));
#endif
}
