// Messages that a worker sends while a request is under way, ahead of its reply.
#ifndef ASSAY_WORKER_NOTICES_H
#define ASSAY_WORKER_NOTICES_H

#include "core/protocol.h"

#include <stdnoreturn.h>

void notices_begin_request(int output);

// Safe in a signal handler.
void notice_send(const Wire *notice);

// Tells the runner, now and then, that a long request is still making progress.
void notice_alive(void);

// Until it is called again with NULL, a crash or a time-out ends the whole run as bad input, with a
// message that starts with this text.
void notice_blame(const char *culprit);

// Ends the run in the same way, for this reason.
noreturn void notice_give_up(const char *why);

#endif
