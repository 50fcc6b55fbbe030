/* What the host lends to an instance of a component, from `create` until `destroy` returns. */
#ifndef WEIR_ABI_HOST_H
#define WEIR_ABI_HOST_H

#include <weir/abi/base.h>
#include <weir/abi/files.h>

#define WEIR_LOG_NOTE 0
#define WEIR_LOG_WARNING 1

/* An object that several components of one run use, such as a database connection. */
typedef struct weir_resource {
  void* object;
  void (*destroy)(void* object);
} weir_resource;

typedef struct weir_host weir_host;
struct weir_host {
  size_t size;
  const weir_value* params; /* The job's parameters, a map. */
  uint32_t threads;         /* How many threads the run may keep busy, at least 1. */
  uint32_t chunk_rows;      /* The size of chunk to aim for. The host slices larger ones. */
  const weir_files* files;

  /* Shows a message to the user, with secrets masked. */
  void (*log)(const weir_host* self, uint32_t level, weir_text message);

  /* Says how far a source is, in any unit. Needless for bytes read through `files`. */
  void (*progress)(const weir_host* self, uint64_t done, uint64_t total);

  /* WEIR_CANCELLED once this instance's work is no longer wanted, else WEIR_OK. It is cheap: whatever
   * waits, or computes for long without emitting, asks several times a second. From the first `commit` to
   * the last `committed`, and during `abort`, it is always WEIR_OK. */
  weir_status (*poll)(const weir_host* self);

  /* Says that a destination has done, or may have done, something that `abort` can't take back: a request
   * was accepted, or the answer to a commit was lost. A failure after this has exit status 3. */
  void (*published)(const weir_host* self);

  /* Gives the run's one object of this `type` and `identity`. The first to ask has `make` called, under the
   * host's lock; `make` must not call `share`. Its users do their own locking. Objects are destroyed once
   * every step has been, the newest first; the actions that follow start afresh. `type` names the object's
   * layout and ends in a revision, as in "acme.connection/1". */
  weir_status (*share)(const weir_host* self, const char* type, const char* identity,
                       weir_status (*make)(void* context, weir_resource* made, weir_error* error),
                       void* context, void** object, weir_error* error);

  /* Gives the object that an embedding program lent under `name`, or NULL if it lent none of that `type`. */
  void* (*borrow)(const weir_host* self, const char* type, const char* name);

  /* Gives an optional table of functions by its name and revision, or NULL. */
  const void* (*extension)(const weir_host* self, const char* name);

  /* Since 1.1. As `log`, and says which `file`, `line` and `column` the `message` is about, for a log that
   * programs read. People are shown the message alone, so it should name them too. The rest is ignored. */
  void (*log_about)(const weir_host* self, uint32_t level, const weir_problem* note);

  /* Since 1.1. The bytes that a step with WEIR_SPILLS may hold: its share of the run's budget. */
  uint64_t memory;
};

#endif
