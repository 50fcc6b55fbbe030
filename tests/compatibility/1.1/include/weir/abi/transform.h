/* A transform. The order of calls: bind, needs, open, side for each side input in turn, process, finish.
 * `destroy` may come after any of them.
 *
 * An instance sees every row, in order, on the thread that started the run. With WEIR_STATELESS the host
 * instead makes an instance for each thread and shares the chunks among them, unless the step has side
 * inputs, and never calls `finish`. */
#ifndef WEIR_ABI_TRANSFORM_H
#define WEIR_ABI_TRANSFORM_H

#include <weir/abi/arrow.h>
#include <weir/abi/base.h>

#define WEIR_TRANSFORM_PLACES "weir.transform_places/1" /* A weir_transform_places. */

typedef struct weir_transform_request weir_transform_request;
struct weir_transform_request {
  size_t size;
  const struct ArrowSchema* input;

  /* The step's `with`, in the order written. */
  const char* const* side_names;
  const struct ArrowSchema* const* side_schemas;
  size_t side_count;

  /* Declares the next output; they are numbered from 0. The one named "" is read by naming the step alone. */
  weir_status (*add_output)(const weir_transform_request* self, const char* name, struct ArrowSchema* schema,
                            weir_error* error);
};

/* Where a transform's rows go. Both functions are called on the thread that called `process` or `finish`,
 * and answer WEIR_OK, or WEIR_ENOUGH or WEIR_CANCELLED for that call to return. */
typedef struct weir_transform_output weir_transform_output;
struct weir_transform_output {
  size_t size;

  /* Hands on rows, and waits while the steps below are behind. `parents` gives for each row the index of
   * the row of the input chunk that it came from, and never decreases; or it is NULL, and the rows have no
   * origin. */
  weir_status (*emit)(const weir_transform_output* self, size_t output, struct ArrowArray* chunk,
                      const uint32_t* parents);

  /* Reports row `row` of the input chunk as bad: once, in rising order, and before emitting anything that
   * comes of a later row. Carry on afterwards: the host decides whether the run fails. Not for `finish`. */
  weir_status (*reject)(const weir_transform_output* self, size_t row, const weir_problem* problem);
};

typedef struct weir_transform {
  size_t size;

  /* Checks the inputs' types and declares the outputs. It has no effects. */
  weir_status (*bind)(void* self, const weir_transform_request* request, weir_error* error);

  /* May be NULL, and then everything is used. Given a needs array for each output, raises the entries of the
   * main input's, which start as WEIR_NEED_NONE. */
  weir_status (*needs)(void* self, const uint8_t* const* outputs, uint8_t* input, weir_error* error);

  /* May be NULL. Starts the I/O. */
  weir_status (*open)(void* self, weir_error* error);

  /* NULL for a transform that takes no side input. Receives a chunk of side input `side`. `output` serves
   * only to reject rows of it. */
  weir_status (*side)(void* self, size_t side, struct ArrowArray* chunk, const weir_transform_output* output,
                      weir_error* error);

  /* Receives a chunk of at least one row. A transform with WEIR_LIMITS may answer WEIR_ENOUGH of its own
   * accord, and then gets no more. */
  weir_status (*process)(void* self, struct ArrowArray* chunk, const weir_transform_output* output,
                         weir_error* error);

  /* May be NULL. The input has ended: emits what is left, with no parents. Not called where nobody wants
   * any more of the outputs. */
  weir_status (*finish)(void* self, const weir_transform_output* output, weir_error* error);
} weir_transform;

/* Since 1.1: for a transform that must know where its rows came from. */
typedef struct weir_transform_places {
  size_t size;

  /* Comes after `bind`. If it sets `*wants`, which starts as 0, this one instance gets all the rows, in
   * order, even with WEIR_STATELESS; in a shard, all of that shard's. */
  weir_status (*wants)(void* self, uint32_t* wants, weir_error* error);

  /* Then comes before each `process`, with the position, from 1, that its source gave each of the chunk's
   * rows. `count` is 0 where they have no origin, and `file` is empty where they have no file. */
  weir_status (*see)(void* self, weir_text file, const int64_t* positions, size_t count, weir_error* error);
} weir_transform_places;

#endif
