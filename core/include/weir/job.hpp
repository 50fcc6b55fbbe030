// A job: an immutable value to whoever runs it, so it may run twice, or on two threads at once.
#pragma once

#include <memory>
#include <weir/setting.hpp>

namespace weir {

class Component;

/// A step or an action written in C++; see steps.hpp.
using OwnComponent = std::shared_ptr<const Component>;

/// Nothing is checked until the job is run, and then every mistake is reported at once. Options are those of
/// a job file, `id`, `from`, `with` and `batch` among them. Text given in C++ is taken as it is: `${` means
/// nothing there.
class Job {
 public:
  WEIR_CORE_API Job();
  WEIR_CORE_API Job(const Job& other);
  WEIR_CORE_API Job& operator=(const Job& other);
  WEIR_CORE_API ~Job();

  /// From the text of a job file. `name` stands for it in messages. If that ends with .yaml or .yml, the text
  /// is YAML.
  WEIR_CORE_API static Job parse(std::string json, std::string name = "job");
  /// From a job file, or from standard input if `path` is -. Throws an Error if that can't be read; what is
  /// wrong with its text is reported with the job's other mistakes.
  WEIR_CORE_API static Job load(const std::string& path);
  /// Whether a file is meant as a job, even a broken one: data may be named something.json too. It reads no
  /// pipe and no large file, and throws as load() does.
  WEIR_CORE_API static bool is_job_file(const std::string& path);

  /// What stands for it in messages. Empty for a job that was built step by step.
  WEIR_CORE_API const std::string& name() const;

  /// Declares a parameter. Without a default, it is required.
  WEIR_CORE_API Job& param(std::string_view name, Setting default_value = {});

  Job& source(std::string component, const Setting& options) {
    return add("steps", "source", std::move(component), options);
  }
  Job& transform(std::string component, const Setting& options) {
    return add("steps", "transform", std::move(component), options);
  }
  Job& destination(std::string component, const Setting& options) {
    return add("steps", "destination", std::move(component), options);
  }
  Job& source(std::string component, Settings options = {}) {
    return source(std::move(component), Setting::map(options));
  }
  Job& transform(std::string component, Settings options = {}) {
    return transform(std::move(component), Setting::map(options));
  }
  Job& destination(std::string component, Settings options = {}) {
    return destination(std::move(component), Setting::map(options));
  }
  Job& step(OwnComponent component, Settings options = {}) {
    return add_own("steps", std::move(component), options);
  }

  Job& before(std::string action, Settings options = {}) {
    return add("before", "action", std::move(action), Setting::map(options));
  }
  Job& after(std::string action, Settings options = {}) {
    return add("after", "action", std::move(action), Setting::map(options));
  }
  Job& on_error(std::string action, Settings options = {}) {
    return add("on_error", "action", std::move(action), Setting::map(options));
  }
  Job& before(OwnComponent action) { return add_own("before", std::move(action), {}); }
  Job& after(OwnComponent action) { return add_own("after", std::move(action), {}); }
  Job& on_error(OwnComponent action) { return add_own("on_error", std::move(action), {}); }

  /// For endless input, or a load that can be resumed: `rows`, `seconds` or both.
  WEIR_CORE_API Job& commit(Settings every);
  /// For a source that remembers: `path`, `name` or both.
  WEIR_CORE_API Job& state(Settings where);

  /// For the host alone, which has the definition.
  struct Contents;
  const Contents& contents() const { return *contents_; }

 private:
  WEIR_CORE_API Job& add(std::string_view list, std::string_view kind, Setting component, Setting options);
  WEIR_CORE_API Job& add_own(std::string_view list, OwnComponent component, Settings options);

  std::unique_ptr<Contents> contents_;
};

}  // namespace weir
