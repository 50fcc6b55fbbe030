/* A destination. The order of calls:
 *
 *   bind, open, {batch... prepare, commit}..., batch..., finish, prepare, commit
 *
 * where a batch is `write` one or more times and then `end_batch`. The part in braces happens only with
 * endless input. Once `open` has been called, a run that fails before this destination's last commit calls
 * `abort`. `destroy` comes last in any case. All but `encode` are called on the thread that started the run.
 *
 * The host packs rows into batches by their cost, and passes each batch in pieces as its rows arrive, so a
 * large batch needs no memory unless the destination keeps it. */
#ifndef WEIR_ABI_DESTINATION_H
#define WEIR_ABI_DESTINATION_H

#include <weir/abi/arrow.h>
#include <weir/abi/base.h>

/* The host fills in the first part; `bind` may change the second, which starts as zero. */
typedef struct weir_destination_request {
  size_t size;
  const struct ArrowSchema* input;
  uint32_t file_per_batch; /* With WEIR_FILES: the path has {batch}. */

  /* The schema of the chunks that `encode` makes. Left released, there is no `encode`: `write` gets the
   * input's chunks, and a row costs the bytes of its text, binary and nested values and 8 for each other.
   * One binary column named "bytes" is taken for each row's part of the file: the host then rejects a row
   * that the step's `encoding` can't spell, and counts its cost in that encoding. */
  struct ArrowSchema encoded;

  uint64_t default_max_size; /* The cap where the user sets none. 0 leaves it to the host. */

  /* Set where rows can be rejected after the `write` that brought them; the host then keeps them until
   * `end_batch` returns. */
  uint32_t rejects_late;

  /* Names the database written to, or is NULL; it lives until `destroy` returns. Destinations with one
   * `store` take turns in job order: each has ended its last batch before the next gets its first row, and
   * the same holds between two commits. The host keeps the rows that have to wait. With `rejects_late`, the
   * open batch is ended even in a run that has met a bad row and will abort, to look for an earlier one. */
  const char* store;

  /* Since 1.1, and filled in by the host; see state.h. Where a load can be resumed, names it in at most 32
   * letters and digits, the same in each run from the first that stored a state. Else NULL. It lives as long
   * as this call. */
  const char* load_id;
  /* The state says that an earlier run committed rows of this load here, so what a load does first, such as
   * emptying, is done. */
  uint32_t resumes;
} weir_destination_request;

typedef struct weir_destination_output weir_destination_output;
struct weir_destination_output {
  size_t size;

  /* Reports a row that won't be written: once, in rising order, on the thread of the call. From `encode`,
   * `row` counts within the chunk; from `write` and `end_batch`, within the batch. Answers WEIR_OK, or
   * WEIR_CANCELLED for the call to return. */
  weir_status (*reject)(const weir_destination_output* self, size_t row, const weir_problem* problem);
};

/* All but `bind` and `write` may be NULL. */
typedef struct weir_destination {
  size_t size;

  /* Checks the input's types and states the terms. It has no effects. */
  weir_status (*bind)(void* self, weir_destination_request* request, weir_error* error);

  /* Starts the I/O. It may set `*batch_overhead`, which starts as 0, to the bytes that each batch costs
   * besides its rows: a header, or brackets. */
  weir_status (*open)(void* self, uint64_t* batch_overhead, weir_error* error);

  /* Does the work that needs no order. Fills in `encoded` and `costs` (which start as 0) for each row of
   * `chunk`; those of a rejected row are ignored. Calls overlap with each other and with everything from
   * `write` to `commit`, and some results are never written. */
  weir_status (*encode)(void* self, struct ArrowArray* chunk, struct ArrowArray* encoded, uint64_t* costs,
                        const weir_destination_output* output, weir_error* error);

  /* Receives the next rows of the open batch, at least one. */
  weir_status (*write)(void* self, struct ArrowArray* piece, const weir_destination_output* output,
                       weir_error* error);

  weir_status (*end_batch)(void* self, const weir_destination_output* output, weir_error* error);

  /* No more rows will come. */
  weir_status (*finish)(void* self, weir_error* error);

  /* Does everything that can fail, short of making the rows visible. */
  weir_status (*prepare)(void* self, weir_error* error);

  /* Makes the rows visible. If it fails and they may be visible all the same, call the host's `published`. */
  weir_status (*commit)(void* self, weir_error* error);

  /* Takes back everything since the last commit. */
  void (*abort)(void* self);
} weir_destination;

#endif
