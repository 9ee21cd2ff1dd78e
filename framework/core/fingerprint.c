#include "core/fingerprint.h"

#include "core/base.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *start;
    size_t size;
} Bytes;

char *fingerprint_text(uint64_t fingerprint) {
    return text_format("%016" PRIx64, fingerprint);
}

uint64_t fingerprint_join(uint64_t first, uint64_t second) {
    return hash_bytes(first, &second, sizeof second);
}

// A file that is empty or cannot be read has no start.
static Bytes map_file(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return (Bytes){0};
    struct stat status = {0};
    fstat(file, &status);
    const char *start = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return start == MAP_FAILED ? (Bytes){0} : (Bytes){start, (size_t)status.st_size};
}

static void unmap_file(Bytes file) {
    if (file.start)
        munmap((void *)file.start, file.size);
}

uint64_t fingerprint_file(const char *path) {
    const Bytes file = map_file(path);
    const uint64_t fingerprint = file.start ? hash_bytes(0, file.start, file.size) : 0;
    unmap_file(file);
    return fingerprint;
}

// Empty if it does not lie within the whole.
static Bytes part_of(Bytes whole, uint64_t offset, uint64_t size) {
    const bool fits = whole.start && offset <= whole.size && size <= whole.size - offset;
    return fits ? (Bytes){whole.start + offset, size} : (Bytes){"", 0};
}

// Zeroed if the file is not ELF.
static Elf64_Ehdr header_of(Bytes file) {
    Elf64_Ehdr header = {0};
    if (file.size >= sizeof header && memcmp(file.start, ELFMAG, SELFMAG) == 0)
        memcpy(&header, file.start, sizeof header);
    return header;
}

static Bytes section_of(Bytes file, unsigned index, Elf64_Shdr *section) {
    const Bytes entry =
        part_of(file, header_of(file).e_shoff + index * sizeof *section, sizeof *section);
    *section = (Elf64_Shdr){0};
    memcpy(section, entry.start, entry.size);
    return part_of(file, section->sh_offset, section->sh_type == SHT_NOBITS ? 0 : section->sh_size);
}

uint64_t fingerprint_code(const char *path) {
    const Bytes file = map_file(path);
    const unsigned count = header_of(file).e_shnum;
    uint64_t fingerprint = count > 0 ? 0 : fingerprint_file(path);
    for (unsigned i = 0; i < count; i++) {
        Elf64_Shdr section;
        const Bytes contents = section_of(file, i, &section);
        // A note holds the build id, which depends on the paths in the debug information.
        if (section.sh_flags & SHF_ALLOC && section.sh_type != SHT_NOTE)
            fingerprint = hash_bytes(fingerprint, contents.start, contents.size);
    }
    unmap_file(file);
    return fingerprint;
}

static Bytes section_named(Bytes file, const char *name) {
    const Elf64_Ehdr header = header_of(file);
    Elf64_Shdr section;
    const Bytes names = section_of(file, header.e_shstrndx, &section);
    for (unsigned i = 0; i < header.e_shnum; i++) {
        const Bytes contents = section_of(file, i, &section);
        const Bytes found = part_of(names, section.sh_name, strlen(name) + 1);
        if (found.size > 0 && memcmp(found.start, name, found.size) == 0)
            return contents;
    }
    return (Bytes){"", 0};
}

// Takes the next of a section's texts, to be freed; or NULL at its end.
static char *next_text(Bytes *rest) {
    if (rest->size == 0)
        return NULL;
    const size_t length = strnlen(rest->start, rest->size);
    char *text = text_format("%.*s", (int)length, rest->start);
    *rest = part_of(*rest, length + 1, rest->size - length - 1);
    return text;
}

void code_read_origin(const char *path, char **compiler, char **flags) {
    const Bytes file = map_file(path);
    *compiler = *flags = NULL;
    Bytes rest = section_named(file, ".comment");
    for (char *text; (text = next_text(&rest)); free(text))
        if (*text)
            text_append(compiler, "; ", "%s", text);
    // GCC names itself there, as in "GNU C17 12.2.0 -O2".
    rest = section_named(file, ".debug_str");
    for (char *text; !*flags && (text = next_text(&rest)); free(text))
        if (strncmp(text, "GNU C", strlen("GNU C")) == 0 && strstr(text, " -"))
            *flags = text_copy(strstr(text, " -") + 1);
    unmap_file(file);
}

bool is_system_file(const char *path) {
    static const char *const FOLDERS[] = {"/usr/",    "/lib/",  "/lib64/",
                                          "/system/", "/apex/", "/vendor/"};
    static const char *const EXCEPTIONS[] = {"/usr/local/", "/usr/src/"};
    bool is_inside = false;
    for (int i = 0; i < ASSAY_COUNT(FOLDERS); i++)
        is_inside |= strncmp(path, FOLDERS[i], strlen(FOLDERS[i])) == 0;
    for (int i = 0; i < ASSAY_COUNT(EXCEPTIONS); i++)
        is_inside &= strncmp(path, EXCEPTIONS[i], strlen(EXCEPTIONS[i])) != 0;
    return is_inside;
}
