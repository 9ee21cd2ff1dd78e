// ArithmeticAddition: dst = Activation(a + b), element by element.
//
// Shape is the result's. BroadcastA and BroadcastB name the dimensions along which that input has
// one element, which serves for all: a value for each channel is WHN. U8 and S16 sums saturate or
// wrap round, by Policy, and take no Activation. A quantised result is the sum of the real inputs,
// quantised to the nearest step; on a half it may go either way. It always saturates.
#ifndef ASSAY_REFERENCE_ARITHMETIC_ADDITION_H
#define ASSAY_REFERENCE_ARITHMETIC_ADDITION_H

#include "reference/quantised.h"

// Flags, which may be combined.
typedef enum { BROADCAST_W = 1, BROADCAST_H = 2, BROADCAST_C = 4, BROADCAST_N = 8 } Broadcast;

typedef enum { ADDITION_SATURATE, ADDITION_WRAP } AdditionPolicy;

typedef struct {
    AssayShape shape; // logical
    Broadcast a_broadcast, b_broadcast;
    AdditionPolicy policy;
    FusedActivation activation;
    AssayType type;
    AssayLayout layout;
    struct {
        Quantisation a, b, dst;
    } quantisation;
    AssayTensor a, b, dst;
} ArithmeticAddition;

// For references: the real value that an input has at a point of the result.
double broadcast_operand(const AssayTensor *input, AssayPoint at);

double arithmetic_addition_element(const void *args, int tensor, AssayPoint at);
double arithmetic_addition_bound(const void *args, const AssayElement *element);

#endif
