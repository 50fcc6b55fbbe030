/* Rows cross the boundary in chunks. A chunk is a record batch of the Arrow C Data Interface: a struct array
 * with no nulls of its own and a child for each column. It never changes once it has been handed over, any
 * array in it may have an offset, and its release callback may be called on any thread.
 *
 * Revision 1 of the type set:
 *
 *   bool  b         decimal(P,S)  d:P,S  (128 bits, 0 <= S <= P <= 38)    timestamp    tsu:
 *   int   l         text          u                                       timestamptz  tsu:UTC
 *   float g         binary        z                                       list         +l
 *   date  tdD       json          u, as the extension `arrow.json`        struct       +s
 *
 * Two keys of a field's metadata have a meaning, both on text:
 *
 *   weir.native_type  The values are the exact text of a store's type of this name, such as `uuid`.
 *   weir.untyped      Nothing but nulls was seen, so the column converts to any type. The value is `true`.
 */
#ifndef WEIR_ABI_ARROW_H
#define WEIR_ABI_ARROW_H

#include <stdint.h>

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  struct ArrowSchema** children;
  struct ArrowSchema* dictionary;
  void (*release)(struct ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  struct ArrowArray** children;
  struct ArrowArray* dictionary;
  void (*release)(struct ArrowArray*);
  void* private_data;
};

#endif

/* How much a field matters to the steps below. A "needs array" has one of these for each field of a schema
 * in depth-first order, parents first; a list's element counts as a field. A parent's need is at least that
 * of each child. Ignoring a needs array is correct, but slower. */
#define WEIR_NEED_NONE 0  /* Nobody looks: the field may be all null. */
#define WEIR_NEED_SHOWN 1 /* Only shown with a bad row: a value that doesn't fit is null, not a bad row. */
#define WEIR_NEED_USED 2

#endif
