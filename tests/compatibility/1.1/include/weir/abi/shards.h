/* One job in several processes. `weir plan` cuts the sources' input into parts and deals them out to shards.
 * Each `weir shard` takes its parts through the stateless transforms, and stages the rows. `weir commit`
 * gives them all to the destinations. A shard or a commit may be killed and repeated, and a shard may run
 * twice at once. Every process has the same version of each plugin, and the same current directory.
 *
 * These components take part, and `plan` refuses any other:
 *
 *   a source       whose `extension` gives the table WEIR_SOURCE_SHARDS, or whose step has `tables`;
 *   a transform    with WEIR_STATELESS and without WEIR_EFFECTS;
 *   a destination  with WEIR_FILES, or whose `extension` gives WEIR_DESTINATION_SHARDS with a `record`.
 *
 * Each process creates every step, and binds every transform and destination. `commit` opens no source. A
 * table is one part: the plan opens it for its columns, and one shard lists and opens it again for its rows.
 * Only `commit` opens a destination, except for one with WEIR_FILES of which each shard has its own files.
 * That goes through all its calls in each shard, as in a run. */
#ifndef WEIR_ABI_SHARDS_H
#define WEIR_ABI_SHARDS_H

#include <weir/abi/source.h>

#define WEIR_SOURCE_SHARDS "weir.source_shards/1"           /* A weir_source_shards. */
#define WEIR_DESTINATION_SHARDS "weir.destination_shards/1" /* A weir_destination_shards. */

/* Where a source puts what the shards will need. The bytes mean nothing to the host, which keeps them in the
 * plan's folder: put no secret in them. Both functions are called on the thread that called `plan`. */
typedef struct weir_plan_output weir_plan_output;
struct weir_plan_output {
  size_t size;
  uint32_t shards; /* How many there will be, at least 1. */

  /* Keeps what every shard must know besides the schema, such as a dialect. The last call counts. */
  weir_status (*set_findings)(const weir_plan_output* self, weir_text findings, weir_error* error);

  /* Adds the next part of the input. One shard reads all of it, in any number of splits. Shards are balanced
   * by `bytes`, which says roughly how large it is. */
  weir_status (*add_part)(const weir_plan_output* self, weir_text part, uint64_t bytes, weir_error* error);
};

/* What one shard gets back. All of it lives until `destroy` returns. */
typedef struct weir_share {
  size_t size;
  const struct ArrowSchema* schema;
  weir_text findings;
  const weir_text* parts; /* A run of those that were added, in order, and at least one. */
  size_t part_count;
} weir_share;

/* Both functions take the place of `open`, and `committed` is never called. With WEIR_FILES the request has
 * all the files of the plan: none is a pipe, and the host sees to it that none has changed.
 *
 * A source with WEIR_FILES that reads each file by itself may leave both NULL. Then a part is a file: `plan`
 * calls `open` with them all, and a shard with only its own, which must give the same schema. */
typedef struct weir_source_shards {
  size_t size;

  /* Does what `open` does, and cuts the input into parts. Only `destroy` follows. */
  weir_status (*plan)(void* self, const weir_source_request* request, const weir_plan_output* output,
                      struct ArrowSchema* schema, weir_error* error);

  /* Picks up from `plan` in another process. The splits that follow are those of the share's parts, with the
   * rows, bad rows and positions that they would have had after `open`. */
  weir_status (*resume)(void* self, const weir_source_request* request, const weir_share* share,
                        weir_error* error);
} weir_source_shards;

typedef struct weir_destination_shards {
  size_t size;

  /* Set where `encode` gives the same without `open`, and no other call rejects a row. Shards then do the
   * encoding, unless the rows are for a file in the mode "append". */
  uint32_t encodes_unopened;

  /* Not called with WEIR_FILES. Comes after every destination is bound and before any is opened. Sets
   * `*is_recorded`, which starts as 0, if the store has a record that `step` has committed the rows of
   * `plan`; then only `destroy` follows. Otherwise `commit` must make that record along with the rows, both
   * or neither, and never make it twice. `destroy` may follow with no `open` or `abort`, and must leave no
   * record. */
  weir_status (*record)(void* self, const char* plan, const char* step, uint32_t* is_recorded,
                        weir_error* error);
} weir_destination_shards;

#endif
