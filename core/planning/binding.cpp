#include "planning/binding.hpp"

#include <set>
#include <weir/detail/fact_words.hpp>

#include "files/encoding.hpp"
#include "planning/closed_sources.hpp"
#include "planning/facts.hpp"
#include "planning/source_files.hpp"
#include "planning/target.hpp"

namespace weir::core {
namespace {

struct TransformRequest : weir_transform_request {
  std::vector<NodeOutput>* outputs;
};

weir_status add_output(const weir_transform_request* self, const char* name, ArrowSchema* raw,
                       weir_error* error) {
  return detail::guard(error, [&] {
    auto& outputs = *static_cast<const TransformRequest*>(self)->outputs;
    if (std::ranges::find(outputs, name, &NodeOutput::name) != outputs.end()) {
      throw mistake("two outputs are named " + quote(name));
    }
    Schema schema = import_schema(*raw);
    check_names(schema);
    outputs.push_back({.name = name, .schema = std::move(schema), .facts = import_facts(*raw)});
  });
}

/// Gives the outputs that the instance declares.
std::vector<NodeOutput> bind_instance(const Node& transform, const Instance& instance) {
  std::deque<Owned<ArrowSchema>> exported;
  std::vector<const ArrowSchema*> side_schemas;
  std::vector<const char*> side_names;
  for (const auto& edge : transform.inputs) {
    if (!edge.side) continue;
    exported.push_back(export_schema(edge.schema()));
    side_schemas.push_back(exported.back().get());
    side_names.push_back(transform.spec.links[*edge.side].side.c_str());
  }
  const auto input = export_schema(transform.input);
  std::vector<NodeOutput> declared;
  const TransformRequest request{{.size = sizeof(weir_transform_request),
                                  .input = input.get(),
                                  .side_names = side_names.data(),
                                  .side_schemas = side_schemas.data(),
                                  .side_count = side_names.size(),
                                  .add_output = add_output},
                                 &declared};
  instance.call(instance.transform().bind, &request);
  return declared;
}

void tell_of_load(Node& destination, weir_destination_request& request) {
  const Session& session = destination.services.session;
  if (!session.remembers) return;
  destination.target = described_target(*destination.instance);
  if (!session.load) return;
  request.load_id = session.load->id.c_str();
  const auto& target = destination.target;
  request.resumes = target && session.load->begun.contains({target->database, target->table}) ? 1 : 0;
}

void plan_partitions(Node& destination) {
  const StepSpec& step = destination.spec;
  if (const auto warning = warning_of_braces(step, destination.input))
    destination.services.log(Level::Warning, *warning);
  if (!partition_columns(step).empty()) destination.partitioning.emplace(step, destination.input);
}

Needs input_needs(const Node& transform, const Instance& instance,
                  const std::vector<const std::uint8_t*>& of_outputs) {
  if (!instance.transform().needs) return needs_of(transform.input, Use::Used);
  std::vector<std::uint8_t> of_input;
  detail::write_needs(needs_of(transform.input, Use::None), of_input);
  instance.call(instance.transform().needs, of_outputs.data(), of_input.data());
  const std::uint8_t* next = of_input.data();
  return detail::read_needs(transform.input, next);
}

}  // namespace

void check_names(std::span<const Field> fields) {
  std::set<std::string_view> names;
  for (const auto& field : fields) {
    if (names.contains(field.name)) throw mistake("two columns are named " + quote(field.name));
    names.insert(field.name);
    check_names(field.type.fields());
  }
}

void open_source(Node& source) {
  find_files(source);
  declare_columns(source, open_files(source));
}

Schema open_files(Node& source) {
  // A format may count on having a file.
  if (source.is(WEIR_FILES) && source.reading.files.empty()) {
    source.instance->stand_down();
    source.reading.emptiness = Emptiness::Yes;
    return {};
  }
  const Instance& instance = *source.instance;
  Owned<ArrowSchema> raw;
  instance.call(instance.source().open, source.reading.request(source.services.session), raw.get());
  Schema columns = import_schema(*raw);
  source.reading.facts = import_facts(*raw);
  close_until_read(source);
  return columns;
}

void declare_columns(Node& source, Schema columns) {
  check_names(columns);
  source.reading.own_schema = columns;
  add_path_columns(source, columns);
  source.outputs.push_back({.schema = std::move(columns), .facts = std::move(source.reading.facts)});
  name_source_facts(source);
}

void bind_transform(Node& transform) {
  transform.outputs = bind_instance(transform, *transform.instance);
  carry_facts(transform);
  const auto* places = transform.instance->extension<weir_transform_places>();
  std::uint32_t wants = 0;
  if (places) transform.instance->call(places->wants, &wants);
  transform.wants_places = wants != 0;
  if (transform.wants_places) transform.is_serial = true;

  Owned<ArrowSchema> partial;
  if (const auto* gather = transform.instance->extension<weir_transform_gather>())
    transform.instance->call(gather->partial_schema, partial.get());
  transform.partial = partial.get()->release ? std::optional(import_schema(*partial)) : std::nullopt;
}

void bind_destination(Node& destination) {
  const Instance& instance = *destination.instance;
  const auto& output = destination.services.files.output;
  if (output) plan_partitions(destination);
  const auto input = export_schema(destination.written_schema(), facts_for(destination));
  weir_destination_request request{sizeof request, input.get()};
  if (output && output->path().is_per_batch()) request.file_per_batch = 1;
  tell_of_load(destination, request);
  instance.call(instance.destination().bind, &request);

  Terms& terms = destination.terms;
  terms.is_stated = true;
  Owned<ArrowSchema> encoded(request.encoded);
  if ((*encoded).release) {
    if (!instance.destination().encode) throw bug("it declares encoded columns, but can't encode");
    terms.encoded = import_schema(*encoded);
  }
  terms.default_max_size = request.default_max_size;
  terms.rejects_late = request.rejects_late != 0;
  if (request.store) terms.store = request.store;
  const auto& encoding = destination.services.files.input.encoding;
  const bool encodes_file_bytes = output && terms.encoded == Schema{{"bytes", Kind::Binary}};
  if (encodes_file_bytes && encoding && !names_utf8(*encoding)) terms.encoding = encoding;
}

Needs ask_needs(const Node& transform, const Instance& instance) {
  std::vector<const std::uint8_t*> of_outputs;
  for (const auto& output : transform.outputs) of_outputs.push_back(output.needs.data());
  return input_needs(transform, instance, of_outputs);
}

Needs needs_if(Node& transform, std::span<const Needs> of_outputs) {
  std::deque<std::vector<std::uint8_t>> written;
  std::vector<const std::uint8_t*> arrays;
  for (const Needs& needs : of_outputs) {
    detail::write_needs(needs, written.emplace_back());
    arrays.push_back(written.back().data());
  }
  const Instance instance(transform.services, Instance::Voice::Muted);
  bind_instance(transform, instance);
  return input_needs(transform, instance, arrays);
}

const Instance& transform_instance(Node& transform, std::size_t number) {
  if (number == 0) return *transform.instance;
  auto& further = transform.further_instances[number - 1];
  if (further) return *further;
  auto made = std::make_unique<Instance>(transform.services, Instance::Voice::Muted);
  bind_instance(transform, *made);
  ask_needs(transform, *made);
  made->call(made->transform().open);
  made->voice = Instance::Voice::Heard;
  further = std::move(made);
  return *further;
}

}  // namespace weir::core
