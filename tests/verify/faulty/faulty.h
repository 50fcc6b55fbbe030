/* A plugin that keeps the contract, except for the one fault that the environment variable FAULT names. */
#ifndef FAULTY_H
#define FAULTY_H

#include <stdbool.h>
#include <stdio.h>
#include <weir/abi.h>

bool fault(const char* name);

/* Crashes or hangs, if the fault is one such as `segv` and CRASH_IN is `function`. */
void may_crash(const char* function);

weir_status fail(weir_error* error, const char* message);
const char* option(const weir_value* options, const char* name);

/* A schema of one column. */
void make_schema(struct ArrowSchema* schema, const char* name, const char* format);

/* A chunk of one column, which takes over its buffers. `bytes` is NULL unless the column is text. */
void make_chunk(struct ArrowArray* chunk, size_t rows, void* validity, void* values, void* bytes);

/* The index of the int column of that name, or -1. */
int find_int_column(const struct ArrowSchema* schema, const char* name);

/* Gives false for a null. */
bool get_int(const struct ArrowArray* chunk, int column, int64_t row, int64_t* value);

/* What every component's `create` makes. */
typedef struct instance {
  const weir_host* host;
  const weir_value* options;
  int column;
  int field; /* The column's place in a needs array. */
  int64_t count;
  weir_file* file;
  FILE* draft;
} instance;

extern weir_source lines_table;
extern weir_transform negate_table;
extern weir_destination digits_table;
extern weir_destination ledger_table;

#endif
