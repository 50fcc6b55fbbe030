/* The host's file service. A format asks for bytes, and gets globs, pipes, compression, encodings and atomic
 * replacement with them. See WEIR_FILES in plugin.h. */
#ifndef WEIR_ABI_FILES_H
#define WEIR_ABI_FILES_H

#include <weir/abi/base.h>

struct weir_host;

#define WEIR_UNKNOWN_SIZE UINT64_MAX

/* An open file. A function that it doesn't support is NULL. Calls on one file don't overlap. */
typedef struct weir_file weir_file;
struct weir_file {
  size_t size;

  /* The count of bytes, for an input that has `read_at`; else WEIR_UNKNOWN_SIZE. */
  uint64_t length;

  /* Reads on, and sets `*count`. Answers WEIR_ENOUGH with the last bytes (perhaps none) and ever after.
   * WEIR_OK with fewer than `capacity` bytes means that an endless input has fallen idle: hand on the
   * whole records that you hold before reading again. */
  weir_status (*read)(weir_file* self, char* bytes, size_t capacity, size_t* count, weir_error* error);

  /* Reads exactly `count` bytes. Calls may overlap with each other and with any other but `close`. */
  weir_status (*read_at)(weir_file* self, uint64_t offset, char* bytes, size_t count, weir_error* error);

  /* Adds to the end. */
  weir_status (*write)(weir_file* self, const char* bytes, size_t count, weir_error* error);

  /* Frees the handle. Call it once, before `destroy` returns. What was written stays with the host. */
  void (*close)(weir_file* self);

  /* Since 1.1. Says that `read_at` will soon be asked for these bytes. From the first call on, even for no
   * bytes, the host fetches nothing else of a remote file ahead of need. Calls may overlap as those of
   * `read_at` do. */
  void (*expect)(weir_file* self, uint64_t offset, uint64_t count);
};

typedef struct weir_files {
  size_t size;

  /* Opens a file to read, decompressed as its extension says. For a component with WEIR_TEXT it is also
   * converted from the step's `encoding` and has no byte order mark; UTF-8 is passed on unchecked. Only a
   * regular file that needs no conversion has `read_at`. "-" is standard input to a source. */
  weir_status (*open)(const struct weir_host* host, const char* path, weir_file** file, weir_error* error);

  /* Starts the output file of a destination with WEIR_FILES: once, or once for each batch where the request
   * says so, after closing the one before. The host converts it from UTF-8 to the step's `encoding`, stages
   * and compresses it, and publishes or discards it with the run. Where the bytes will be added to a file
   * that has some, `*existing` is set to that file, open to read; else to NULL. */
  weir_status (*create)(const struct weir_host* host, weir_file** file, weir_file** existing,
                        weir_error* error);

  /* Makes a nameless temporary file with `write` and `read_at`. Not even a crash leaves it behind. */
  weir_status (*scratch)(const struct weir_host* host, weir_file** file, weir_error* error);
} weir_files;

#endif
