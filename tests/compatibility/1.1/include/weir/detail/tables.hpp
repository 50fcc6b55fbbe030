// The C tables behind the SDK's classes. No exception gets past this file.
#pragma once

#include <weir/abi/plugin.h>

#include <functional>
#include <weir/action.hpp>
#include <weir/destination.hpp>
#include <weir/detail/fact_words.hpp>
#include <weir/source.hpp>
#include <weir/transform.hpp>

namespace weir::detail {

/// What `create` gives the host. The author's object is made later, once there is a setup to give it.
struct Instance {
  Instance(Options options_, Services services_) : options(options_), services(services_) {}
  virtual ~Instance() = default;

  Options options;
  Services services;
  std::vector<Schema> inputs;  // The main one, then the side inputs or the encoded columns.
  std::vector<Schema> outputs;
  std::optional<Schema> partial;  // See gather.hpp.
  std::string store;
  TableFacts facts;               // A source's, until the host has them.
  std::shared_ptr<void> listing;  // See listing.hpp.

  // For state_tables.hpp, which lends their texts to the host.
  std::string identity;
  std::string saved;
  WriteTarget target;
  std::vector<const char*> key;
  std::unique_ptr<StateKeeper> keeper;
};

template <class Object, class SetupType>
struct InstanceOf : Instance {
  using Given = SetupType;
  using Make = std::function<std::unique_ptr<Object>(const Options&, SetupType&)>;

  InstanceOf(Options options_, Services services_, const Make& make_)
      : Instance(options_, services_), make(make_) {}

  static InstanceOf& of(void* self) { return static_cast<InstanceOf&>(*static_cast<Instance*>(self)); }

  /// Calls a member of the object that has no arguments.
  template <auto member>
  static void forward(InstanceOf& me) {
    ((*me.object).*member)();
  }

  const Make& make;
  std::unique_ptr<Object> object;
};

/// `Guarded<function>::call` is the C function for one that takes the instance first, and may throw.
template <auto function>
struct Guarded;

template <class Result, class Me, class... Arguments, Result (*function)(Me&, Arguments...)>
struct Guarded<function> {
  static weir_status call(void* self, Arguments... arguments, weir_error* error) {
    return guard(error, [&] { return function(Me::of(self), arguments...); });
  }
};

struct SourceTable : InstanceOf<Source, SourceSetup> {
  WEIR_APART static const Schema& construct(InstanceOf& me, const weir_source_request& request,
                                            const PlanOutput* plan, const Share* share) {
    SourceSetup setup(me.services, request, plan, share);
    me.object = me.make(me.options, setup);
    me.facts = std::move(setup.facts);
    return me.outputs.emplace_back(setup.schema());
  }

  WEIR_APART static void open(InstanceOf& me, const weir_source_request* request, ArrowSchema* schema) {
    const Schema& columns = construct(me, *request, nullptr, nullptr);
    export_schema(columns, std::exchange(me.facts, {})).move_to(*schema);
  }
  WEIR_APART static void start(InstanceOf& me, const std::uint8_t* needs) {
    me.object->start(read_needs(me.outputs[0], needs));
  }
  static void next_split(InstanceOf& me, void** split) { *split = me.object->next_split().release(); }
  static void read(InstanceOf& me, void* split, const weir_source_output* output) {
    SourceOutput out(*output, me.outputs.data());
    static_cast<Split*>(split)->read(out);
  }
  static void free_split(void* /*self*/, void* split) {
    std::default_delete<Split>()(static_cast<Split*>(split));
  }
  static void committed(InstanceOf& me, std::uint64_t records) { me.object->committed(records); }

  static constexpr std::uint32_t kind = WEIR_SOURCE;
  WEIR_DETAIL_LOCAL WEIR_APART static const weir_source* table() {
    static constexpr weir_source functions{
        sizeof functions,    Guarded<open>::call, Guarded<start>::call,    Guarded<next_split>::call,
        Guarded<read>::call, free_split,          Guarded<committed>::call};
    return &functions;
  }
};

struct TransformTable : InstanceOf<Transform, Setup> {
  WEIR_APART static void bind(InstanceOf& me, const weir_transform_request* request) {
    me.inputs.clear();
    me.inputs.push_back(import_schema(*request->input));
    std::vector<SideInput> sides(request->side_count);
    for (std::size_t i = 0; i < sides.size(); ++i) {
      me.inputs.push_back(import_schema(*request->side_schemas[i]));
      sides[i] = {request->side_names[i], me.inputs.back()};
    }
    Setup setup(me.services, me.inputs[0], std::move(sides));
    me.object = me.make(me.options, setup);
    if (request->side_count > 0 && !declared_in(setup).takes_sides)
      throw mistake("this transform takes no side input").in_option("with");
    for (const auto& shape : declared_in(setup).shapes) {
      me.outputs.push_back(shape.schema);
      call(request->add_output, request, shape.name.c_str(), export_schema(shape.schema, shape.facts).get());
    }
  }
  WEIR_APART static void needs(InstanceOf& me, const std::uint8_t* const* outputs, std::uint8_t* input) {
    std::vector<Needs> wanted(me.outputs.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const std::uint8_t* at = outputs[i];
      wanted[i] = read_needs(me.outputs[i], at);
    }
    Needs needed = needs_of(me.inputs[0], Use::None);
    me.object->needs(wanted, needed);
    std::vector<std::uint8_t> flat;
    write_needs(needed, flat);
    std::copy(flat.begin(), flat.end(), input);
  }
  static void side(InstanceOf& me, std::size_t side, ArrowArray* chunk, const weir_transform_output* output) {
    TransformOutput out(*output, me.outputs);
    me.object->side(side, import_chunk(*chunk, me.inputs[side + 1]), out);
  }
  static weir_status process(InstanceOf& me, ArrowArray* chunk, const weir_transform_output* output) {
    TransformOutput out(*output, me.outputs);
    const Flow flow = me.object->process(import_chunk(*chunk, me.inputs[0]), out);
    return flow == Flow::Enough ? WEIR_ENOUGH : WEIR_OK;
  }
  static void finish(InstanceOf& me, const weir_transform_output* output) {
    TransformOutput out(*output, me.outputs);
    me.object->finish(out);
  }

  static constexpr std::uint32_t kind = WEIR_TRANSFORM;
  /// A class that doesn't override finish() gets none, so that the host knows that it holds no rows.
  WEIR_DETAIL_LOCAL WEIR_APART static const weir_transform* table(bool finishes = true) {
    static constexpr weir_transform all{sizeof all,           Guarded<bind>::call,
                                        Guarded<needs>::call, Guarded<forward<&Transform::open>>::call,
                                        Guarded<side>::call,  Guarded<process>::call,
                                        Guarded<finish>::call};
    static constexpr weir_transform unfinishing{all.size, all.bind,    all.needs, all.open,
                                                all.side, all.process, nullptr};
    return finishes ? &all : &unfinishing;
  }
};

struct DestinationTable : InstanceOf<Destination, DestinationSetup> {
  WEIR_APART static void bind(InstanceOf& me, weir_destination_request* request) {
    const weir_destination_request given = sized_copy(*request);
    DestinationSetup setup(me.services, import_schema(*given.input), given.file_per_batch != 0,
                           given.load_id ? given.load_id : "", given.resumes != 0);
    setup.facts = import_facts(*given.input);
    me.object = me.make(me.options, setup);
    me.inputs = {setup.input_schema(), setup.encoded.value_or(setup.input_schema())};
    me.store = setup.store;
    if (setup.encoded) export_schema(*setup.encoded).move_to(request->encoded);
    request->default_max_size = setup.default_max_size;
    request->rejects_late = setup.rejects_late ? 1 : 0;
    request->store = me.store.empty() ? nullptr : me.store.c_str();
  }
  static void open(InstanceOf& me, std::uint64_t* batch_overhead) {
    me.object->open();
    *batch_overhead = me.object->batch_overhead();
  }
  static void encode(InstanceOf& me, ArrowArray* chunk, ArrowArray* encoded, std::uint64_t* costs,
                     const weir_destination_output* output) {
    BadRows bad(*output);
    const Chunk input = import_chunk(*chunk, me.inputs[0]);
    std::fill_n(costs, input.rows, 0);
    export_chunk(me.object->encode(input, {costs, input.rows}, bad)).move_to(*encoded);
  }
  static void write(InstanceOf& me, ArrowArray* piece, const weir_destination_output* output) {
    BadRows bad(*output);
    me.object->write(import_chunk(*piece, me.inputs[1]), bad);
  }
  static void end_batch(InstanceOf& me, const weir_destination_output* output) {
    BadRows bad(*output);
    me.object->end_batch(bad);
  }
  static void abort(void* self) {
    try {
      of(self).object->abort();
    } catch (const std::exception& error) {
      of(self).services.warn(error.what());
    } catch (...) {
      of(self).services.warn("a destination could not abort");
    }
  }

  static constexpr std::uint32_t kind = WEIR_DESTINATION;
  WEIR_DETAIL_LOCAL WEIR_APART static const weir_destination* table() {
    static constexpr weir_destination functions{sizeof functions,
                                                Guarded<bind>::call,
                                                Guarded<open>::call,
                                                Guarded<encode>::call,
                                                Guarded<write>::call,
                                                Guarded<end_batch>::call,
                                                Guarded<forward<&Destination::finish>>::call,
                                                Guarded<forward<&Destination::prepare>>::call,
                                                Guarded<forward<&Destination::commit>>::call,
                                                abort};
    return &functions;
  }
};

struct ActionTable : InstanceOf<Action, Services> {
  static void run(InstanceOf& me) { me.make(me.options, me.services)->run(); }

  static constexpr std::uint32_t kind = WEIR_ACTION;
  WEIR_DETAIL_LOCAL WEIR_APART static const weir_action* table() {
    static constexpr weir_action functions{sizeof functions, Guarded<run>::call};
    return &functions;
  }
};

}  // namespace weir::detail
