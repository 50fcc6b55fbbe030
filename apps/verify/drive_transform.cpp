#include <thread>
#include <weir/need.hpp>

#include "arrow_rules.hpp"
#include "made_up_rows.hpp"
#include "native/at_scope_end.hpp"
#include "subject.hpp"

namespace weir::verifying {
namespace {

struct Declared {
  std::string name;
  Schema schema;
};

struct BindRequest : Growable<weir_transform_request> {
  explicit BindRequest(const Conditions& conditions) : Growable(conditions) {
    add_output = [](const weir_transform_request* self, const char* name, ArrowSchema* schema,
                    weir_error* error) {
      return detail::guard(error, [&] {
        auto& declared = static_cast<const BindRequest*>(self)->outputs;
        if (!name || !schema) breach("it declared an output with no name or no schema");
        if (std::ranges::find(declared, name, &Declared::name) != declared.end())
          throw mistake("two outputs are named " + quote(name));
        declared.push_back({name, valid_schema(*schema)});
        release_moved(*schema);
      });
    };
  }
  mutable std::vector<Declared> outputs;
};

/// The output of one call, which was given `rows` of the trial's input.
class CallOutput : public Growable<weir_transform_output> {
 public:
  CallOutput(Subject& subject, std::span<const Declared> outputs, Range rows, bool is_side = false)
      : Growable(subject.conditions), subject_(subject), outputs_(outputs), rows_(rows), is_side_(is_side) {
    emit = [](const weir_transform_output* self, std::size_t output, ArrowArray* chunk,
              const std::uint32_t* parents) { return of(self).take(output, chunk, parents); };
    reject = [](const weir_transform_output* self, std::size_t row, const weir_problem* problem) {
      return of(self).refuse(row, problem);
    };
  }

  std::vector<Chunk> emitted;  // They last until the subject is closed.

 private:
  static CallOutput& of(const weir_transform_output* table) {
    auto& self = *const_cast<CallOutput*>(static_cast<const CallOutput*>(table));
    if (std::this_thread::get_id() != self.thread_)
      breach("it used its output on another thread than that of the call");
    return self;
  }

  weir_status take(std::size_t index, ArrowArray* array, const std::uint32_t* parents) {
    if (is_side_) breach("it emitted rows while it read a side input");
    if (index >= outputs_.size()) breach("it emitted to an output that it never declared");
    const Declared& output = outputs_[index];
    auto& lines =
        subject_.outcome.results[output.name.empty() ? "its output" : "its output " + quote(output.name)];
    const std::size_t count = emitted.emplace_back(subject_.receiver.take(array, output.schema, lines)).rows;
    if (parents && count > 0 && rows_.size() > 0) {
      if (!std::is_sorted(parents, parents + count)) breach("the parents of its rows fall");
      if (parents[count - 1] >= rows_.size()) breach("the parent of a row lies outside the input chunk");
      last_parent_ = std::max<std::size_t>(last_parent_, parents[count - 1]);
    }
    subject_.outcome.rows += count;
    return subject_.answer(was_told_, count);
  }

  weir_status refuse(std::size_t row, const weir_problem* problem) {
    check_refusal(row, rows_.size(), next_bad_row_, problem);
    if (row < last_parent_) breach("it rejected a row after emitting what came of a later one");
    const Table& input = subject_.trial.input;
    subject_.outcome.results[is_side_ ? "its bad side rows" : "its bad rows"].push_back(
        row_text(input.schema, input.rows, rows_.begin + row));
    subject_.outcome.bad_rows.push_back(rows_.begin + row);
    return subject_.answer(was_told_, 1);
  }

  Subject& subject_;
  std::span<const Declared> outputs_;
  Range rows_;
  bool is_side_;
  const std::thread::id thread_ = std::this_thread::get_id();
  std::size_t last_parent_ = 0;
  std::size_t next_bad_row_ = 0;
  bool was_told_ = false;
};

std::vector<Declared> bind(Subject& subject) {
  const auto table = subject.table<weir_transform>();
  if (!subject.trial.sides.empty() && !table.side) throw mistake("this transform takes no side input");
  const auto schema = export_schema(subject.trial.input.schema);
  const std::vector<const ArrowSchema*> side_schemas(subject.trial.sides.size(), schema.get());
  std::vector<const char*> side_names(side_schemas.size());
  std::ranges::transform(subject.trial.sides, side_names.begin(), &std::string::c_str);
  BindRequest request(subject.conditions);
  request.input = schema.get();
  request.side_names = side_names.data();
  request.side_schemas = side_schemas.data();
  request.side_count = side_names.size();
  subject.call("bind", table.bind, &request);
  return std::move(request.outputs);
}

/// The main input, with nulls in the columns that it doesn't need if the conditions say so.
Chunk needed_input(Subject& subject, std::span<const Declared> outputs) {
  auto [schema, rows] = subject.trial.input;
  const auto needs = subject.table<weir_transform>().needs;
  if (!needs) return rows;
  std::deque<std::vector<std::uint8_t>> arrays;
  std::vector<const std::uint8_t*> wanted;
  for (const auto& output : outputs) {
    arrays.push_back(needs_array(output.schema, subject.conditions));
    wanted.push_back(arrays.back().data());
  }
  std::vector<std::uint8_t> flat;
  detail::write_needs(needs_of(schema, Use::None), flat);
  subject.call("needs", needs, wanted.data(), flat.data());
  if (std::ranges::any_of(flat, [](std::uint8_t need) { return need > WEIR_NEED_USED; }))
    breach("`needs` gave an entry that is no WEIR_NEED value");
  const std::uint8_t* at = flat.data();
  const Needs needed = detail::read_needs(schema, at);
  for (std::size_t i = 0; subject.conditions.heeds_needs && i < schema.size(); ++i) {
    if (needed[i].use == Use::None) rows.columns[i] = Column::nulls(schema[i].type, rows.rows);
  }
  return rows;
}

void ask_for_bounds(Subject& subject) {
  Owned<ArrowArray> raw;
  subject.call("bounds", subject.extension<weir_transform_bounds>()->bounds, raw.get());
  if (!raw.get()->release) return;
  const InCall in_call("bounds");
  const Chunk bounds = valid_chunk(*raw, subject.trial.input.schema);
  if (bounds.rows != 2) breach("its bounds are not two rows");
  subject.outcome.bounds = picked(bounds, 2, std::identity());
}

/// Nothing if it doesn't gather, with these options or under these conditions.
std::optional<Schema> partial_schema_of(Subject& subject) {
  if (!subject.conditions.gathers || !subject.trial.sides.empty()) return std::nullopt;
  Owned<ArrowSchema> raw;
  subject.call("partial_schema", subject.extension<weir_transform_gather>()->partial_schema, raw.get());
  if (!raw.get()->release) return std::nullopt;
  return valid_schema(*raw);
}

void merge_reduced(Subject& first, Subject& further, const Chunk& input, const Schema& partial_schema) {
  const weir_transform_gather& gather = *first.extension<weir_transform_gather>();
  further.create();
  needed_input(further, bind(further));
  further.call("open", further.table<weir_transform>().open);
  const std::array partial{Declared{"partial", partial_schema}};
  for (const Range rows : first.chunks(false)) {
    CallOutput dropped(further, partial, rows);
    further.call("reduce", gather.reduce, further.lend(input, rows).get(), &dropped);
    further.outcome.results.clear();
    CallOutput kept(further, partial, rows);
    further.call("reduce", gather.reduce, further.lend(input, rows).get(), &kept);
    for (std::string& bad : further.outcome.results["its bad rows"])
      first.outcome.results["its bad rows"].push_back(std::move(bad));
    for (const Chunk& result : kept.emitted)
      first.call("merge", gather.merge, first.lend(result, {0, result.rows}).get());
  }
}

void gather_and_emit(Subject& first, std::span<const Declared> outputs, const Chunk& input,
                     const Schema& partial_schema) {
  {
    Subject further(first.trial, first.conditions);
    const AtScopeEnd close([&] { further.close(); });
    merge_reduced(first, further, input, partial_schema);
  }
  const weir_transform_gather& gather = *first.extension<weir_transform_gather>();
  while (true) {
    void* piece = nullptr;
    first.call("next_piece", gather.next_piece, &piece);
    if (!piece) return;
    const AtScopeEnd free([&] { first.tell("free_piece", gather.free_piece, piece); });
    CallOutput output(first, outputs, {});
    first.call("read_piece", gather.read_piece, piece, &output);
  }
}

}  // namespace

void drive_transform(Subject& subject) {
  const auto table = subject.table<weir_transform>();
  const std::vector<Declared> outputs = bind(subject);
  for (const auto& output : outputs)
    subject.outcome.widest_output = std::max(subject.outcome.widest_output, output.schema.size());
  if (subject.conditions.asks_bounds) ask_for_bounds(subject);
  if (subject.conditions.only_binds) return;
  const std::optional<Schema> partial_schema = partial_schema_of(subject);
  const Chunk input = needed_input(subject, outputs);
  subject.call("open", table.open);
  subject.mark_opened();
  if (partial_schema) {
    gather_and_emit(subject, outputs, input, *partial_schema);
    return;
  }
  for (std::size_t side = 0; side < subject.trial.sides.size(); ++side) {
    for (const Range rows : subject.chunks(true)) {
      CallOutput output(subject, outputs, rows, true);
      subject.call("side", table.side, side, subject.lend(subject.trial.input.rows, rows).get(), &output);
    }
  }
  for (const Range rows : subject.chunks(false)) {
    CallOutput output(subject, outputs, rows);
    const weir_status status =
        subject.call("process", table.process, subject.lend(input, rows).get(), &output);
    if (status == WEIR_ENOUGH) break;
  }
  CallOutput output(subject, outputs, {});
  if (!subject.trial.info().is(WEIR_STATELESS)) subject.call("finish", table.finish, &output);
}

}  // namespace weir::verifying
