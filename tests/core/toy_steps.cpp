#include "core/toy_steps.hpp"

#include <weir/component.hpp>

namespace weir::test {

void World::call(const std::string& name) {
  const std::scoped_lock lock(mutex);
  threads[name].insert(std::this_thread::get_id());
  const int count = ++calls[name];
  if (name != failing_call || count != failing_count) return;
  if (!at_failure) throw std::runtime_error("injected at " + name);
  at_failure();
}

namespace {

class Recorder {
 public:
  Recorder(ToySpec spec_, World* world_) : spec(std::move(spec_)), world(*world_) {
    call("construct");
    const std::scoped_lock lock(world.mutex);
    ++world.alive[spec.id];
  }
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder() {
    const std::scoped_lock lock(world.mutex);
    --world.alive[spec.id];
  }

  void call(const char* what) const { world.call(spec.id + "." + what); }

  const ToySpec spec;
  World& world;
};

Error refusal(std::int64_t value) { return bad_row("refused " + std::to_string(value)); }

class Numbers : public Source, public Recorder {
 public:
  Numbers(const Options& /*options*/, SourceSetup& setup, const ToySpec& toy, World* in) : Recorder(toy, in) {
    setup.add_column<Int>("v");
  }
  void start(const Needs& /*needs*/) override { call("start"); }
  void committed(std::uint64_t records) override {
    call("committed");
    world.acknowledged[spec.id].push_back(static_cast<std::int64_t>(records));
    world.at_acknowledgement();
  }

  std::unique_ptr<Split> next_split() override {
    call("next_split");
    const std::int64_t first = next_;
    if (first == 1) world.sources.push_back(spec.id);
    if (first > spec.n) return nullptr;
    next_ += spec.m;
    return std::make_unique<Part>(*this, first);
  }

 private:
  struct Part : Split {
    Part(const Recorder& source_, std::int64_t first_) : source(source_), first(first_) {}

    void read(SourceOutput& out) override {
      source.call("read");
      Builder values(Kind::Int);
      std::vector<std::uint64_t> lines;
      for (std::int64_t v = first; v < first + source.spec.m && v <= source.spec.n; ++v) {
        if (source.spec.rejects && v % 37 == 0) {
          out.reject(lines.size(), Unit::Line, refusal(v).in_file(source.spec.id, v), "text");
        } else {
          values.append<Int>(v);
          lines.push_back(v);
        }
      }
      out.emit({lines.size(), {values.finish()}}, source.spec.id, Unit::Line, lines);
    }

    const Recorder& source;
    std::int64_t first;
  };

  std::int64_t next_ = 1;
};

class ByRow : public RowTransform, protected Recorder {
 public:
  ByRow(const Options& /*options*/, Setup& setup, const ToySpec& toy, World* in)
      : Recorder(toy, in), v_(setup.input<Int>("v")) {
    if (spec.toy != Toy::Route) {
      out_ = setup.add_column<Int>("v");
      return;
    }
    setup.remove_main_output();
    setup.add_output("even");
    setup.add_output("odd");
  }
  void open() override { call("open"); }

  void process(Row row, Emitter& out) override {
    call("process");
    const std::int64_t v = row[v_].value();
    const bool divides = v % spec.m == 0;
    if (spec.toy == Toy::Route) {
      out.emit(row, {static_cast<std::size_t>(v % 2)});
    } else if (spec.toy == Toy::Explode) {
      for (std::int64_t i = 0; i < v % spec.m; ++i) out.emit(row).set(out_, v * 3 + i);
    } else if (spec.toy == Toy::Summer) {
      sum_ += v;
      ++count_;
      out.emit(row).set(out_, v + count_);
    } else if (!divides) {
      out.emit(row).set(out_, v);
    }
    if (divides && spec.rejects) throw refusal(v);
  }

 protected:
  Input<Int> v_;
  Output<Int> out_;
  std::int64_t sum_ = 0;
  std::int64_t count_ = 0;
};

class Summer final : public ByRow {
 public:
  using ByRow::ByRow;

  void finish(Emitter& out) override {
    call("finish");
    for (std::int64_t i = 0; i < spec.n; ++i) out.emit().set(out_, sum_ % 1000 + i);
  }
};

class ByChunk : public Transform, Recorder {
 public:
  ByChunk(const Options& /*options*/, Setup& setup, const ToySpec& toy, World* in)
      : Recorder(toy, in), left_(spec.n) {
    if (spec.toy == Toy::AddSide) setup.side_inputs();
  }

  void side(std::size_t /*side*/, const Chunk& chunk, TransformOutput& /*out*/) override {
    call("side");
    side_rows_ += static_cast<std::int64_t>(chunk.rows);
  }

  Flow process(const Chunk& chunk, TransformOutput& out) override {
    call("process");
    if (spec.toy == Toy::Limit) {
      const std::size_t count = std::min(chunk.rows, left_);
      out.emit_aligned(chunk.slice(0, count));
      left_ -= count;
      return left_ == 0 ? Flow::Enough : Flow::GoOn;
    }
    Builder sums(Kind::Int);
    for (const auto v : chunk[0].values<Int>()) sums.append<Int>(v + side_rows_);
    out.emit_aligned({chunk.rows, {sums.finish()}});
    return Flow::GoOn;
  }

 private:
  std::size_t left_;
  std::int64_t side_rows_ = 0;
};

class Collect : public RowDestination, Recorder {
 public:
  Collect(const Options& /*options*/, DestinationSetup& setup, const ToySpec& toy, World* in)
      : Recorder(toy, in), v_(setup.input<Int>("v")) {
    if (spec.in_store) setup.store = "store";
  }

  void open() override { call("open"); }
  void finish() override { call("finish"); }
  void prepare() override { call("prepare"); }
  void abort() override { call("abort"); }

  void write(const Batch& batch) override {
    call("write");
    world.batch_sizes[spec.id].push_back(static_cast<std::int64_t>(batch.size()));
    if (spec.in_store) world.writers.push_back(spec.id);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const std::int64_t v = batch[i][v_].value();
      if (spec.rejects && v % spec.m == 0) {
        batch.reject(i, refusal(v));
      } else {
        staged_.push_back(v);
      }
    }
  }

  void commit() override {
    call("commit");
    Values& kept = world.committed[spec.id];
    kept.insert(kept.end(), staged_.begin(), staged_.end());
    staged_.clear();
    ++world.commits[spec.id];
  }

 private:
  Input<Int> v_;
  Values staged_;
};

}  // namespace

OwnComponent make_toy(const ToySpec& spec, World& world) {
  Description description("toy", "");
  switch (spec.toy) {
    case Toy::Numbers:
      return Component::of<Numbers>(description, spec, &world);
    case Toy::Collect:
      return Component::of<Collect>(description, spec, &world);
    case Toy::Limit:
      return Component::of<ByChunk>(description.limits(), spec, &world);
    case Toy::AddSide:
      return Component::of<ByChunk>(description, spec, &world);
    case Toy::Summer:
      return Component::of<Summer>(description, spec, &world);
    default:
      return Component::of<ByRow>(description.stateless(), spec, &world);
  }
}

}  // namespace weir::test
