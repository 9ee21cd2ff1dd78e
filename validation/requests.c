#include "validation/requests.h"

#include <stdlib.h>

void wire_verdict(Wire *wire, Verdict *verdict) {
    WIRE(wire, verdict->status);
    wire_expect(wire, (unsigned)verdict->status <= STATUS_BAD_INPUT);
    wire_owned_text(wire, &verdict->errors);
    wire_owned_text(wire, &verdict->infos);
    wire_owned_text(wire, &verdict->map);
    WIRE(wire, verdict->bound_used);
    WIRE(wire, verdict->sampled);
    WIRE(wire, verdict->is_erratic);
    WIRE(wire, verdict->findings);
    WIRE(wire, verdict->phases);
}

void verdict_free(Verdict *verdict) {
    free(verdict->errors);
    free(verdict->infos);
    free(verdict->map);
    *verdict = (Verdict){0};
}
