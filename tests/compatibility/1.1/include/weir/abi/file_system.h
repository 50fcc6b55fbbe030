/* File systems: the places that files are read from and written to. Since ABI 1.1.
 *
 * A component of the kind WEIR_FILE_SYSTEM serves one of two things.
 *
 *   With `schemes`, URLs such as s3://lake/a.csv. A run has an instance for each different `storage` that its
 *   steps give, and that object is its options. A `path` below is a whole URL.
 *
 *   With `extensions`, what is inside archives such as exports.zip. A run has an instance for each archive,
 *   whose options are its `path`, to open through the host, and its `length`. A `path` below is a name inside
 *   it, with slashes, and "" is the top.
 *
 * The host does the rest: globs, compression, reading ahead, keeping what it has fetched, and state. A `path`
 * never ends with a slash.
 *
 * Any thread may call any function, and calls overlap, except that those for one upload don't. A function
 * that may fail for a moment tries again by itself, and asks the host's `poll` while it waits. The host names
 * the file in a problem. */
#ifndef WEIR_ABI_FILE_SYSTEM_H
#define WEIR_ABI_FILE_SYSTEM_H

#include <weir/abi/files.h>

#define WEIR_ENTRY_FOLDER 1u
/* A file that can be read only from its start to its end. */
#define WEIR_ENTRY_WHOLE 2u

/* A file or a folder. `stat` and `list` must say the same of it. A folder has only a name and flags. */
typedef struct weir_entry {
  size_t size;
  uint32_t flags;
  weir_text name;   /* Within its folder. `stat` needn't give it. */
  uint64_t length;  /* Or WEIR_UNKNOWN_SIZE, and then the host reads the file at once, whole. */
  int64_t modified; /* Microseconds since 1970, or 0. */
  /* Any text that changes whenever the bytes do, such as an ETag. If it is empty, a change that keeps both
   * `length` and `modified` goes unseen. */
  weir_text version;
} weir_entry;

/* This and the next last as long as the call that is given them. Their functions copy what they need. If one
 * doesn't answer WEIR_OK, stop and return its answer, which is never WEIR_ENOUGH. */
typedef struct weir_entry_output weir_entry_output;
struct weir_entry_output {
  size_t size;
  weir_status (*add)(const weir_entry_output* self, const weir_entry* entry, weir_error* error);
};

typedef struct weir_byte_output weir_byte_output;
struct weir_byte_output {
  size_t size;
  weir_status (*write)(const weir_byte_output* self, const char* bytes, size_t count, weir_error* error);
};

typedef struct weir_read_request {
  size_t size;
  const char* path;
  weir_text version; /* As in its entry. An empty one, here and in `move`, is not checked. */
  uint64_t offset;
  uint64_t count; /* Above 0, and within its length; WEIR_UNKNOWN_SIZE where that was its length. */
} weir_read_request;

/* Only `stat` and `read` are required. */
typedef struct weir_file_system {
  size_t size;

  /* Adds one entry, or none if there is no such file or folder. Being refused is a failure. */
  weir_status (*stat)(void* self, const char* path, const weir_entry_output* output, weir_error* error);

  /* Adds what is directly in a folder, in any order; nothing if it is no folder. Where this is NULL, a URL is
   * never a glob, and its query and its user are secrets that only this component is shown. */
  weir_status (*list)(void* self, const char* path, const weir_entry_output* output, weir_error* error);

  /* Gives exactly the bytes that are asked for, in order, in pieces of any size. Fails if the file's version
   * is no longer the request's. */
  weir_status (*read)(void* self, const weir_read_request* request, const weir_byte_output* output,
                      weir_error* error);

  /* Starts a file that nobody sees before `commit`. With this, the next five are required too. */
  weir_status (*create)(void* self, const char* path, void** upload, weir_error* error);
  weir_status (*write)(void* self, void* upload, const char* bytes, size_t count, weir_error* error);
  /* No more will be written. Does all that can fail and that nobody can see, and frees its buffers. */
  weir_status (*finish)(void* self, void* upload, weir_error* error);
  /* Comes after `finish`. The whole file appears, in place of any other, with the folders that it needs.
   * Call the host's `published` if it fails and the file may have appeared all the same. */
  weir_status (*commit)(void* self, void* upload, weir_error* error);
  /* Called once for each `create` that succeeded. Aborts one that was not committed, whatever `poll` says. */
  void (*free_upload)(void* self, void* upload);
  /* It is no failure if there is no such file. */
  weir_status (*remove)(void* self, const char* path, weir_error* error);

  /* Gives a file another name, which the host has found free. Fails, and keeps the file, if it no longer has
   * that version. */
  weir_status (*move)(void* self, const char* from, weir_text version, const char* to, weir_error* error);

  /* These three let a shard write a file that the plan's commit, in another process, publishes. Have all or
   * none.
   *
   * `hand_over` comes after `finish`, in place of `commit`. It gives a ticket: any bytes, with no secret in
   * them, by which another instance finds the upload. From then on `free_upload` doesn't abort it. */
  weir_status (*hand_over)(void* self, void* upload, const weir_byte_output* ticket, weir_error* error);
  /* As `commit`. It succeeds too if that very upload has been published already. */
  weir_status (*commit_ticket)(void* self, const char* path, weir_text ticket, weir_error* error);
  /* Aborts the upload. It is no failure, and changes nothing, if that is published or aborted already. */
  weir_status (*abort_ticket)(void* self, const char* path, weir_text ticket, weir_error* error);
} weir_file_system;

#endif
