#include "fitting.hpp"

#include <fmt/core.h>

#include <weir/detail/extension.hpp>

#include "answer.hpp"
#include "choices.hpp"
#include "column_search.hpp"
#include "folder.hpp"
#include "loading/library.hpp"
#include "made_up_rows.hpp"

namespace weir::verifying {
namespace {

/// How many schemas that bind are given rows before a start of the search is given up.
constexpr int max_runs = 20;
constexpr int max_runs_with_effects = 2;

/// The plugin's destination for a source's format or store, or the reverse, if it may be run.
const Component* counterpart(const Case& subject) {
  // What is posted to a URL is not what a GET of it gives.
  const std::vector<std::string>& schemes = subject.info().schemes;
  if (std::ranges::find(schemes, "https") != schemes.end()) return nullptr;
  const auto overlap = [](const auto& a, const auto& b) {
    return std::ranges::find_first_of(a, b) != a.end();
  };
  const ComponentInfo& own = subject.info();
  for (const Component& other : subject.plugin) {
    const bool is_paired = other.info.name == own.name || overlap(other.info.extensions, own.extensions) ||
                           overlap(other.info.schemes, own.schemes);
    if (other.info.role == (subject.is(Role::Source) ? Role::Destination : Role::Source) && is_paired &&
        other.info.is(WEIR_FILES) == own.is(WEIR_FILES) && !refusal(other.info, subject.request))
      return &other;
  }
  return nullptr;
}

void tell_situation(const Trial& trial) {
  const std::string columns = columns_text(trial.input.schema);
  Setting shown = trial.options;
  std::erase_if(shown.items,
                [&](const Setting& entry) { return trial.info().option(entry.key)->is(WEIR_OPTION_SECRET); });
  set_situation(fmt::format("the {} {} had the options {}{}{}", name_of(trial.info().role),
                            quote(trial.info().name), shown.to_json(),
                            columns.empty() ? "" : " and the columns ", columns));
}

std::string why_no_rows(const Outcome& outcome) {
  if (outcome.failure) return outcome.failure->message;
  return outcome.bad_rows.empty() ? "" : "it rejected every row";
}

class Fitter {
 public:
  explicit Fitter(const Case& subject) : subject_(subject), request_(subject.request) {}

  std::optional<Fit> find() {
    if (subject_.is(Role::Source)) {
      find_file();
    } else if (subject_.is(Role::Action)) {
      try_options("");
    } else {
      find_rows();
    }
    return std::move(best_);
  }

  /// The source's trials on what a destination has written.
  std::vector<Trial> readers(const Trial& writer, const Files& files) {
    std::vector<Trial> trials = choices(subject_.component, request_, writer.options, complaint);
    for (Trial& trial : trials) {
      trial.files = files;
      const auto written = files.find(file_name(writer.info()));
      if (subject_.info().is(WEIR_FILES))
        trial.files[file_name(subject_.info())] = written == files.end() ? "" : written->second;
    }
    return trials;
  }

  /// The source's trials on a file of these bytes.
  std::vector<Trial> readers(const std::string& name, const std::string& bytes) {
    std::vector<Trial> trials =
        choices(subject_.component, request_, Setting::map({{"path", name}}), complaint);
    for (Trial& trial : trials) {
      trial.files = {{name, bytes}};
      if (subject_.info().is(WEIR_FILES)) trial.options.set("path", Setting::list({name}));
    }
    return trials;
  }

  void try_each(std::vector<Trial> trials, const std::string& origin) {
    for (Trial& trial : trials) {
      // A source that rejects records may do better with other options.
      if (!best_ || (!best_->outcome.bad_rows.empty() && best_->origin == origin))
        attempt(std::move(trial), origin);
    }
  }

  std::string complaint;

 private:
  void try_options(const std::string& origin) {
    try_each(choices(subject_.component, request_, {}, complaint), origin);
  }

  void find_file() {
    if (!request_.sample.empty() && subject_.info().option("path"))
      try_each(readers(request_.sample.filename().string(), read_file(request_.sample)), "the sample");
    if (const Component* writer = best_ ? nullptr : counterpart(subject_)) {
      const Case other{request_, subject_.plugin, *writer};
      if (const auto written = Fitter(other).find()) {
        try_each(readers(written->trial, written->outcome.files),
                 "what the destination " + quote(writer->info.name) + " wrote");
      }
    }
    if (!subject_.info().is(WEIR_FILES)) try_options("its options alone");
    if (subject_.info().option("path"))
      try_each(readers(file_name(subject_.info()), made_up_text()), "lines of text");
  }

  void find_rows() {
    const std::optional<Table> sample = sample_rows();
    for (Trial& trial : choices(subject_.component, request_, {}, complaint)) {
      trial.files = {{text_file, made_up_text()}};
      if (sample) {
        trial.input = *sample;
        if (attempt(trial, "the sample")) return;
      }
      const auto accept = [&](const Schema& schema) {
        trial.input = made_up_rows(schema, literals_in(trial.options));
        return attempt(trial, "made-up rows") || attempt_fewer(trial);
      };
      search_columns(trial, subject_.info().is(WEIR_EFFECTS) ? max_runs_with_effects : max_runs, accept,
                     complaint);
      if (best_) return;
    }
  }

  /// As the library's own source for such files reads them, or else the installed one.
  std::optional<Table> sample_rows() const {
    if (request_.sample.empty()) return std::nullopt;
    if (auto rows = sample_by(own_readers(true), request_)) return rows;
    if (!request_.sample_source.empty()) {
      std::vector<Component> installed = load_components(request_.sample_library);
      std::erase_if(installed, [&](const Component& other) {
        return other.info.role != Role::Source || other.info.name != request_.sample_source;
      });
      if (auto rows = sample_by(installed, {.timeout = request_.timeout}, /*is_own=*/false)) return rows;
    }
    if (auto rows = sample_by(own_readers(false), request_)) return rows;
    skip("no source, of this library or installed, could read the sample");
  }

  /// The library's sources of files that do or don't declare the sample's extension.
  std::vector<Component> own_readers(bool declares) const {
    std::vector<Component> found = subject_.plugin;
    std::erase_if(found, [&](const Component& other) {
      const auto& extensions = other.info.extensions;
      const bool is_its =
          std::ranges::find(extensions, request_.sample.extension().string()) != extensions.end();
      return other.info.role != Role::Source || !other.info.option("path") || is_its != declares ||
             refusal(other.info, request_).has_value();
    });
    return found;
  }

  /// One of the library's own may need the options of its example. An installed one is first tried with none.
  std::optional<Table> sample_by(const std::vector<Component>& sources, const Request& request,
                                 bool is_own = true) const {
    const std::string name = request_.sample.filename().string();
    for (const Component& source : sources) {
      const Case reader{request, sources, source};
      std::vector<Trial> trials = Fitter(reader).readers(name, read_file(request_.sample));
      if (!is_own && !trials.empty())
        trials.front().options = trial_with(source, Setting::map({{"path", name}}), request).options;
      for (const Trial& trial : trials) {
        Outcome outcome = run(trial);
        if (!outcome.failure && outcome.rows > 0) return std::move(outcome.output);
      }
    }
    return std::nullopt;
  }

  /// Some rows may make the whole run fail, as is its right. Tries again without those.
  bool attempt_fewer(Trial trial) {
    if (!has_failed_ || subject_.info().is(WEIR_EFFECTS)) return false;
    const Chunk all = trial.input.rows;
    std::vector<std::size_t> fatal;
    for (std::size_t row = 0; row < all.rows; ++row) {
      trial.input.rows = all.slice(row, 1);
      if (run(trial).failure) fatal.push_back(row);
    }
    trial.input.rows = without(all, fatal);
    return trial.input.rows.rows > 0 && attempt(trial, "made-up rows");
  }

  bool attempt(Trial trial, const std::string& origin) {
    tell_situation(trial);
    Outcome outcome = run(trial);
    has_failed_ = outcome.failure.has_value();
    const bool makes_rows =
        !subject_.is(Role::Action) && (!subject_.is(Role::Transform) || outcome.widest_output > 0);
    if (has_failed_ || (makes_rows && outcome.rows == 0)) {
      if (!has_run_) complaint = why_no_rows(outcome);
      has_run_ = true;
      return false;
    }
    if (!best_ || outcome.rows > best_->outcome.rows)
      best_ = Fit{std::move(trial), std::move(outcome), origin};
    return true;
  }

  const Case& subject_;
  const Request& request_;
  std::optional<Fit> best_;
  bool has_failed_ = false;
  bool has_run_ = false;
};

void skip_unless_it_may_run(const Case& subject) {
  if (const auto why = refusal(subject.info(), subject.request)) skip(*why);
  if (detail::extension_of<weir_source_holdings>(*subject.component.raw))
    skip("it follows a database's log, which the verifier can't play");
}

}  // namespace

Fit fit(const Case& subject) {
  skip_unless_it_may_run(subject);
  Fitter fitter(subject);
  if (auto found = fitter.find()) {
    tell_situation(found->trial);
    return std::move(*found);
  }
  const std::string reason = fitter.complaint.empty() ? "" : " (" + fitter.complaint + ")";
  if (subject.is(Role::Action)) skip(fmt::format("it failed{}; give it options that work with -o", reason));
  skip(fmt::format(
      "no rows came of any input that was tried{}; give it one with --sample, or options with -o", reason));
}

Trial trial_on(const Case& subject, const std::string& bytes) {
  skip_unless_it_may_run(subject);
  Fitter fitter(subject);
  std::vector<Trial> trials = fitter.readers(file_name(subject.info()), bytes);
  if (trials.empty()) skip(fitter.complaint);
  return std::move(trials.front());
}

std::optional<std::vector<std::string>> read_back(const Case& subject, const Trial& trial,
                                                  const Files& files) {
  const Component* source = counterpart(subject);
  if (!source) return std::nullopt;
  const Case other{subject.request, subject.plugin, *source};
  std::vector<Trial> readers = Fitter(other).readers(trial, files);
  if (readers.empty()) return std::nullopt;
  // The example's other options might leave rows out.
  const auto other_options = [&](const Trial& reader) {
    return std::ranges::count_if(reader.options.items,
                                 [&](const Setting& entry) { return !trial.options.find(entry.key); });
  };
  Outcome outcome = run(*std::ranges::min_element(readers, {}, other_options));
  std::vector<std::string> lines = std::move(outcome.results["its output"]);
  std::ranges::sort(lines);
  return lines;
}

std::vector<Component> load_components(const std::filesystem::path& library) {
  const InCall in_call("weir_plugin_entry");
  const weir_plugin& plugin = core::load_plugin(library);
  std::vector<Component> components;
  for (auto& info : core::describe(plugin).components)
    components.push_back({plugin.components[components.size()], std::move(info)});
  return components;
}

}  // namespace weir::verifying
