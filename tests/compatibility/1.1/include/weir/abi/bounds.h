/* Letting a source pass over rows that a filter would drop. Since ABI 1.1.
 *
 * Bounds are a chunk of two rows, in the columns of the stream. For each column, the first has the least
 * value that is wanted and the second the greatest, or a null where there is no such limit. Only a number, a
 * date, a time or text has limits. Text is ordered by its bytes, and NaN is above every other float.
 *
 * A row is *outside* if, in any column that has a limit, it is null, below the least or above the greatest.
 * Both functions are called on the thread that started the run. */
#ifndef WEIR_ABI_BOUNDS_H
#define WEIR_ABI_BOUNDS_H

#include <weir/abi/arrow.h>
#include <weir/abi/base.h>

#define WEIR_TRANSFORM_BOUNDS "weir.transform_bounds/1" /* A weir_transform_bounds. */
#define WEIR_SOURCE_BOUNDS "weir.source_bounds/1"       /* A weir_source_bounds. */

typedef struct weir_transform_bounds {
  size_t size;
  /* Comes after `bind`. May move bounds for its input into `*bounds`, which starts as released. It then
   * promises to drop, with no bad row, each row that is outside them and each row that is all null. */
  weir_status (*bounds)(void* self, struct ArrowArray* bounds, weir_error* error);
} weir_transform_bounds;

typedef struct weir_source_bounds {
  size_t size;
  /* May come before `start`, with bounds for the source's columns, which it may move. In place of a row that
   * is outside them, it may then give one that is all null. So counts and positions stay what they were. It
   * needn't look whether the other values of such a row would have made it a bad one. */
  weir_status (*narrow)(void* self, struct ArrowArray* bounds, weir_error* error);
} weir_source_bounds;

#endif
