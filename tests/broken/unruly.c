// A Floor that misbehaves at the widths from FIRST to LAST, in the way that MISDEED names.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef MISDEED
#define MISDEED chatter
#define FIRST 1
#define LAST 1
#endif

float *volatile nowhere;

__attribute__((noinline)) void crash(void) {
    *nowhere = 0;
}

void hang(void) {
    for (;;)
        pause();
}

void quit(void) {
    exit(3);
}

void chatter(void) {
    printf("chatter through stdio\n");
    fprintf(stderr, "chatter on standard error\n");
    dprintf(STDOUT_FILENO, "chatter with no end of line");
    getchar();
}

void floor_all(int width, int count, const float *src, float *dst) {
    if (width >= FIRST && width <= LAST)
        MISDEED();
    for (int i = 0; i < count; i++)
        dst[i] = floorf(src[i]);
}
