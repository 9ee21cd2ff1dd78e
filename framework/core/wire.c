#include "core/wire.h"

#include "core/base.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

typedef struct {
    uint32_t magic;
    int32_t type;
    uint64_t size;
} Header;

enum { MAGIC = 0x59535341, FIRST_PIECE = 1 << 20 };
static const uint64_t ABSENT = UINT64_MAX;

void wire_begin(Wire *wire, int type) {
    wire->size = wire->position = 0;
    wire->type = type;
    wire->reading = false;
}

void wire_free(Wire *wire) {
    free(wire->bytes);
    *wire = (Wire){0};
}

static void reserve(Wire *wire, size_t size) {
    if (size > wire->capacity || !wire->bytes) {
        wire->capacity = size + size / 2 + 256;
        wire->bytes = reallocate(wire->bytes, wire->capacity, 1);
    }
}

// The next `size` bytes of the message, to be read or written.
static char *advance(Wire *wire, size_t size) {
    if (!wire->reading) {
        reserve(wire, wire->size + size);
        wire->size += size;
    } else if (size > wire->size - wire->position) {
        die("a message between the runner and a worker ends too early");
    }
    wire->position += size;
    return wire->bytes + wire->position - size;
}

void wire_raw(Wire *wire, void *value, size_t size) {
    char *place = advance(wire, size);
    memcpy(wire->reading ? value : place, wire->reading ? place : value, size);
}

void wire_expect(const Wire *wire, bool is_sound) {
    if (wire->reading && !is_sound)
        die("a message between the runner and a worker is garbled");
}

void wire_block(Wire *wire, const void **bytes, size_t *size) {
    uint64_t length = !wire->reading && *bytes ? *size : ABSENT;
    WIRE(wire, length);
    char *place = length == ABSENT ? NULL : advance(wire, length);
    if (wire->reading) {
        *bytes = place;
        *size = place ? length : 0;
    } else if (place) {
        memcpy(place, *bytes, length);
    }
}

void wire_text(Wire *wire, const char **text) {
    const void *bytes = wire->reading ? NULL : *text;
    size_t size = bytes ? strlen(bytes) + 1 : 0;
    wire_block(wire, &bytes, &size);
    if (wire->reading)
        *text = size > 0 && !((const char *)bytes)[size - 1] ? bytes : NULL;
}

void wire_owned_text(Wire *wire, char **text) {
    const char *view = wire->reading ? NULL : *text;
    wire_text(wire, &view);
    if (wire->reading)
        *text = view ? text_copy(view) : NULL;
}

void *wire_owned_block(Wire *wire, void *bytes, size_t size) {
    const void *view = bytes;
    size_t length = size;
    wire_block(wire, &view, &length);
    if (!wire->reading)
        return bytes;
    wire_expect(wire, !view || length == size);
    return view ? duplicate(view, size) : NULL;
}

void wire_put_int(Wire *wire, int value) {
    WIRE(wire, value);
}

void wire_put_text(Wire *wire, const char *text) {
    wire_text(wire, &text);
}

int wire_get_int(Wire *wire) {
    int value = 0;
    WIRE(wire, value);
    return value;
}

const char *wire_get_text(Wire *wire) {
    const char *text = NULL;
    wire_text(wire, &text);
    return text;
}

static bool wait_for(int fd, short event, double timeout) {
    struct pollfd watched = {.fd = fd, .events = event};
    const int milliseconds = timeout > 0 ? (int)ceil(fmin(timeout, 2e6) * 1e3) : -1;
    return poll(&watched, 1, milliseconds) != 0;
}

// Moves all of the parts through a descriptor, which may be non-blocking.
static WireResult transfer(int fd, short direction, struct iovec *parts, int count,
                           double timeout) {
    for (size_t done = 0;;) {
        for (; count > 0 && done >= parts->iov_len; count--)
            done -= parts++->iov_len;
        if (count == 0)
            return WIRE_DONE;
        parts->iov_base = (char *)parts->iov_base + done;
        parts->iov_len -= done;
        const ssize_t moved =
            direction == POLLIN ? readv(fd, parts, count) : writev(fd, parts, count);
        if (moved == 0 || (moved < 0 && errno != EAGAIN && errno != EINTR))
            return WIRE_CLOSED;
        if (moved < 0 && !wait_for(fd, direction, timeout))
            return WIRE_LATE;
        done = moved < 0 ? 0 : (size_t)moved;
    }
}

WireResult wire_send(const Wire *wire, int fd, double timeout) {
    Header header = {MAGIC, wire->type, wire->size};
    struct iovec parts[] = {{&header, sizeof header}, {wire->bytes, wire->size}};
    return transfer(fd, POLLOUT, parts, 2, timeout);
}

WireResult wire_receive(Wire *wire, int fd, double timeout) {
    Header header = {0};
    WireResult result = transfer(fd, POLLIN, &(struct iovec){&header, sizeof header}, 1, timeout);
    if (result != WIRE_DONE)
        return result;
    if (header.magic != MAGIC)
        return WIRE_GARBLED;
    *wire = (Wire){wire->bytes, 0, wire->capacity, 0, header.type, true};
    // The buffer grows as bytes arrive, so a damaged header cannot make it huge.
    do {
        const size_t left = header.size - wire->size;
        const size_t piece = left < wire->size + FIRST_PIECE ? left : wire->size + FIRST_PIECE;
        reserve(wire, wire->size + piece);
        result = transfer(fd, POLLIN, &(struct iovec){wire->bytes + wire->size, piece}, 1, timeout);
        wire->size += piece;
    } while (result == WIRE_DONE && wire->size < header.size);
    return result;
}
