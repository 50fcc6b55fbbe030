// Random graphs of toys against a model that evaluates whole lists, one row at a time.
#include <boost/test/unit_test.hpp>
#include <random>
#include <set>
#include <weir/host.hpp>

#include "core/toy_steps.hpp"
#include "support/scratch.hpp"

namespace weir::test {
namespace {

struct Step {
  ToySpec spec;
  std::vector<std::string> from;
  std::string side;
  std::int64_t max_rows = 1;
};

class Graph {
 public:
  Graph(unsigned seed, bool with_limits) : random_(seed) {
    for (auto sources = pick(1, 3); sources > 0; --sources)
      add({Toy::Numbers, "", pick(0, 400), pick(1, 90), one_in(3)});
    for (auto transforms = pick(0, 7); transforms > 0; --transforms) add(transform(with_limits));
    for (auto ends = pick(1, 3); ends > 0; --ends) {
      const bool is_database = one_in(2);
      add({Toy::Collect, "", 0, pick(20, 200), is_database && one_in(2), is_database});
    }
  }

  Job job(World& world) const {
    Job job;
    for (const auto& step : steps) {
      const auto toy = make_toy(step.spec, world);
      const Setting from = Setting::list({step.from.begin(), step.from.end()});
      if (step.spec.toy == Toy::Numbers) {
        job.step(toy, {{"id", step.spec.id}});
      } else if (step.spec.toy == Toy::Collect) {
        job.step(
            toy,
            {{"id", step.spec.id}, {"from", from}, {"batch", Setting::map({{"max_rows", step.max_rows}})}});
      } else if (step.side.empty()) {
        job.step(toy, {{"id", step.spec.id}, {"from", from}});
      } else {
        job.step(toy, {{"id", step.spec.id}, {"from", from}, {"with", Setting::map({{"side", step.side}})}});
      }
    }
    return job;
  }

  /// Rows that wait for their turn have been checked by then, so with a limit below them, how many were
  /// depends on where a chunk ends.
  bool may_check_beyond_a_limit() const {
    const auto waits = [](const Step& step) { return step.from.size() > 1 || !step.side.empty(); };
    return std::ranges::any_of(steps, waits) &&
           std::ranges::any_of(steps, [](const Step& step) { return step.spec.toy == Toy::Limit; });
  }

  std::vector<Step> steps;

 private:
  std::int64_t pick(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % (high - low + 1));
  }
  bool one_in(std::int64_t count) { return pick(1, count) == 1; }
  const std::string& any_stream() { return streams_[random_() % streams_.size()]; }

  ToySpec transform(bool with_limits) {
    switch (pick(0, with_limits ? 6 : 4)) {
      case 0:
        return {Toy::Filter, "", 0, pick(2, 60), one_in(2)};
      case 1:
        return {Toy::Explode, "", 0, pick(2, 4)};
      case 2:
        return {Toy::Route, "", 0, pick(20, 90), one_in(3)};
      case 3:
        return {Toy::Summer, "", pick(0, 30)};
      case 4:
        return {Toy::AddSide, ""};
      default:
        return {Toy::Limit, "", pick(0, 120)};
    }
  }

  void add(ToySpec spec) {
    spec.id = "s" + std::to_string(steps.size());
    Step step{spec, {}, {}, pick(1, 50)};
    if (spec.toy != Toy::Numbers) step.from.push_back(one_in(2) ? streams_.back() : any_stream());
    while (spec.toy != Toy::Numbers && step.from.size() < 3 && one_in(4)) step.from.push_back(any_stream());
    if (spec.toy == Toy::AddSide) step.side = any_stream();
    if (spec.toy == Toy::Route) streams_.insert(streams_.end(), {spec.id + ".even", spec.id + ".odd"});
    if (spec.toy != Toy::Route && spec.toy != Toy::Collect) streams_.push_back(spec.id);
    steps.push_back(std::move(step));
  }

  std::mt19937 random_;
  std::vector<std::string> streams_;
};

/// A row is its value and its origin, as the rejects spell it.
struct ModelRow {
  std::int64_t v;
  std::string origin;
};

class Model {
 public:
  explicit Model(const Graph& graph) {
    for (const auto& step : graph.steps) {
      std::vector<ModelRow> input;
      for (const auto& name : step.from)
        input.insert(input.end(), streams_[name].begin(), streams_[name].end());
      for (std::int64_t v = 1; step.spec.toy == Toy::Numbers && v <= step.spec.n; ++v) {
        input.push_back({v, R"(,"file":")" + step.spec.id + R"(","line":)" + std::to_string(v)});
      }
      evaluate(step, input);
    }
  }

  std::map<std::string, Values> written;
  std::multiset<std::string> rejects;

 private:
  void evaluate(const Step& step, const std::vector<ModelRow>& input) {
    const ToySpec& spec = step.spec;
    auto& out = streams_[spec.id];
    if (spec.toy == Toy::Collect) written[spec.id];
    std::int64_t count = 0;
    std::int64_t sum = 0;
    for (const auto& [v, origin] : input) {
      ++count;
      sum += v;
      if (spec.rejects && v % (spec.toy == Toy::Numbers ? 37 : spec.m) == 0) {
        const std::string number = std::to_string(v);
        std::string line = R"({"step":")" + spec.id + R"(","reason":"refused )";
        line.append(number).append("\"").append(origin);
        if (spec.toy == Toy::Numbers) {
          line.append(R"(,"text":"text"})");
        } else {
          line.append(R"(,"row":{"v":)").append(number).append("}}");
        }
        rejects.insert(line);
        continue;
      }
      if (spec.toy == Toy::Numbers || (spec.toy == Toy::Filter && v % spec.m != 0))
        out.push_back({v, origin});
      for (std::int64_t i = 0; spec.toy == Toy::Explode && i < v % spec.m; ++i)
        out.push_back({v * 3 + i, origin});
      if (spec.toy == Toy::Route) streams_[spec.id + (v % 2 == 0 ? ".even" : ".odd")].push_back({v, origin});
      if (spec.toy == Toy::Summer) out.push_back({v + count, origin});
      if (spec.toy == Toy::Limit && count <= spec.n) out.push_back({v, origin});
      if (spec.toy == Toy::AddSide) out.push_back({v + std::ssize(streams_[step.side]), origin});
      if (spec.toy == Toy::Collect) written[spec.id].push_back(v);
    }
    for (std::int64_t i = 0; spec.toy == Toy::Summer && i < spec.n; ++i) out.push_back({sum % 1000 + i, ""});
  }

  std::map<std::string, std::vector<ModelRow>> streams_;
};

std::multiset<std::string> lines_of(const std::string& text) {
  std::multiset<std::string> lines;
  for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1) {
    lines.insert(text.substr(begin, end - begin));
  }
  return lines;
}

std::vector<Context> ways_to_run() {
  std::vector<Context> ways;
  for (const auto& [threads, chunk_rows] : {std::pair{1U, 8192U}, {1U, 1U}, {2U, 7U}, {5U, 8192U}}) {
    ways.push_back({.threads = threads, .chunk_rows = chunk_rows});
  }
  return ways;
}

/// WEIR_SEEDS asks for a longer search.
const unsigned seeds =
    std::getenv("WEIR_SEEDS") ? static_cast<unsigned>(std::stoul(std::getenv("WEIR_SEEDS"))) : 80;

}  // namespace

BOOST_FIXTURE_TEST_CASE(random_graphs_give_the_models_rows_and_rejects, Scratch) {
  const Host host;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const bool with_limits = seed % 2 == 1;
    const Graph graph(seed, with_limits);
    const Model model(graph);
    std::set<std::string> rejects_files;
    std::set<std::map<std::string, Values>> batchings;
    for (Context context : ways_to_run()) {
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", threads " << context.threads << ", chunks "
                                    << context.chunk_rows);
      World world;
      context.rejects = path("bad.jsonl");
      const Report report = host.run(graph.job(world), context);
      BOOST_REQUIRE_MESSAGE(report.ok(), report.error());
      BOOST_REQUIRE(world.committed == model.written);
      BOOST_REQUIRE(
          std::ranges::is_sorted(world.writers, {}, [](const auto& id) { return std::stoi(id.substr(1)); }));
      // What lies beyond a limit is not checked, so it may be missing.
      const auto rejects = lines_of(read("bad.jsonl"));
      BOOST_REQUIRE(with_limits ? std::ranges::includes(model.rejects, rejects) : model.rejects == rejects);
      for (const auto& step : report.steps) {
        if (step.is_destination) BOOST_REQUIRE_EQUAL(step.rows_in, step.rows_out + step.rows_rejected);
      }
      if (context.chunk_rows == 8192 || !graph.may_check_beyond_a_limit())
        rejects_files.insert(read("bad.jsonl"));
      batchings.insert(world.batch_sizes);
    }
    BOOST_REQUIRE_MESSAGE(rejects_files.size() == 1 && batchings.size() == 1,
                          "the ways differ with seed " << seed);
  }
}

BOOST_AUTO_TEST_CASE(the_first_error_is_the_same_in_every_way_of_running) {
  const Host host;
  unsigned failures = 0;
  for (unsigned seed = 0; seed < 2 * seeds; ++seed) {
    const Graph graph(seed, seed % 2 == 1);
    std::optional<std::string> first;
    for (const Context& context : ways_to_run()) {
      World world;
      const Report report = host.run(graph.job(world), context);
      BOOST_CHECK_MESSAGE(report.error() == first.value_or(report.error()),
                          "seed " << seed << ": " << report.error() << "\nagainst " << first.value_or(""));
      BOOST_REQUIRE_EQUAL(world.committed.empty(), !report.ok());
      if (seed % 2 == 0) BOOST_REQUIRE_EQUAL(report.ok(), Model(graph).rejects.empty());
      first = report.error();
    }
    failures += first->empty() ? 0 : 1;
  }
  BOOST_TEST(failures > seeds / 2);
}

}  // namespace weir::test
