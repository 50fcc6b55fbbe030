/* Destinations that update and delete rows. Since ABI 1.1.
 *
 * Every function here is called on the thread that started the run. */
#ifndef WEIR_ABI_CHANGES_H
#define WEIR_ABI_CHANGES_H

#include <weir/abi/arrow.h>
#include <weir/abi/base.h>

#define WEIR_DESTINATION_CHANGES "weir.destination_changes/1" /* A weir_destination_changes. */
#define WEIR_TRANSFORM_ORIGINS "weir.transform_origins/1"     /* A weir_transform_origins. */

#define WEIR_NO_ORIGIN SIZE_MAX

/* `see_rows` gets each row of the input before `encode` does, which is then called on this thread only. */
#define WEIR_SEES_ROWS 1u
/* With WEIR_SEES_ROWS: the host keeps the rows until the input ends or a commit is due. So from the first
 * `encode` or `finish` up to the next `commit`, no more are shown to it, nor to any other such destination of
 * its `store`. */
#define WEIR_SEES_FIRST 2u
/* `see_bad_row` is told of each row that is set aside here or in a step above. */
#define WEIR_SEES_BAD_ROWS 4u

/* It starts as zero, but for `size`. */
typedef struct weir_changes {
  size_t size;
  uint64_t inserted;
  uint64_t updated;
  uint64_t deleted;
} weir_changes;

/* `see_rows` and `see_bad_row` may come while a batch is open, this destination's or another's. Each of the
 * four may be NULL. */
typedef struct weir_destination_changes {
  size_t size;

  /* Comes after `open`. Sets `*sight`, which starts as 0, to some of WEIR_SEES_ROWS and so on. */
  weir_status (*sight)(void* self, uint32_t* sight, weir_error* error);

  weir_status (*see_rows)(void* self, struct ArrowArray* chunk, weir_error* error);

  /* `record` is the row as the rejects have it. `places` has an entry for each column of the input: which
   * member of that JSON object, counted from 0, holds the value that the column would have had. It is
   * WEIR_NO_ORIGIN where that is not known, and if all are, `record` need not be JSON. */
  weir_status (*see_bad_row)(void* self, weir_text record, const size_t* places, weir_error* error);

  /* Comes after each `commit`, and gives what all the commits so far have done, for the report. Where there
   * is none, every row that was written counts as inserted. */
  weir_status (*count)(void* self, weir_changes* changes, weir_error* error);
} weir_destination_changes;

typedef struct weir_transform_origins {
  size_t size;

  /* Comes after `bind`. Where a column of an output always holds what a column of the main input held in the
   * row's parent, sets `*origin`, which starts as WEIR_NO_ORIGIN, to the index of that column. */
  weir_status (*origin)(void* self, size_t output, size_t column, size_t* origin, weir_error* error);
} weir_transform_origins;

#endif
