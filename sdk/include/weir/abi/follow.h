/* Sources that follow a database's log. Since ABI 1.1.
 *
 * Such a source lists tables (tables.h) and remembers (state.h). It works in *rounds*. Each is a whole run
 * without the job's actions: the tables are listed, bound, read and committed, so their columns may differ
 * from round to round. Once a round has committed, a WEIR_PROBLEM_OUTAGE no longer ends the run: the round is
 * tried again. Its commit may or may not have happened. So each table goes on from the `state` of its own
 * request, and never from what is `kept`, which may be ahead of that.
 *
 * Only the listing instance is given the round. It reaches the instances of its tables through the host's
 * `share`, with a type and an identity of the plugin's choice; what is shared lasts for that round alone.
 * Each of those has a state, and gets `save` and `committed`. All their states are stored before any hears of
 * it.
 *
 * It may also have its database keep something for it, such as the log that it has not read. What it
 * saves is then an object whose member "holds" names that in words, as in "the replication slot x". Whoever
 * removes such a state without the database at hand is told that it is still there. */
#ifndef WEIR_ABI_FOLLOW_H
#define WEIR_ABI_FOLLOW_H

#include <weir/abi/forecast.h>
#include <weir/abi/host.h>

#define WEIR_SOURCE_HOLDINGS "weir.source_holdings/1" /* A weir_source_holdings. */

/* Tells one job from another before it has a state. Both are digests of 8 hex digits. */
typedef struct weir_owner {
  const char* home; /* Of the database or the file that keeps the states. */
  const char* job;  /* Of the tables and paths that the job writes. NULL stands for every job there. */
} weir_owner;

/* It is part of the weir_table_choice of a source that has weir_source_holdings. It lives as long as that
 * call. */
typedef struct weir_round {
  size_t size;
  weir_owner owner;
  uint32_t only_looks;    /* Nothing will be committed, so nothing may be made or let go. */
  uint32_t is_from_start; /* The user has asked to ignore the states. */

  /* Set `*wants_another` for a further round. Wait for its rows in the next `list`, asking `poll`. */
  uint32_t* wants_another;
  /* What the step keeps from round to round, such as a connection. It starts as zero, and the host destroys
   * it after the last. It outlives the instance, so it must not keep its weir_host. */
  weir_resource* kept;
} weir_round;

typedef struct weir_holdings_request {
  size_t size;
  weir_owner owner;
  const weir_text* states; /* What sources have saved there. Some may be another kind's. */
  size_t state_count;
  uint32_t releases; /* The states are about to be removed. */
} weir_holdings_request;

/* `committed` of such a source is also called after a round that had no rows, but stored its states. */
typedef struct weir_source_holdings {
  size_t size;

  /* For `weir state`, on an instance that is never opened. Adds a line about each thing that the database
   * keeps for these states or this owner. With `releases`, lets go of them first. */
  weir_status (*survey)(void* self, const weir_holdings_request* request, const weir_text_output* lines,
                        weir_error* error);
} weir_source_holdings;

#endif
