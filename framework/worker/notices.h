// Messages that a worker sends while a request is under way, ahead of its reply.
#ifndef ASSAY_WORKER_NOTICES_H
#define ASSAY_WORKER_NOTICES_H

#include "core/protocol.h"

void notices_begin_request(int output);

// Safe in a signal handler.
void notice_send(const Wire *notice);

// Tells the runner, now and then, that a long request is still making progress.
void notice_alive(void);

#endif
