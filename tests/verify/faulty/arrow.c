#include <stdlib.h>
#include <string.h>

#include "faulty.h"

typedef struct one_field {
  struct ArrowSchema child;
  struct ArrowSchema* children[1];
} one_field;

static void release_schema(struct ArrowSchema* schema) {
  free(schema->private_data);
  schema->release = NULL;
}

void make_schema(struct ArrowSchema* schema, const char* name, const char* format) {
  one_field* own = malloc(sizeof *own);
  own->child = (struct ArrowSchema){
      .format = format, .name = name, .flags = ARROW_FLAG_NULLABLE, .release = release_schema};
  own->children[0] = &own->child;
  *schema = (struct ArrowSchema){.format = "+s",
                                 .name = "",
                                 .n_children = 1,
                                 .children = own->children,
                                 .release = release_schema,
                                 .private_data = own};
}

typedef struct one_column {
  struct ArrowArray child;
  struct ArrowArray* children[1];
  const void* no_validity[1];
} one_column;

static void release_column(struct ArrowArray* column) {
  for (int i = 0; i < 3; ++i) free((void*)column->buffers[i]);
  free((void*)column->buffers);
  column->release = NULL;
}

static void release_chunk(struct ArrowArray* chunk) {
  one_column* own = chunk->private_data;
  may_crash("release");
  if (own->child.release) own->child.release(&own->child);
  free(own);
  if (!fault("release_leaves_no_mark")) chunk->release = NULL;
}

void make_chunk(struct ArrowArray* chunk, size_t rows, void* validity, void* values, void* bytes) {
  one_column* own = calloc(1, sizeof *own);
  const void** buffers = (const void**)malloc(3 * sizeof *buffers);
  buffers[0] = validity;
  buffers[1] = values;
  buffers[2] = bytes;
  own->child = (struct ArrowArray){.length = (int64_t)rows,
                                   .null_count = validity ? -1 : 0,
                                   .n_buffers = bytes ? 3 : 2,
                                   .buffers = buffers,
                                   .release = release_column};
  own->children[0] = &own->child;
  *chunk = (struct ArrowArray){.length = (int64_t)rows,
                               .n_buffers = 1,
                               .n_children = 1,
                               .buffers = own->no_validity,
                               .children = own->children,
                               .release = release_chunk,
                               .private_data = own};
}

int find_int_column(const struct ArrowSchema* schema, const char* name) {
  for (int i = 0; i < schema->n_children; ++i) {
    if (strcmp(schema->children[i]->name, name) == 0 && strcmp(schema->children[i]->format, "l") == 0)
      return i;
  }
  return -1;
}

bool get_int(const struct ArrowArray* chunk, int column, int64_t row, int64_t* value) {
  const struct ArrowArray* array = chunk->children[column];
  const uint8_t* validity = array->buffers[0];
  if (!fault("ignores_chunk_offset")) row += chunk->offset;
  if (!fault("ignores_column_offset")) row += array->offset;
  *value = ((const int64_t*)array->buffers[1])[row];
  return !validity || fault("ignores_nulls") || (validity[row / 8] >> (row % 8) & 1);
}
