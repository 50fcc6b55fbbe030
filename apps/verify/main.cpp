// weir-verify, to which `weir plugin verify` hands over. The plugin is never loaded into that process: it
// starts this program again for each check, in a scratch folder, so that a crash or a hang is a finding like
// any other.
#include <fmt/core.h>

#include <random>
#include <sstream>
#include <weir/report.hpp>

#include <weir/message.hpp>
#include "answer.hpp"
#include "checks.hpp"
#include "findings.hpp"
#include "fitting.hpp"
#include "folder.hpp"
#include "messages/secrets.hpp"
#include "native/child_process.hpp"
#include "native/program.hpp"
#include "terminal/printing.hpp"
#include "terminal/process.hpp"
#include "text/pieces.hpp"

namespace weir::verifying {
namespace {

namespace fs = std::filesystem;

/// The one argument of a check's process is this, and then its scratch folder.
constexpr std::string_view check_flag = "--verify-in=";

// In the scratch folder.
constexpr const char* request_name = "request";
constexpr const char* errors_name = "errors";
constexpr const char* work_name = "work";

/// Only its owner can look in it, as the request may hold a password.
class ScratchFolder {
 public:
  ScratchFolder() {
    bool is_new = false;
    while (!is_new) {
      const std::string name = fmt::format("weir-verify-{:08x}", std::random_device()());
      path_ = fs::absolute(fs::temp_directory_path() / name);
      is_new = fs::create_directory(path_);
    }
    fs::permissions(path_, fs::perms::owner_all);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

class Verifier {
 public:
  explicit Verifier(Request request) : request_(std::move(request)), findings_(request_.is_strict) {}

  /// Prints the findings as they come, and gives the exit status.
  int run() {
    findings_.begin("library " + request_.library.string());
    std::istringstream list(check_library());
    while (true) {
      unsigned kind = 0;
      std::uint32_t flags = 0;
      std::string name;
      list >> kind >> flags >> name;
      if (!list) break;
      if (request_.only.empty() || request_.only == name) check_component(kind, flags, name);
      ++request_.component;
    }
    return findings_.end();
  }

 private:
  /// Gives the list of its components, or nothing if it is unfit.
  std::string check_library() {
    for (const auto& check : library_checks) {
      const Answer answer = ask(check.name);
      if (answer.verdict == Verdict::Skipped) throw mistake(answer.text);
      if (check.run == list_components && answer.verdict == Verdict::Passed) return answer.text;
      findings_.add(check.name, answer);
      if (answer.verdict == Verdict::Failed) break;
    }
    return "";
  }

  void check_component(unsigned kind, std::uint32_t flags, const std::string& name) {
    findings_.begin(fmt::format("{} {}", core::role_names.at(kind), name));
    std::string obstacle;
    for (const Check& check : checks) {
      const bool suits_kind = (check.kinds & (1U << kind)) != 0;
      const bool has_its_flags = (check.flags & flags) == check.flags;
      if (!suits_kind || !has_its_flags) continue;
      const Answer answer = obstacle.empty() ? ask(check.name) : Answer{Verdict::Skipped, obstacle};
      findings_.add(check.name, answer);
      if (answer.verdict == Verdict::Skipped && check.run == check_output && obstacle.empty() &&
          !request_.is_strict)
        app::say_warning(
            fmt::format("the {} {} was not run, so little of it was checked; --strict makes that a failure",
                        core::role_names.at(kind), quote(name)));
      // Each of the others might hang for as long.
      if (answer.verdict == Verdict::Failed && (check.is_basic || has_hung_))
        obstacle = fmt::format("{} failed", quote(check.name));
    }
  }

  Answer ask(std::string_view check) {
    request_.check = check;
    const ScratchFolder scratch;
    write_file(scratch.path() / request_name, request_.to_bytes());
    const native::ChildResult child = native::run_helper(
        native::program_path(), std::string(check_flag) + scratch.path().string(), request_.timeout);
    if (stop_.stop_requested()) throw Stopped{WEIR_CANCELLED};
    has_hung_ = child.has_hung;
    Answer answer = read_answer(child.output, child.abnormal_end.empty() ? "exited" : child.abnormal_end);
    if (answer.verdict == Verdict::Failed) answer.text += last_words(read_file(scratch.path() / errors_name));
    answer.text = core::Secrets().mask(std::move(answer.text));
    return answer;
  }

  /// The start of what it wrote to standard error, which is where an assertion or a sanitizer explains
  /// itself.
  static std::string last_words(const std::string& errors) {
    constexpr std::size_t max_lines = 20;
    std::vector<std::string> lines = split_at('\n', errors);
    lines.resize(max_lines);
    std::string text;
    for (const auto& line : lines) {
      if (!line.empty()) text += "\nit printed " + quote(line, 200);
    }
    return text;
  }

  Request request_;
  Findings findings_;
  std::stop_token stop_ = app::stop_on_signals();
  bool has_hung_ = false;
};

void run_named_check(const Request& request) {
  const auto whole = std::ranges::find(library_checks, request.check, &LibraryCheck::name);
  if (whole != library_checks.end()) {
    whole->run(request);
    return;
  }
  const std::vector<Component> plugin = load_components(request.library);
  const auto check = std::ranges::find(checks, request.check, &Check::name);
  if (check == checks.end()) throw bug("there is no such check");
  check->run({request, plugin, plugin.at(request.component)});
}

[[noreturn]] void run_check(const fs::path& scratch) {
  try {
    const Request request = Request::from_bytes(read_file(scratch / request_name));
    if (std::freopen((scratch / errors_name).string().c_str(), "w", stderr))
      std::setvbuf(stderr, nullptr, _IONBF, 0);
    enter_folder(scratch / work_name);
    run_named_check(request);
    conclude(Verdict::Passed);
  } catch (const std::exception& error) {
    breach(error.what());
  }
}

int dispatch(std::vector<std::string> words) {
  if (!words.empty() && words[0] == app::json_log_flag) {
    app::log_as_json();
    words.erase(words.begin());
  }
  if (words.size() == 1 && words[0].starts_with(check_flag)) run_check(words[0].substr(check_flag.size()));
  return Verifier(Request::from_words(words)).run();
}

int fail(const Error& error) {
  const Report report = Report::of(error);
  app::say_error(report.error());
  return static_cast<int>(report.status);
}

}  // namespace
}  // namespace weir::verifying

int main(int argc, char** argv) {
  weir::app::set_up_process();
  weir::name_flags_in_messages();
  try {
    return weir::verifying::dispatch(weir::native::program_arguments(argc, argv));
  } catch (const weir::Stopped&) {
    return weir::app::signal_status().value_or(1);
  } catch (const weir::app::OutputClosed&) {
    return weir::app::closed_pipe_status();
  } catch (const weir::Error& error) {
    return weir::verifying::fail(error);
  } catch (const std::exception& error) {
    return weir::verifying::fail(weir::failure(error.what()));
  }
}
