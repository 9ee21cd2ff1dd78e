#include "core/fixed_values.h"

void wire_fixed_input(Wire *wire, FixedInput *input) {
    WIRE(wire, input->count);
    WIRE_ARRAY(wire, input->numbers, input->count);
    wire_expect(wire, !input->numbers || input->count > 0);
    WIRE(wire, input->fills);
    wire_text(wire, &input->origin);
}
