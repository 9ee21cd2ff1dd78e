// A line for each row of a tensor. A table or a scalar gets a line of headings first.
#include "runner/tensor_file.h"

#include "core/base.h"

void csv_write(FILE *file, const AssayTensor *tensor, const AssayOperand *operand) {
    const char *headings = operand->columns;
    if (!headings && assay_elements(tensor->shape) == 1)
        headings = operand->name;
    for (char word[WORD_SIZE]; next_word(&headings, word);)
        fprintf(file, "%s%c", word, count_words(headings) > 0 ? ',' : '\n');
    const int digits = assay_types[tensor->type].is_float ? 9 : 10; // enough to read back
    for (int row = 0; row < assay_rows(tensor->shape); row++)
        for (int x = 0; x < tensor->shape.width; x++)
            fprintf(file, "%.*g%c", digits, assay_load(tensor->type, assay_row(tensor, row), x),
                    x + 1 < tensor->shape.width ? ',' : '\n');
}
