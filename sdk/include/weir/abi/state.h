/* Loading only what is new, exactly once. Since ABI 1.1.
 *
 * A source that remembers says how far it has got. The host makes that part of a *state*, which the job's
 * first destination that can keep states stores in the rows' own transaction. That destination commits last.
 * So it has each row exactly once, as has any that shares its transaction, which the first `commit` among
 * them ends. Any other has it at least once, since a run may fail between two commits; but a retry replaces
 * a file that has {run} in its path, which so has it once.
 *
 * A *load* lasts until the sources have ended and all their rows are committed. With `commit` in the job it
 * may take several runs: one that fails leaves the load unfinished, and the next resumes it.
 *
 * Every function here is called on the thread that started the run. */
#ifndef WEIR_ABI_STATE_H
#define WEIR_ABI_STATE_H

#include <weir/abi/base.h>

#define WEIR_SOURCE_STATE "weir.source_state/1"           /* A weir_source_state. */
#define WEIR_DESTINATION_STATE "weir.destination_state/1" /* A weir_destination_state. */

/* It gives some rows again that an earlier run gave, so its destinations need WEIR_MERGES_BY_KEY. */
#define WEIR_REREADS 1u
/* It may give a key's rows over several loads, so no destination may have WEIR_REPLACES_BY_KEY. */
#define WEIR_PARTS_KEYS 2u

/* It starts as zero, but for `size`. Its texts live until `destroy` returns, and hold no secret. */
typedef struct weir_remembering {
  size_t size;
  /* What the source reads, such as a database and a table: its state is found by this. Leave out whatever may
   * change from night to night, such as a password. NULL where these options make it remember nothing. */
  const char* identity;
  uint32_t traits; /* WEIR_REREADS, WEIR_PARTS_KEYS */
} weir_remembering;

#define WEIR_NO_STOP UINT64_MAX

/* What was saved comes back in the `state` of weir_source_request. `records` counts the rows and bad records
 * of this run, in order. Calls but `describe` come after `start`, and may overlap with `next_split` and
 * `read`. */
typedef struct weir_source_state {
  size_t size;

  /* Comes before `open`, and has no effects. If the source remembers nothing, no other call follows. */
  weir_status (*describe)(void* self, weir_remembering* remembering, weir_error* error);

  /* Sets `*state` to what a later run needs to go on after the first `records` records, however far the
   * source has read ahead. It is JSON with a version of the source's own and no secret, and lives until the
   * next `save` or `destroy`. If nothing has advanced since `open`, give what the request gave, even if that
   * is empty, so that the run changes nothing. `is_last` says that the input has ended; no other call comes
   * unless the request had `saves_midway`. A job that would stop the source early is refused.
   *
   * `committed` says that a state is stored, but a run may fail between the two. Only the `state` of the next
   * request tells for sure. */
  weir_status (*save)(void* self, uint64_t records, uint32_t is_last, weir_text* state, weir_error* error);

  /* NULL for a source that can stop after any record. Sets `*stop` to the least count, not below `records`,
   * that `save` can be asked for midway, or to WEIR_NO_STOP if it knows none yet. It can always stop at 0.
   * Know of a stop before emitting the record that follows it. A commit that is due waits for the next stop.
   */
  weir_status (*next_stop)(void* self, uint64_t records, uint64_t* stop, weir_error* error);

  /* May be NULL. With `saves_midway`, says often that no later call will name fewer than `records`. */
  weir_status (*reached)(void* self, uint64_t records, weir_error* error);
} weir_source_state;

#define WEIR_DROPS_EARLIER 1u   /* A load removes the rows of earlier loads. */
#define WEIR_NEEDS_ALL_ROWS 2u  /* It must see all of a load in one run, so a load can't be resumed. */
#define WEIR_MERGES_BY_KEY 4u   /* A row that it is given again is not stored twice. */
#define WEIR_REPLACES_BY_KEY 8u /* A load's rows of one key take the place of all that had that key. */

/* Where a destination writes. It starts as zero, but for `size`. Its texts live until `destroy` returns, and
 * hold no secret. */
typedef struct weir_target {
  size_t size;
  const char* database; /* The same for destinations that share a transaction, as far as options tell. */
  const char* table;    /* Within it. A state is found by this, so spell one table one way. */
  uint32_t traits;      /* WEIR_DROPS_EARLIER and so on. */
  const char* mode;     /* May be NULL. The value of the option `mode` that gives the traits, for messages. */
  const char* const* key; /* The key's columns. Ends with NULL, or is NULL. */
} weir_target;

/* A state is a name, a revision and entries, which may be millions. None of its texts holds a NUL, and each
 * is UTF-8. Names and keys may be thousands of bytes long, and differ if any byte does. */
typedef struct weir_state_entry {
  weir_text key;   /* Never empty. */
  weir_text value; /* In a change, an empty one removes the entry. */
} weir_state_entry;

/* To be made only if the state still has the revision `from`. Revisions are below 2^53, and 0 stands for a
 * state that is not there. */
typedef struct weir_state_change {
  size_t size;
  const char* name;
  uint64_t from;
  uint64_t to;                     /* 0 removes the state, with all its entries. */
  uint32_t clears;                 /* Its entries are all removed first. */
  const weir_state_entry* entries; /* Each key once. The state's other entries stay. */
  size_t entry_count;
} weir_state_change;

typedef struct weir_state_output weir_state_output;
struct weir_state_output {
  size_t size;
  weir_status (*add)(const weir_state_output* self, weir_text key, weir_text value, weir_error* error);
};

/* A destination that keeps no states has only `describe`, and perhaps `complete`. One that does has `load`,
 * `store_alone` and `store` too. The rest may be NULL. */
typedef struct weir_destination_state {
  size_t size;

  /* Comes before `bind`, and has no effects. */
  weir_status (*describe)(void* self, weir_target* target, weir_error* error);

  /* These five are called on an instance of their own, which is never bound, and only while the run has no
   * transaction open. They leave none open. Only `store_alone` may create or change anything, even a file,
   * but for what `lock` needs. */

  /* Waits, asking `poll`, until no other run has locked `name`, and keeps it locked until `destroy` or the
   * end of the process. It saves a second run its work: what makes that run harmless is the revision. */
  weir_status (*lock)(void* self, const char* name, weir_error* error);

  /* Adds the name of each state as a key, with an empty value. */
  weir_status (*list)(void* self, const weir_state_output* output, weir_error* error);

  /* Adds each entry, in any order, and sets `*revision`, which starts as 0: all as they were at one moment.
   */
  weir_status (*load)(void* self, const char* name, const weir_state_output* output, uint64_t* revision,
                      weir_error* error);

  /* Sets `*exists`, which starts as 0, if the database has what `describe` would call `table`. */
  weir_status (*has_table)(void* self, const char* table, uint32_t* exists, weir_error* error);

  /* As `store`, but in a transaction of its own, which it commits. */
  weir_status (*store_alone)(void* self, const weir_state_change* change, uint32_t* is_stored,
                             weir_error* error);

  /* Comes before `prepare`, when no batch is open, once for each state that a commit changes, and also where
   * that commit has no rows. If the revision is `from`, makes the change in the rows' transaction and sets
   * `*is_stored`, which starts as 0. No other run may then change that state until the transaction ends. If
   * it is another, changes nothing and returns WEIR_OK, and the host aborts. */
  weir_status (*store)(void* self, const weir_state_change* change, uint32_t* is_stored, weir_error* error);

  /* Comes after `finish`, and before the `store` and `prepare` of the commit that completes a load: what was
   * kept for resuming it can go, with that commit and not before. Unless this destination shares the
   * transaction that keeps the state, a failure after its commit may still bring the same `load_id` back. */
  weir_status (*complete)(void* self, weir_error* error);
} weir_destination_state;

#endif
