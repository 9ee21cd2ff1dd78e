#include "worker/notices.h"

#include "core/base.h"

#include <unistd.h>

enum { PULSE_NS = 20000000 };

static int reply_fd = -1;
static int64_t last_sign_of_life;

void notices_begin_request(int output) {
    reply_fd = output;
    last_sign_of_life = clock_ns();
}

void notice_send(const Wire *notice) {
    if (reply_fd >= 0)
        wire_send(notice, reply_fd, 0);
}

void notice_alive(void) {
    const int64_t now = clock_ns();
    if (now - last_sign_of_life > PULSE_NS) {
        last_sign_of_life = now;
        notice_send(&(Wire){.type = NOTICE_ALIVE});
    }
}

static void send_text(int type, const char *text) {
    Wire notice = {.type = type};
    wire_put_text(&notice, text);
    notice_send(&notice);
    wire_free(&notice);
}

void notice_blame(const char *culprit) {
    send_text(NOTICE_BLAME, culprit);
}

void notice_give_up(const char *why) {
    send_text(REPLY_REFUSED, why);
    _exit(EXIT_BAD_INPUT);
}
