#include "results/spool.h"

#include "core/base.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_BYTES_IN_MEMORY = 8 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static size_t file_size;
static Wire recent; // what comes after the file's bytes

static const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static noreturn void give_up(void) {
    die("cannot keep results in %s: %s; TMPDIR names another folder", temporary_folder(),
        strerror(errno));
}

static void create_file(void) {
    char *path = text_format("%s/assay-results-XXXXXX", temporary_folder());
    file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        give_up();
    unlink(path);
    free(path);
}

static void move_to_file(void) {
    if (file < 0)
        create_file();
    for (size_t done = 0; done < recent.size;) {
        const ssize_t written = write(file, recent.bytes + done, recent.size - done);
        if (written < 0)
            give_up();
        done += (size_t)written;
    }
    file_size += recent.size;
    wire_begin(&recent, 0);
}

Extent spool_write(const Wire *wire) {
    pthread_mutex_lock(&lock);
    if (recent.size > MOST_BYTES_IN_MEMORY)
        move_to_file();
    const Extent extent = {file_size + recent.size, wire->size};
    wire_raw(&recent, wire->bytes, wire->size);
    pthread_mutex_unlock(&lock);
    return extent;
}

Wire spool_read(Extent extent) {
    Wire wire = {reallocate(NULL, extent.size, 1), extent.size, extent.size, .reading = true};
    pthread_mutex_lock(&lock);
    if (extent.offset >= file_size)
        memcpy(wire.bytes, recent.bytes + (extent.offset - file_size), extent.size);
    else if (pread(file, wire.bytes, extent.size, (off_t)extent.offset) != (ssize_t)extent.size)
        give_up();
    pthread_mutex_unlock(&lock);
    return wire;
}
