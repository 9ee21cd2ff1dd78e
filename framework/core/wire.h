// Messages between a runner and a worker.
//
// Each wire_*() call writes its value or reads it, according to the wire's direction, so one
// function gives both ends the layout of a message. Both ends are little-endian.
#ifndef ASSAY_CORE_WIRE_H
#define ASSAY_CORE_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *bytes;
    size_t size, capacity, position;
    int type;
    bool reading;
} Wire;

// Empties the wire for a new message.
void wire_begin(Wire *wire, int type);
void wire_free(Wire *wire);

void wire_raw(Wire *wire, void *value, size_t size);

// For numbers, enums and structs that hold no pointer.
#define WIRE(wire, value) wire_raw((wire), &(value), sizeof(value))

// Ends the program if a value that has been read is out of its range.
void wire_expect(const Wire *wire, bool is_sound);

// What is read points into the wire, and lasts as long as its message. Either may be NULL.
void wire_text(Wire *wire, const char **text);
void wire_block(Wire *wire, const void **bytes, size_t *size);

// The same, but what is read is a copy that the caller frees.
void wire_owned_text(Wire *wire, char **text);
void *wire_owned_block(Wire *wire, void *bytes, size_t size); // returns the block
#define WIRE_ARRAY(wire, array, count) \
    ((array) = wire_owned_block((wire), (array), (count) * sizeof *(array)))

// For messages that one end only writes, or only reads.
void wire_put_int(Wire *wire, int value);
void wire_put_text(Wire *wire, const char *text);
int wire_get_int(Wire *wire);
const char *wire_get_text(Wire *wire);

typedef enum { WIRE_DONE, WIRE_CLOSED, WIRE_LATE, WIRE_GARBLED } WireResult;

// These give up when the other end is silent, or takes nothing, for `timeout` seconds; 0 is never.
WireResult wire_send(const Wire *wire, int fd, double timeout);
WireResult wire_receive(Wire *wire, int fd, double timeout);

#endif
