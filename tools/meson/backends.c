// Prints the table of backends for Meson: a line for each, with "column=value" between tabs.
// Meson compiles one file alone, so this includes the sources that it needs.
#include "core/backend.c" // NOLINT(bugprone-suspicious-include)
#include "core/base.c"    // NOLINT(bugprone-suspicious-include)

#include <stdio.h>

#define PRINT(row, column) printf("\t" #column "=%s", (row)->column ? (row)->column : "")

int main(void) {
    for (const Backend *row = BACKENDS; row < BACKENDS_END; row++) {
        printf("name=%s", row->name);
        PRINT(row, folder);
        PRINT(row, suffix);
        PRINT(row, architecture);
        PRINT(row, flags);
        PRINT(row, features);
        PRINT(row, vector_bits);
        PRINT(row, only);
        PRINT(row, api);
        PRINT(row, packages);
        putchar('\n');
    }
    return 0;
}
