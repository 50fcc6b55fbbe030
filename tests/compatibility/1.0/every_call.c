/* A plugin of ABI 1.0 that takes part in every call. Each struct that may grow is handed over at the very end
 * of a page, so a host that reads past its `size` crashes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weir/abi.h>

static void* at_the_edge(const void* sized) {
  const size_t size = *(const size_t*)sized;
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + page, page, PROT_NONE);
  return memcpy(pages + page - size, sized, size);
}
#define EDGE(type, ...) at_the_edge(&(type){.size = sizeof(type), __VA_ARGS__})

static weir_text text(const char* words) { return (weir_text){words, strlen(words)}; }
static const weir_problem* problem(const char* words) { return EDGE(weir_problem, .message = text(words)); }

/* Tables of one int column, n. */

static void release_schema(struct ArrowSchema* schema) {
  free(schema->private_data);
  schema->release = NULL;
}

static void make_schema(struct ArrowSchema* schema) {
  struct {
    struct ArrowSchema column, *child;
  }* parts = malloc(sizeof *parts);
  parts->column = (struct ArrowSchema){"l", "n", .flags = ARROW_FLAG_NULLABLE, .release = release_schema};
  parts->child = &parts->column;
  *schema = (struct ArrowSchema){
      "+s", "", .n_children = 1, .children = &parts->child, .release = release_schema, .private_data = parts};
}

static void release_chunk(struct ArrowArray* chunk) {
  free(chunk->private_data);
  chunk->release = NULL;
}

static int64_t* make_chunk(struct ArrowArray* chunk, int64_t rows) {
  struct {
    struct ArrowArray column, *child;
    const void* buffers[2];
    int64_t values[];
  }* parts = calloc(1, sizeof *parts + rows * sizeof(int64_t));
  parts->buffers[1] = parts->values;
  parts->column =
      (struct ArrowArray){rows, .n_buffers = 2, .buffers = parts->buffers, .release = release_chunk};
  parts->child = &parts->column;
  *chunk = (struct ArrowArray){rows,
                               .n_buffers = 1,
                               .n_children = 1,
                               .buffers = parts->buffers,
                               .children = &parts->child,
                               .release = release_chunk,
                               .private_data = parts};
  return parts->values;
}

static int64_t value_at(const struct ArrowArray* chunk, int64_t row) {
  const struct ArrowArray* column = chunk->children[0];
  return ((const int64_t*)column->buffers[1])[chunk->offset + column->offset + row];
}

/* What every component has. */

typedef struct instance {
  const weir_host* host;
  const weir_value* options;
  int64_t next, last, sum;
  weir_file* file;
} instance;

static void say(const instance* me, const char* words, long long number) {
  char line[64];
  snprintf(line, sizeof line, number ? "%s %lld" : "%s", words, number);
  me->host->log(me->host, WEIR_LOG_NOTE, text(line));
}

static weir_status create(const weir_component* component, const weir_host* host, const weir_value* options,
                          void** self, weir_error* error) {
  if (strcmp(component->data, "mine") != 0 || host->threads < 1 || host->chunk_rows < 1 ||
      host->extension(host, "nobody.knows/1") || host->borrow(host, "nobody.knows/1", "it")) {
    error->report(error, problem("the host is not as it should be"));
    return WEIR_FAILED;
  }
  instance* me = malloc(sizeof *me);
  *me = (instance){host, options, .next = 1};
  *self = me;
  return WEIR_OK;
}

static void destroy(void* self) {
  instance* me = self;
  if (me->file) me->file->close(me->file);
  free(me);
}

/* c_count: a split for each number up to the job's first parameter. 2 is a bad record. */

static weir_status open_count(void* self, const weir_source_request* request, struct ArrowSchema* schema,
                              weir_error* error) {
  instance* me = self;
  (void)error;
  me->last = atoi(me->host->params->items[0].text.data);
  request->pin(request, "step", text("1"));
  make_schema(schema);
  return WEIR_OK;
}

static weir_status start(void* self, const uint8_t* needs, weir_error* error) {
  (void)self, (void)error;
  return needs[0] == WEIR_NEED_USED ? WEIR_OK : WEIR_FAILED;
}

static weir_status next_split(void* self, void** split, weir_error* error) {
  instance* me = self;
  (void)error;
  me->host->progress(me->host, me->next - 1, me->last);
  *split = me->next > me->last ? NULL : memcpy(malloc(sizeof me->next), &me->next, sizeof me->next);
  ++me->next;
  return me->host->poll(me->host);
}

static weir_status read_split(void* self, void* split, const weir_source_output* output, weir_error* error) {
  const uint64_t n = *(const int64_t*)split;
  struct ArrowArray chunk;
  (void)self, (void)error;
  if (n == 2) return output->reject(output, 0, WEIR_UNIT_RECORD, problem("two"), text("2"));
  *make_chunk(&chunk, 1) = (int64_t)n;
  const weir_status status = output->emit(output, &chunk, "numbers", WEIR_UNIT_LINE, &n);
  if (chunk.release) chunk.release(&chunk);
  return status;
}

static void free_split(void* self, void* split) {
  say(self, "freed", 0);
  free(split);
}

static weir_status committed(void* self, uint64_t records, weir_error* error) {
  (void)error;
  say(self, "committed", (long long)records);
  return WEIR_OK;
}

static weir_status plan(void* self, const weir_source_request* request, const weir_plan_output* output,
                        struct ArrowSchema* schema, weir_error* error) {
  const instance* me = self;
  weir_status status = open_count(self, request, schema, error);
  for (char n = 1; n <= me->last && status == WEIR_OK; ++n)
    status = output->add_part(output, (weir_text){&n, 1}, 1, error);
  return status == WEIR_OK ? output->set_findings(output, text("found"), error) : status;
}

static weir_status resume(void* self, const weir_source_request* request, const weir_share* share,
                          weir_error* error) {
  instance* me = self;
  (void)request, (void)error;
  me->next = (unsigned char)share->parts[0].data[0];
  me->last = (unsigned char)share->parts[share->part_count - 1].data[0];
  return share->findings.size == 5 && share->schema->n_children == 1 ? WEIR_OK : WEIR_FAILED;
}

static const void* count_extension(const weir_component* component, const char* name) {
  return component && strcmp(name, WEIR_SOURCE_SHARDS) == 0 ? EDGE(weir_source_shards, plan, resume) : NULL;
}

/* c_add: adds the sum of its side input to each number, and ends with a 0. 3 is a bad row. */

static weir_status make_shared(void* context, weir_resource* made, weir_error* error) {
  (void)error;
  say(context, "shared once", 0);
  *made = (weir_resource){malloc(1), free};
  return WEIR_OK;
}

static weir_status open_add(void* self, weir_error* error) {
  const instance* me = self;
  void* object = NULL;
  return me->host->share(me->host, "every_call.byte/1", "it", make_shared, self, &object, error);
}

static weir_status bind_add(void* self, const weir_transform_request* request, weir_error* error) {
  struct ArrowSchema schema;
  (void)self;
  if (request->side_count != 1 || strcmp(request->side_names[0], "terms") != 0 ||
      strcmp(request->side_schemas[0]->children[0]->format, request->input->children[0]->format) != 0)
    return WEIR_FAILED;
  make_schema(&schema);
  const weir_status status = request->add_output(request, "", &schema, error);
  if (schema.release) schema.release(&schema);
  return status;
}

static weir_status pass_needs(void* self, const uint8_t* const* outputs, uint8_t* input, weir_error* error) {
  (void)self, (void)error;
  input[0] = outputs[0][0];
  return WEIR_OK;
}

static weir_status add_side(void* self, size_t side, struct ArrowArray* chunk,
                            const weir_transform_output* output, weir_error* error) {
  (void)side, (void)output, (void)error;
  for (int64_t row = 0; row < chunk->length; ++row) ((instance*)self)->sum += value_at(chunk, row);
  return WEIR_OK;
}

static weir_status emit_one(const weir_transform_output* output, int64_t n, const uint32_t* parent) {
  struct ArrowArray chunk;
  *make_chunk(&chunk, 1) = n;
  const weir_status status = output->emit(output, 0, &chunk, parent);
  if (chunk.release) chunk.release(&chunk);
  return status;
}

static weir_status add(void* self, struct ArrowArray* chunk, const weir_transform_output* output,
                       weir_error* error) {
  weir_status status = WEIR_OK;
  (void)error;
  for (uint32_t row = 0; row < chunk->length && status == WEIR_OK; ++row) {
    const int64_t n = value_at(chunk, row);
    status = n == 3 ? output->reject(output, row, problem("three"))
                    : emit_one(output, n + ((instance*)self)->sum, &row);
  }
  return status;
}

static weir_status finish_add(void* self, const weir_transform_output* output, weir_error* error) {
  (void)self, (void)error;
  return emit_one(output, 0, NULL);
}

/* c_lines: a line for each number. 34 is a bad row. */

static weir_status bind_lines(void* self, weir_destination_request* request, weir_error* error) {
  (void)self, (void)error;
  make_schema(&request->encoded);
  request->default_max_size = 1;
  return request->file_per_batch || request->input->n_children != 1 ? WEIR_FAILED : WEIR_OK;
}

static weir_status open_lines(void* self, uint64_t* batch_overhead, weir_error* error) {
  instance* me = self;
  weir_file* existing = NULL;
  *batch_overhead = 2;
  return me->host->files->create(me->host, &me->file, &existing, error);
}

static weir_status encode(void* self, struct ArrowArray* chunk, struct ArrowArray* encoded, uint64_t* costs,
                          const weir_destination_output* output, weir_error* error) {
  int64_t* values = make_chunk(encoded, chunk->length);
  weir_status status = WEIR_OK;
  (void)self, (void)error;
  for (int64_t row = 0; row < chunk->length && status == WEIR_OK; ++row) {
    costs[row] = 2;
    values[row] = value_at(chunk, row);
    if (values[row] == 34) status = output->reject(output, row, problem("four"));
  }
  return status;
}

static weir_status write_lines(void* self, struct ArrowArray* piece, const weir_destination_output* output,
                               weir_error* error) {
  instance* me = self;
  weir_status status = WEIR_OK;
  (void)output;
  for (int64_t row = 0; row < piece->length && status == WEIR_OK; ++row, ++me->sum) {
    char line[32];
    status = me->file->write(me->file, line,
                             snprintf(line, sizeof line, "%lld\n", (long long)value_at(piece, row)), error);
  }
  return status;
}

static weir_status end_batch(void* self, const weir_destination_output* output, weir_error* error) {
  instance* me = self;
  (void)output, (void)error;
  say(me, "batch of", me->sum);
  me->sum = 0;
  return WEIR_OK;
}

static weir_status finish_lines(void* self, weir_error* error) {
  return (void)error, say(self, "finished", 0), WEIR_OK;
}
static weir_status prepare(void* self, weir_error* error) {
  return (void)error, say(self, "prepared", 0), WEIR_OK;
}
static void abort_lines(void* self) { say(self, "aborted", 0); }

static weir_status commit(void* self, weir_error* error) {
  const instance* me = self;
  (void)error;
  me->host->published(me->host);
  say(me, "commit", 0);
  return WEIR_OK;
}

/* c_show: logs the first five bytes of a file, and the middle three by way of a scratch file. */

static weir_status show(void* self, weir_error* error) {
  instance* me = self;
  const weir_files* files = me->host->files;
  weir_file* scratch = NULL;
  char bytes[] = "....., ...";
  size_t count = 0;
  if (files->open(me->host, me->options->items[0].text.data, &me->file, error) != WEIR_OK ||
      me->file->read(me->file, bytes, me->file->length < 5 ? 0 : 5, &count, error) == WEIR_FAILED ||
      files->scratch(me->host, &scratch, error) != WEIR_OK)
    return WEIR_FAILED;
  weir_status status = scratch->write(scratch, bytes, count, error);
  if (status == WEIR_OK) status = scratch->read_at(scratch, 1, bytes + 7, 3, error);
  scratch->close(scratch);
  say(me, bytes, 0);
  return status;
}

#define COMPONENT(...) \
  EDGE(weir_component, .help = "A test.", .create = create, .destroy = destroy, .data = "mine", __VA_ARGS__)

static const weir_option* show_options[2];
static const weir_component* components[5];
static const weir_plugin* plugin;

__attribute__((constructor)) static void describe(void) {
  show_options[0] = EDGE(weir_option, "file", "text", "What to show.", WEIR_OPTION_REQUIRED);
  components[0] =
      COMPONENT(.kind = WEIR_SOURCE, .name = "c_count", .extension = count_extension,
                .table = EDGE(weir_source, open_count, start, next_split, read_split, free_split, committed));
  components[1] =
      COMPONENT(.kind = WEIR_TRANSFORM, .name = "c_add",
                .table = EDGE(weir_transform, bind_add, pass_needs, open_add, add_side, add, finish_add));
  components[2] = COMPONENT(.kind = WEIR_DESTINATION, .name = "c_lines", .flags = WEIR_FILES,
                            .table = EDGE(weir_destination, bind_lines, open_lines, encode, write_lines,
                                          end_batch, finish_lines, prepare, commit, abort_lines));
  components[3] = COMPONENT(.kind = WEIR_ACTION, .name = "c_show", .options = show_options,
                            .table = EDGE(weir_action, show));
  plugin = EDGE(weir_plugin, WEIR_ABI_MAJOR, WEIR_ABI_MINOR, WEIR_TYPE_SET, "every_call", "1.0", components);
}

WEIR_ENTRY const weir_plugin* weir_plugin_entry(void) { return plugin; }
