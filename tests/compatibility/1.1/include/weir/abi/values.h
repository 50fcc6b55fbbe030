/* What the host lends so that a component reads and writes values as weir's own do. Since ABI 1.1.
 *
 * `extension` of weir_host gives the table, which lives as long as the process. Any thread may call any
 * function, and calls may overlap unless a comment says otherwise. */
#ifndef WEIR_ABI_VALUES_H
#define WEIR_ABI_VALUES_H

#include <weir/abi/destination.h>
#include <weir/abi/source.h>

#define WEIR_HOST_VALUES "weir.host_values/1" /* A weir_host_values. */

/* Texts of one column, in the order of their records. One whose `data` is NULL is a null, so an empty one
 * needs a pointer. That is a null too, in any column but one of text. */
typedef struct weir_cells {
  size_t size;
  const weir_text* texts;
  size_t count;
  /* Where they stand: `see` needs both, and `read` neither. */
  size_t input;          /* An index into the `inputs` of the source's request, or 0 if it has none. */
  const uint64_t* lines; /* One for each text. They never decrease. */
} weir_cells;

/* Finds the types of a text format's columns, and then reads their values. */
typedef struct weir_typing weir_typing;

typedef struct weir_host_values {
  size_t size;

  /* Reads a text as the source `csv` does where the type is declared, and no option says how it is spelt.
   * `format` is Arrow's for a bool, an int, a float, a decimal, a date or a timestamp (see arrow.h). `*value`
   * gets the bytes that an array holds for it, or one for a bool, and needn't be aligned. Fails, with the
   * reason worded for a bad row, if the text is no such value; an empty one is none. */
  weir_status (*parse)(const char* format, weir_text text, void* value, weir_error* error);

  /* Gives each value of an array, which may be a chunk, as the destination `jsonl` writes it. `*texts` gets
   * an array of text, in which a null is `null`. */
  weir_status (*to_json)(const struct ArrowSchema* schema, const struct ArrowArray* array,
                         struct ArrowArray* texts, weir_error* error);

  /* The order of calls on a typing: `begin_typing`, `see`..., `decide`, `read`..., and `free_typing` after
   * any of them and before the source's `destroy` returns. The first three are called within its `open`, on
   * that thread. Only calls of `read` may overlap.
   *
   * `options` are the source's, of which the host heeds `types`, `infer`, `null`, `trim`, `decimal`,
   * `thousands` and `date_format`, as `csv` has them. Sets `*sample` to how many records are to be seen, or
   * to UINT64_MAX for all. */
  weir_status (*begin_typing)(const struct weir_host* host, const weir_value* options,
                              const weir_source_request* request, weir_typing** typing, uint64_t* sample,
                              weir_error* error);

  /* Shows more values of a column, which is new if its name is. Records that lack it need no null. */
  weir_status (*see)(weir_typing* typing, const char* column, const weir_cells* cells, weir_error* error);

  /* Fills in `schema`: the columns in the order in which they were first seen, and then any others that
   * `types` names. It tells the user of doubts, and pins what it found. `is_whole` says that every record was
   * seen. */
  weir_status (*decide)(weir_typing* typing, uint32_t is_whole, struct ArrowSchema* schema,
                        weir_error* error);

  /* `*values` gets an array for the schema's column of this index. A text that doesn't fit becomes a null,
   * and goes to `misfits`, which is required, and whose `row` counts within the cells. */
  weir_status (*read)(const weir_typing* typing, size_t column, const weir_cells* cells,
                      struct ArrowArray* values, const weir_destination_output* misfits, weir_error* error);

  void (*free_typing)(weir_typing* typing);
} weir_host_values;

#endif
