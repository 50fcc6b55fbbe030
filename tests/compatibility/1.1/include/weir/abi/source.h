/* A source. The order of calls: open, start, then next_split and read until the input ends or is no longer
 * wanted. `destroy` may come after any of them. */
#ifndef WEIR_ABI_SOURCE_H
#define WEIR_ABI_SOURCE_H

#include <weir/abi/arrow.h>
#include <weir/abi/files.h>

/* A file that the step's `path` matched. */
typedef struct weir_input {
  const char* path;
  uint64_t length;  /* On disk; WEIR_UNKNOWN_SIZE for a pipe, which can be read only once. */
  int64_t modified; /* Microseconds since 1970, UTC. */
} weir_input;

typedef struct weir_source_request weir_source_request;
struct weir_source_request {
  size_t size;

  /* For a source with WEIR_FILES, its files in order. They live until `destroy` returns. */
  const weir_input* inputs;
  size_t input_count;

  /* Records that `option` set to `value`, spelt as on the command line, would pin something that the source
   * found out for itself, such as a delimiter. `weir schema` shows these. */
  void (*pin)(const weir_source_request* self, const char* option, weir_text value);

  /* Since 1.1, for a source that remembers; see state.h. What `save` gave for the last commit, or empty to
   * read from the start. Fail if it is damaged or of a newer version, and name --from-start in the hint.
   * This and `first_lines` live as long as the call. */
  weir_text state;
  uint32_t saves_midway; /* `save` may be called before the input ends, so read in an order that allows it. */

  /* Since 1.1. NULL, or a line for each of `inputs`. An earlier run has loaded the records that start on a
   * line with a smaller number. The host drops them, so the source may leave any of them out. */
  const uint64_t* first_lines;
};

#define WEIR_UNIT_LINE 0   /* The physical line on which the row starts, from 1. */
#define WEIR_UNIT_RECORD 1 /* For an input without lines: a count of its records, from 1. */

/* Where a source's rows go. Both functions are called on the thread that called `read`, and answer WEIR_OK,
 * or WEIR_ENOUGH or WEIR_CANCELLED for `read` to return. `file` may be NULL. */
typedef struct weir_source_output weir_source_output;
struct weir_source_output {
  size_t size;

  /* Hands on rows of one file, and waits while the steps below are behind. `positions` has an entry for
   * each row, in `unit`, or is NULL. */
  weir_status (*emit)(const weir_source_output* self, struct ArrowArray* chunk, const char* file,
                      uint32_t unit, const uint64_t* positions);

  /* Reports a record that makes no row. `row` is how many rows of the next chunk come before it; until that
   * chunk, it never decreases. `problem->line` is its position, in `unit`. `text` is the record as it stands
   * in the input, and need not be UTF-8. Carry on afterwards: the host decides whether the run fails. */
  weir_status (*reject)(const weir_source_output* self, size_t row, uint32_t unit,
                        const weir_problem* problem, weir_text text);
};

typedef struct weir_source {
  size_t size;

  /* Starts the I/O and fills in `schema`, a struct of the columns. */
  weir_status (*open)(void* self, const weir_source_request* request, struct ArrowSchema* schema,
                      weir_error* error);

  /* May be NULL. Gives the needs array for the schema. It comes after every destination is bound and before
   * any is opened. */
  weir_status (*start)(void* self, const uint8_t* needs, weir_error* error);

  /* Sets `*split` to the next piece of the input, or to NULL at its end. Rows keep the order of their
   * splits. Do here only what must be done in order, and leave the rest to `read`. */
  weir_status (*next_split)(void* self, void** split, weir_error* error);

  /* Emits the rows of a split, in any number of chunks. It is called at most once for each, and calls
   * overlap with each other and with `next_split` and `committed`. A source that can't be read in parallel
   * offers one split. */
  weir_status (*read)(void* self, void* split, const weir_source_output* output, weir_error* error);

  /* May be NULL. Called once for each split, read or not. Calls overlap as those of `read` do. */
  void (*free_split)(void* self, void* split);

  /* May be NULL. Every destination has committed what came of the first `records` records, bad ones
   * included. It may overlap with `next_split` and `read`. Where a transform has a `finish`, and so may be
   * holding rows, this is called only after the last commit. */
  weir_status (*committed)(void* self, uint64_t records, weir_error* error);
} weir_source;

#endif
