// Tables of numbers, as spreadsheets, NumPy, pandas and R save them.
#include "runner/files/tensor_file.h"

#include "core/base.h"

#include <ctype.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Drops a byte-order mark, and narrows UTF-16, of which only the ASCII matters.
static char *decode(const char *path, const char *bytes, size_t size) {
    const bool is_big_endian = strncmp(bytes, "\xFE\xFF", 2) == 0;
    if (!is_big_endian && strncmp(bytes, "\xFF\xFE", 2) != 0) {
        if (strlen(bytes) != size)
            die("%s is not text", path);
        return text_copy(strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? bytes + 3 : bytes);
    }
    char *text = allocate(size / 2, 1);
    for (size_t i = 1; i < size / 2; i++) {
        const char low = bytes[2 * i + is_big_endian];
        text[i - 1] = bytes[2 * i + !is_big_endian] || !low || !isascii(low) ? '?' : low;
    }
    return text;
}

// The length of the text before the first of `stops` that is outside quotes. A quote within a
// word, or one that is never closed, is an ordinary character.
static size_t unquoted_span(const char *text, const char *stops) {
    const char *at = text;
    for (; *at && !strchr(stops, *at); at++) {
        const bool opens = *at == '"' && (at == text || strchr(",;\t \"", at[-1]));
        const char *close = opens ? strchr(at + 1, '"') : NULL;
        at = close ? close : at;
    }
    return (size_t)(at - text);
}

// A comma comes late, since beside the others it is a decimal comma.
static const char *separator_of(const char *line) {
    static const char *const SEPARATORS[] = {";", "\t", ","};
    for (int i = 0; i < ASSAY_COUNT(SEPARATORS); i++)
        if (line[unquoted_span(line, SEPARATORS[i])])
            return SEPARATORS[i];
    return " ";
}

typedef struct {
    char **cells;
    int count;
    bool starts_quoted;
} Row;

// Splits a line in place. Empty cells at its end do not count.
static Row split(char *line, const char *separator) {
    Row row = {.starts_quoted = *line == '"'};
    while (*(line += strspn(line, " "))) {
        char *cell = line;
        line += unquoted_span(line, separator);
        if (*line)
            *line++ = '\0';
        cell = text_trim(cell);
        if (*cell == '"' && text_ends_with(++cell, "\""))
            cell[strlen(cell) - 1] = '\0';
        APPEND(row.cells, row.count, text_trim(cell));
    }
    while (row.count > 0 && !*row.cells[row.count - 1])
        row.count--;
    return row;
}

// Where commas part the cells, a quoted "1,234" may have a decimal comma or not, and is refused.
static bool read_number(const char *cell, const char *separator, double *number) {
    char text[2 * WORD_SIZE];
    if (!*cell || snprintf(text, sizeof text, "%s", cell) >= (int)sizeof text)
        return false;
    char *comma = strchr(text, ',');
    if (comma && !(*separator == ',' && strlen(comma) == strlen(",234")))
        *comma = '.';
    char *end;
    *number = strtod(text, &end);
    return !*end;
}

typedef struct {
    const char *path;
    const char *separator; // NULL until the first row
    char *comment;         // the last before the first row
    Row headings;
    TableColumn *columns;
    double *numbers;
    int width, count;
} Reader;

// pandas leaves the heading of its index empty, and may number the others.
static bool is_headings(Row row, const char *separator) {
    double number;
    for (int i = 0; i < row.count && *row.cells[0]; i++)
        if (read_number(row.cells[i], separator, &number))
            return false;
    return true;
}

// NumPy puts its headings in a comment. R gives none for the quoted names of its rows.
static void begin_columns(Reader *reader, Row first) {
    Row *headings = &reader->headings;
    if (!headings->count && reader->comment) {
        *headings = split(reader->comment, separator_of(reader->comment));
        if (headings->count != first.count || !is_headings(*headings, reader->separator))
            headings->count = 0;
    }
    const int unnamed = first.starts_quoted && first.count == headings->count + 1;
    reader->width = headings->count ? headings->count + unnamed : first.count;
    reader->columns = allocate((size_t)reader->width, sizeof *reader->columns);
    for (int i = 0; i < reader->width && headings->count; i++)
        reader->columns[i].heading = text_copy(i < unnamed ? "" : headings->cells[i - unnamed]);
}

// Only a column that is used must hold numbers.
static void add_row(Reader *reader, Row row, int line) {
    if (!reader->columns)
        begin_columns(reader, row);
    if (row.count > reader->width)
        die("%s:%d: this row has %d cells, and the table has %d columns", reader->path, line,
            row.count, reader->width);
    for (int i = 0; i < reader->width; i++) {
        const char *cell = i < row.count ? row.cells[i] : "";
        double number = NAN;
        if (!read_number(cell, reader->separator, &number) && !reader->columns[i].fault)
            reader->columns[i].fault =
                *cell ? text_format("%d: '%.40s' in column %d is not a number", line, cell, i + 1)
                      : text_format("%d: column %d is empty", line, i + 1);
        APPEND(reader->numbers, reader->count, number);
    }
}

// A spreadsheet writes a cell that it cannot compute as #N/A, #DIV/0! or the like.
static bool is_comment(const char *line) {
    if (*line != '#')
        return false;
    const size_t length = strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char next = line[1 + length];
    return strncmp(line, "#N/A", 4) != 0 && !(length > 0 && (next == '!' || next == '?'));
}

static void read_line(Reader *reader, char *text, int line) {
    if (is_comment(text)) {
        reader->comment = text + 1;
        return;
    }
    if (!reader->separator && strncasecmp(text, "sep=", 4) == 0 && text[4]) { // Excel's
        reader->separator = text + 4;
        return;
    }
    const char *separator = reader->separator ? reader->separator : separator_of(text);
    const Row row = split(text, separator);
    if (row.count > 0) {
        reader->separator = separator;
        if (!reader->columns && !reader->headings.count && is_headings(row, separator)) {
            reader->headings = row;
            return;
        }
        add_row(reader, row, line);
    }
    free(row.cells);
}

TensorFile csv_parse(const char *path, const char *bytes, size_t size) {
    char *text = decode(path, bytes, size);
    Reader reader = {path};
    char *rest = text;
    for (int line = 1; *rest; line++) {
        char *start = rest + strspn(rest, " ");
        char *end =
            start + (is_comment(start) ? strcspn(start, "\r\n") : unquoted_span(start, "\r\n"));
        rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        read_line(&reader, start, line);
    }
    if (!reader.count)
        die("%s has no rows of numbers", path);
    const int height = reader.count / reader.width;
    const AssayTensor data =
        tensor_for_file(path, ASSAY_F64, (double[]){reader.width, height, 1, 1});
    memcpy(data.data, reader.numbers, assay_bytes(&data));
    free(reader.numbers);
    free(reader.headings.cells);
    free(text);
    return (TensorFile){path, FILE_TABLE, data, reader.columns};
}

// These two put the places of columns in `picked`, and return how many they found.
static int pick_by_name(const TensorFile *table, const char *names, int *picked) {
    int count = 0;
    for (char name[WORD_SIZE]; next_word(&names, name);) {
        const int before = count;
        for (int i = 0; i < table->data.shape.width && table->columns[i].heading; i++)
            if (strcasecmp(table->columns[i].heading, name) == 0)
                picked[count++] = i;
        if (count > before + 1)
            die("%s has more than one column named %s", table->path, name);
    }
    return count;
}

static int pick_in_order(const TensorFile *table, int *picked) {
    const int first = text_equal(table->columns[0].heading, ""); // which is an index
    for (int i = first; i < table->data.shape.width; i++)
        picked[i - first] = i;
    return table->data.shape.width - first;
}

// Columns are taken in order only if no heading says otherwise.
static int pick_columns(const TensorFile *table, const char *names, int *picked) {
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    const int named = pick_by_name(table, names, picked);
    const int count = named ? named : pick_in_order(table, picked);
    if (!names || named == count_words(names))
        return count;
    char *headings = NULL;
    for (int i = 0; i < table->data.shape.width && table->columns[i].heading; i++)
        text_append(&headings, ", ", "'%s'", table->columns[i].heading);
    if (count != count_words(names) && headings)
        die("%s needs the columns %s, and has %s", table->path, names, headings);
    if (count != count_words(names))
        die("%s needs the columns %s, and has %d with no headings", table->path, names, count);
    if (headings && !atomic_flag_test_and_set(&warned))
        warn_user("%s: the columns %s are taken as %s", table->path, headings, names);
    free(headings);
    return count;
}

AssayTensor csv_select(const TensorFile *table, const char *names) {
    const AssayShape shape = table->data.shape;
    int *picked = allocate((size_t)shape.width, sizeof *picked);
    const int count = pick_columns(table, names, picked);
    const AssayTensor selected =
        tensor_for_file(table->path, ASSAY_F64, (double[]){count, shape.height, 1, 1});
    for (int x = 0; x < count; x++) {
        if (table->columns[picked[x]].fault)
            die("%s:%s", table->path, table->columns[picked[x]].fault);
        for (int y = 0; y < shape.height; y++)
            assay_set(&selected, (AssayPoint){x, y},
                      assay_get(&table->data, (AssayPoint){picked[x], y}));
    }
    free(picked);
    return selected;
}

// With as few digits, from six, as read back to the same number.
static void write_number(FILE *file, AssayType type, double number) {
    char text[WORD_SIZE];
    for (int digits = assay_types[type].is_float ? 6 : 10; digits <= 10; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (assay_round_to(type, strtod(text, NULL)) == number)
            break;
    }
    fputs(text, file);
}

// A line for each row of a tensor. A table or a scalar gets a line of headings first.
void csv_write(FILE *file, const AssayTensor *tensor, const AssayOperand *operand) {
    const char *headings = operand->columns;
    if (!headings && assay_elements(tensor->shape) == 1)
        headings = operand->name;
    for (char word[WORD_SIZE]; next_word(&headings, word);)
        fprintf(file, "%s%c", word, count_words(headings) > 0 ? ',' : '\n');
    for (int row = 0; row < assay_rows(tensor->shape); row++) {
        for (int x = 0; x < tensor->shape.width; x++) {
            write_number(file, tensor->type, assay_load(tensor->type, assay_row(tensor, row), x));
            fputc(x + 1 < tensor->shape.width ? ',' : '\n', file);
        }
    }
}
