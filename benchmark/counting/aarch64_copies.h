// Copies of the program's code that do what it does, but report each jump in place of taking it.
//
// A copy starts by popping x29 and x30. It ends by pushing them, and going to `counting_report`
// with a Jump in x29. The program sees no difference: x30 only ever holds its own addresses.
#ifndef ASSAY_BENCHMARK_COUNTING_AARCH64_COPIES_H
#define ASSAY_BENCHMARK_COUNTING_AARCH64_COPIES_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t Instruction;

// A program's addresses have 48 bits. Filling the rest also removes a pointer's signature.
typedef struct {
    uint64_t target : 48;
    uint64_t instructions : 15; // that the copy stood for, up to and with the jump
    uint64_t may_see_new_code : 1;
} Jump;

// Returns false if there is no memory for them.
bool copies_open(void);

// The code may have been rewritten, so each copy is compared with it before its next use.
void copies_doubt(void);

// Any thread may ask.
const Instruction *copy_of(uint64_t address);

// In aarch64_jumps.S. None of these is a function that C could call.
extern const Instruction counting_report[], counting_enter[], counting_leave[];

#endif
