/* Rows cross the boundary in chunks. A chunk is a record batch of the Arrow C Data Interface: a struct array
 * with no nulls of its own and a child for each column. It never changes once it has been handed over, any
 * array in it may have an offset, and `null_count` may be -1. Its release callback may be called on any
 * thread and after its maker is destroyed, so it must use neither the instance nor the host.
 *
 * Every field is nullable, and the fields of a struct have different names. Whoever makes text or json
 * vouches that it is UTF-8: nobody checks it again.
 *
 * Revision 1 of the type set:
 *
 *   bool  b      decimal(P,S)  d:P,S                              timestamp    tsu:
 *   int   l      text          u                                  timestamptz  tsu:UTC
 *   float g      binary        z                                  list         +l
 *   date  tdD    json          u, as the extension `arrow.json`   struct       +s
 *
 * A decimal has 128 bits, a P from 1 to 38 and an S from 0 to P.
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

/* The keys of a text field's metadata that have a meaning. */
#define WEIR_KEY_NATIVE_TYPE \
  "weir.native_type"                    /* Names a store's type, such as uuid, whose exact text it is. */
#define WEIR_KEY_UNTYPED "weir.untyped" /* Is `true`. Every value is null, so it may be read as any type. */
/* Since 1.1, on an untyped field. Had it been a struct, its fields would have become columns, each named by
 * its name, this separator and their own. */
#define WEIR_KEY_FLATTENED "weir.flattened"

/* How much a field matters to the steps below. A "needs array" has one of these for each field of a schema
 * in depth-first order, parents first; a list's element counts as a field. A parent's need is at least that
 * of each child. Ignoring a needs array is correct, but slower. */
#define WEIR_NEED_NONE 0  /* Nobody looks: the field may be all null. */
#define WEIR_NEED_SHOWN 1 /* Only shown with a bad row: a value that doesn't fit is null, not a bad row. */
#define WEIR_NEED_USED 2

#endif
