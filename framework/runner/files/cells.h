// Splits delimited text into rows of cells.
#ifndef ASSAY_RUNNER_FILES_CELLS_H
#define ASSAY_RUNNER_FILES_CELLS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char **cells;
    int count;
    int filled; // the count without the empty cells at the end
    int line;
    bool has_quoted_name; // its first cell is in quotes and some other is not, as R writes a row
} CellRow;

typedef struct {
    CellRow *rows; // from the first to the last that is not empty, less blank lines and comments
    int count;
    char separator;
    bool is_declared;  // by a `sep=` line
    char *comment;     // the last before the first row, without its '#'; or NULL
    int unclosed_line; // of a row whose quote is not closed, at which the rows end; or 0
} Cells;

// A file's text in UTF-8, to be freed. The bytes are followed by a NUL. Ends the program if they
// are not text.
char *cells_decode(const char *path, const char *bytes, size_t size);

Cells cells_split(const char *text);

// The same with no separator, so that each row is one cell.
Cells cells_whole_lines(const char *text);

void cells_free(Cells *cells);

#endif
