#include "sharding/no_secrets.hpp"

#include "sharding/manifest.hpp"
#include "text/pieces.hpp"

namespace weir::core {
namespace {

/// Finds what a job's strings hold apart from what each process reads from its environment.
class SecretFinder {
 public:
  SecretFinder(const Job& job, const std::map<std::string, std::string>& params, Problems& problems)
      : declared_(job.contents().root.find("params")), params_(params), problems_(problems) {}

  void check(const Setting& value, bool is_secret, const std::string& subject) {
    for (const auto& item : value.items) check(item, is_secret, subject);
    const Stored stored = stored_part(value.text, Params::Filled);
    const bool is_plain_secret = is_secret && !stored.text.empty() && !stored.uses_environment;
    if (is_plain_secret || has_password(stored.text)) refuse(value.place, subject);
  }

  void check_storage(const Usage& step) {
    if (const Setting* path = step.written.find("path"); path && !step.storage.urls.empty())
      check_unsigned(*path, step.subject);
    for (const std::string& option : step.storage.secret_options) {
      const Setting& storage = *step.written.find("storage");
      const Setting* entry = storage.find(option);
      check(entry ? *entry : storage, true, step.subject);
    }
  }

  /// A URL may have been left in a comment.
  void check_lines(std::string_view text) {
    std::uint32_t number = 0;
    for (const auto& line : split_at('\n', text)) {
      ++number;
      const bool has_url = line.find("://") != std::string_view::npos;
      if (has_url && has_password(stored_part(line, Params::LeftOut).text)) refuse({number, 1}, {});
    }
  }

  void check_given() {
    for (const auto& [name, value] : params_) {
      if (has_password(value)) refuse({}, "the parameter " + quote(name));
    }
  }

  bool found_any() const { return found_any_; }

 private:
  /// What the plan's folder would hold of a string.
  struct Stored {
    std::string text;
    bool uses_environment = false;
  };
  enum class Params : std::uint8_t { Filled, LeftOut };

  void check_unsigned(const Setting& url, const std::string& subject) {
    for (const auto& item : url.items) check_unsigned(item, subject);
    if (has_signature(stored_part(url.text, Params::Filled).text)) refuse(url.place, subject);
  }

  Stored stored_part(std::string_view text, Params params) const {
    Stored stored;
    while (true) {
      const std::size_t open = text.find("${");
      if (open == std::string_view::npos) break;
      const std::size_t close = text.find('}', open);
      const bool is_literal = close == std::string_view::npos || text.substr(0, open).ends_with('$');
      if (is_literal) {
        stored.text += text.substr(0, open + 2);
        text.remove_prefix(open + 2);
        continue;
      }
      const std::string name(text.substr(open + 2, close - open - 2));
      const Stored value = params == Params::Filled ? value_of(name) : Stored();
      stored.text.append(text.substr(0, open)).append(value.text);
      if (name.starts_with("env.") || value.uses_environment) stored.uses_environment = true;
      text.remove_prefix(close + 1);
    }
    stored.text += text;
    return stored;
  }

  Stored value_of(const std::string& param) const {
    if (const auto given = params_.find(param); given != params_.end()) return {given->second};
    const Setting* fallback = declared_ ? declared_->find(param) : nullptr;
    if (!fallback) return {};
    return stored_part(fallback->items.empty() ? fallback->text : fallback->to_json(), Params::LeftOut);
  }

  void refuse(Place place, const std::string& subject) {
    found_any_ = true;
    problems_.add(
        mistake("this secret would be written in the plan's folder")
            .with_hint("write it in the job as ${env.NAME}, and set that variable on every machine"),
        place, subject);
  }

  const Setting* declared_;
  const std::map<std::string, std::string>& params_;
  Problems& problems_;
  bool found_any_ = false;
};

}  // namespace

void check_no_secrets(const Job& job, const JobSpec& spec, const std::map<std::string, std::string>& params,
                      Problems& problems) {
  SecretFinder finder(job, params, problems);
  for_each_usage(spec, [&](const Usage& usage) {
    finder.check_storage(usage);
    for (const auto& entry : usage.written.items) {
      const OptionInfo* option = usage.info.option(entry.key);
      if (option && !option->is(WEIR_OPTION_CODE))
        finder.check(entry, option->is(WEIR_OPTION_SECRET), usage.subject);
    }
  });
  // Those that no option uses would be written too.
  if (finder.found_any()) return;
  finder.check_given();
  if (const Setting* defaults = job.contents().root.find("params")) finder.check(*defaults, false, {});
  if (!finder.found_any()) finder.check_lines(job.contents().text);
}

}  // namespace weir::core
