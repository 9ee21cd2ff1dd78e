// AMX's instructions. Only kernels/x86/amx/tile.c includes them.
//
// Assemblers before binutils 2.36 lack them, so they are given as bytes. A tile's number must be a
// constant, so those that take one are macros.
#ifndef ASSAY_KERNELS_X86_AMX_INSTRUCTIONS_H
#define ASSAY_KERNELS_X86_AMX_INSTRUCTIONS_H

#include <stddef.h>
#include <stdint.h>

// As LDTILECFG reads it.
typedef struct {
    uint8_t palette, start_row, reserved[14];
    uint16_t row_bytes[16];
    uint8_t rows[16];
} TileShapes;

static inline void tiles_configure(const TileShapes *shapes) {
    __asm__ volatile(".byte 0xC4, 0xE2, 0x78, 0x49, 0x00" : : "a"(shapes) : "memory");
}

static inline void tiles_release(void) {
    __asm__ volatile(".byte 0xC4, 0xE2, 0x78, 0x49, 0xC0" : : : "memory");
}

#define TILE_ZERO(tile) \
    __asm__ volatile(".byte 0xC4, 0xE2, 0x7B, 0x49, %c0" : : "i"(0xC0 + (tile)*8))

// The address is (%rax,%rdx,1), and the stride is in bytes.
#define TILE_MOVE(prefix, tile, address, stride)                                 \
    __asm__ volatile(".byte 0xC4, 0xE2, %c0, 0x4B, %c1, 0x10"                    \
                     :                                                           \
                     : "i"(0x78 + (prefix)), "i"(0x04 + (tile)*8), "a"(address), \
                       "d"((ptrdiff_t)(stride))                                  \
                     : "memory")

#define TILE_LOAD(tile, from, stride) TILE_MOVE(3, tile, from, stride)
#define TILE_STREAM(tile, from, stride) TILE_MOVE(1, tile, from, stride) // spares the L1 cache
#define TILE_STORE(tile, to, stride) TILE_MOVE(2, tile, to, stride)

// sums += a * b. VEX inverts the bits of b's number.
#define TILE_PRODUCT(prefix, opcode, sums, a, b)       \
    __asm__ volatile(".byte 0xC4, 0xE2, %c0, %c1, %c2" \
                     :                                 \
                     : "i"(0x78 - (b)*8 + (prefix)), "i"(opcode), "i"(0xC0 + (sums)*8 + (a)))

#define TILE_ADD_SIGNED(sums, a, b) TILE_PRODUCT(3, 0x5E, sums, a, b)   // TDPBSSD
#define TILE_ADD_UNSIGNED(sums, a, b) TILE_PRODUCT(1, 0x5E, sums, a, b) // TDPBUSD
#define TILE_ADD_BF16(sums, a, b) TILE_PRODUCT(2, 0x5C, sums, a, b)     // TDPBF16PS

#endif
