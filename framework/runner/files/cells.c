#include "runner/files/cells.h"

#include "core/base.h"

#include <csv.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { NO_SEPARATOR = '\0' };

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

// Returns UTF-8, and changes `size` to match.
static char *from_utf16(const char *path, const char *bytes, size_t *size) {
    size_t room = 2 * *size;
    char *text = allocate(room + 1, 1);
    char *end = text;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1 ||
        iconv(converter, &(char *){(char *)bytes}, size, &end, &room) == (size_t)-1)
        die("%s cannot be read as UTF-16: %s", path, strerror(errno));
    iconv_close(converter);
    *size = (size_t)(end - text);
    return text;
}

// A spreadsheet writes a cell that it cannot compute as #N/A, #NV, #DIV/0! or the like.
static bool is_comment(const char *line) {
    if (*line != '#' || strncmp(line, "#N/", 3) == 0 || strncmp(line, "#NV", 3) == 0)
        return false;
    const size_t length = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return length == 0 || (line[1 + length] != '!' && line[1 + length] != '?');
}

typedef struct {
    Cells cells;
    CellRow row; // that is being read; its line is 0 between rows
    bool starts_quoted;
    int quotes;
} Splitter;

// libcsv gives NULL for an empty cell without quotes, which a run of spaces is full of.
static void add_cell(void *text, size_t size, void *context) {
    (void)size;
    Splitter *splitter = context;
    CellRow *row = &splitter->row;
    if (!text && splitter->cells.separator == ' ')
        return;
    APPEND(row->cells, row->count, text_copy(text ? text_trim(text) : ""));
    if (*row->cells[row->count - 1])
        row->filled = row->count;
}

static void free_row(CellRow *row) {
    for (int i = 0; i < row->count; i++)
        free(row->cells[i]);
    free(row->cells);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    Splitter *splitter = context;
    CellRow *row = &splitter->row;
    row->has_quoted_name = splitter->starts_quoted && splitter->quotes < 2 * row->filled;
    if (row->filled > 0 || splitter->cells.count > 0)
        APPEND(splitter->cells.rows, splitter->cells.count, *row);
    else
        free_row(row);
    *row = (CellRow){0};
}

// Returns whether the line belongs to a row.
static bool begin_row(Splitter *splitter, const char *text, size_t length, int line) {
    const size_t indent = strspn(text, " \t");
    const bool is_above = splitter->cells.count == 0;
    if (indent == length || (is_above && starts_with(text, "sep=")))
        return false;
    if (is_comment(text + indent)) {
        if (is_above) {
            free(splitter->cells.comment);
            splitter->cells.comment =
                text_format("%.*s", (int)(length - indent - 1), text + indent + 1);
        }
        return false;
    }
    splitter->row.line = line;
    splitter->starts_quoted = text[indent] == '"';
    splitter->quotes = 0;
    return true;
}

static void *grow_cell(void *memory, size_t size) {
    return reallocate(memory, size, 1);
}

// libcsv knows neither comments nor line numbers, so it gets one line at a time. A cell may hold a
// stray quote, as in 5" nail, but one that runs on to the next line must be quoted properly, or
// it could swallow rows.
static Cells split(const char *text, char separator) {
    enum { OPTIONS = CSV_APPEND_NULL | CSV_EMPTY_IS_NULL };
    Splitter splitter = {{.separator = separator}};
    struct csv_parser parser;
    csv_init(&parser, OPTIONS);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_realloc_func(&parser, grow_cell);
    for (int line = 1; *text && !csv_error(&parser); line++) {
        const size_t length = strcspn(text, "\r\n");
        const bool runs_on = splitter.row.line > 0;
        if (runs_on || begin_row(&splitter, text, length, line)) {
            for (size_t i = 0; i < length; i++)
                splitter.quotes += text[i] == '"';
            csv_set_opts(&parser, runs_on ? OPTIONS | CSV_STRICT : OPTIONS);
            if (csv_parse(&parser, text, length, add_cell, end_row, &splitter) == length)
                csv_parse(&parser, "\n", 1, add_cell, end_row, &splitter);
        }
        text += length;
        text += starts_with(text, "\r\n") ? 2 : *text != '\0';
    }
    csv_free(&parser);
    free_row(&splitter.row);
    Cells *cells = &splitter.cells;
    while (cells->count > 0 && cells->rows[cells->count - 1].filled == 0)
        free_row(&cells->rows[--cells->count]);
    cells->unclosed_line = splitter.row.line;
    return *cells;
}

// The separator is the one that splits the most rows, if it splits at least half of them. A tie
// goes to the earlier one, so a comma beside semicolons or tabs is a decimal comma.
static char find_separator(const char *text) {
    char best = NO_SEPARATOR;
    int most = 0;
    for (const char *separator = ";\t, "; *separator; separator++) {
        if (!strchr(text, *separator))
            continue;
        Cells cells = split(text, *separator);
        int parted = 0;
        for (int i = 0; i < cells.count; i++)
            parted += cells.rows[i].count > 1;
        if (parted > most && 2 * parted >= cells.count) {
            best = *separator;
            most = parted;
        }
        cells_free(&cells);
    }
    return best;
}

// What Excel's `sep=` line gives, if that stands above the rows; or else NULL.
static const char *declared_separator(const char *text) {
    while (is_comment(text += strspn(text, " \t\r\n")))
        text += strcspn(text, "\r\n");
    return starts_with(text, "sep=") && !strchr("\r\n", text[4]) ? text + 4 : NULL;
}

char *cells_decode(const char *path, const char *bytes, size_t size) {
    const bool is_utf16 = starts_with(bytes, "\xFF\xFE") || starts_with(bytes, "\xFE\xFF");
    const size_t mark = starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0;
    char *text = is_utf16 ? from_utf16(path, bytes, &size) : text_copy(bytes + mark);
    if (mark + strlen(text) != size)
        die("%s is not text in UTF-8, or in UTF-16 with a byte-order mark", path);
    return text;
}

Cells cells_split(const char *text) {
    const char *declared = declared_separator(text);
    Cells cells = split(text, declared ? *declared : find_separator(text));
    cells.is_declared = declared;
    return cells;
}

Cells cells_whole_lines(const char *text) {
    return split(text, NO_SEPARATOR);
}

void cells_free(Cells *cells) {
    for (int i = 0; i < cells->count; i++)
        free_row(&cells->rows[i]);
    free(cells->rows);
    free(cells->comment);
}
