// Tables of numbers, as spreadsheets, NumPy, pandas and R save them. Every fault ends the program.
#ifndef ASSAY_RUNNER_FILES_TABLE_H
#define ASSAY_RUNNER_FILES_TABLE_H

#include <assay/operator.h>

#include <stdio.h>

typedef struct Table Table;

// The bytes are followed by a NUL. The path must outlive the table.
Table *table_parse(const char *path, const char *bytes, size_t size);
void table_free(Table *table);

// A new F64 tensor of the columns with these names, which are parted by spaces. With NULL, it has
// all but an index. Lines such as "1,5" may be one column or two: `names` decides that, or else
// the number of elements that is `expected`, which is 0 if it is not known.
AssayTensor table_select(const Table *table, const char *names, size_t expected);

// A line for each row of a tensor. A table or a scalar gets a line of headings first.
void table_write(FILE *file, const AssayTensor *tensor, const AssayOperand *operand);

#endif
