/* Transforms whose output depends on all their rows, and that yet work on every core. Since ABI 1.1.
 *
 * Their work has three parts. `reduce` makes partial results of chunks, on many instances at once. `merge`
 * gives those to the first instance, in the input's order. Then that instance cuts its output into pieces,
 * which are read on many threads at once, and whose rows go on in the order of the pieces.
 *
 * A host may use these functions in place of `process` and `finish`, or ignore them. Either way gives the
 * same rows. Further instances get `bind`, `needs`, `open` and `reduce` alone. The first may get `reduce`
 * too, but never beside `merge`. Side inputs keep all of it on the first. */
#ifndef WEIR_ABI_GATHER_H
#define WEIR_ABI_GATHER_H

#include <weir/abi/transform.h>

#define WEIR_TRANSFORM_GATHER "weir.transform_gather/1" /* A weir_transform_gather. */

typedef struct weir_transform_gather {
  size_t size;

  /* Comes after `bind`. Moves the schema of its partial results into `*schema`. If it leaves that released,
   * then with these options it holds no rows for `finish`, and nothing below is called. */
  weir_status (*partial_schema)(void* self, struct ArrowSchema* schema, weir_error* error);

  /* As `process`, but what it emits to output 0 are partial results, whose parents are ignored. It must
   * depend on this chunk alone: the host may drop its results and its bad rows, and reduce the same rows
   * again in other chunks. */
  weir_status (*reduce)(void* self, struct ArrowArray* chunk, const weir_transform_output* output,
                        weir_error* error);

  /* On the thread that started the run. */
  weir_status (*merge)(void* self, struct ArrowArray* partial, weir_error* error);

  /* Once all has been merged: sets `*piece` to the next piece of the output, or to NULL at its end. Calls
   * come on any thread, and don't overlap each other. */
  weir_status (*next_piece)(void* self, void** piece, weir_error* error);

  /* Emits a piece's rows, with no parents. Calls overlap each other and `next_piece`. */
  weir_status (*read_piece)(void* self, void* piece, const weir_transform_output* output, weir_error* error);

  /* Called once for each piece, read or not, on any thread and beside the calls for other pieces. */
  void (*free_piece)(void* self, void* piece);
} weir_transform_gather;

#endif
