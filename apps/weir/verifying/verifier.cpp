#include "verifying/verifier.hpp"

#include <fmt/format.h>

#include <random>
#include <sstream>

#include "messages/secrets.hpp"
#include "platform/system.hpp"
#include "process.hpp"
#include "running.hpp"
#include "verifying/answer.hpp"
#include "verifying/checks.hpp"
#include "verifying/findings.hpp"
#include "verifying/fitting.hpp"
#include "verifying/folder.hpp"

namespace weir::verifying {
namespace {

namespace fs = std::filesystem;

// In the scratch folder.
constexpr const char* request_name = "request";
constexpr const char* errors_name = "errors";
constexpr const char* work_name = "work";

/// Only its owner can look in it, as the request may hold a password.
class ScratchFolder {
 public:
  ScratchFolder() {
    do {
      path_ =
          fs::absolute(fs::temp_directory_path() / fmt::format("weir-verify-{:08x}", std::random_device()()));
    } while (!fs::create_directory(path_));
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
  explicit Verifier(Request request) : request_(std::move(request)) {}

  int run() {
    findings_.begin("library " + request_.library.string());
    const std::string components = check_library();
    std::istringstream list(components);
    unsigned kind = 0;
    std::uint32_t flags = 0;
    for (std::string name; list >> kind >> flags >> name; ++request_.component) {
      if (request_.only.empty() || request_.only == name) check_component(kind, flags, name);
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
      if ((check.kinds & 1U << kind) == 0 || (check.flags & flags) != check.flags) continue;
      const Answer answer = obstacle.empty() ? ask(check.name) : Answer{Verdict::Skipped, obstacle};
      findings_.add(check.name, answer);
      if (answer.verdict == Verdict::Skipped && check.run == check_output && obstacle.empty())
        app::say("warning", fmt::format("the {} {} was not run, so little of it was checked",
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
    const core::ChildResult child = core::run_child(
        core::program_path(), std::string(check_flag) + scratch.path().string(), request_.timeout);
    if (stop_.stop_requested()) throw Stopped{WEIR_CANCELLED};
    has_hung_ = child.abnormal_end.starts_with("hung");
    Answer answer = read_answer(child.output, child.abnormal_end.empty() ? "exited" : child.abnormal_end);
    if (answer.verdict == Verdict::Failed) answer.text += last_words(read_file(scratch.path() / errors_name));
    answer.text = core::Secrets().mask(std::move(answer.text));
    return answer;
  }

  /// The start of what it wrote to standard error, which is where an assertion or a sanitizer explains
  /// itself.
  static std::string last_words(const std::string& errors) {
    constexpr int max_lines = 20;
    std::istringstream lines(errors);
    std::string text;
    std::string line;
    for (int count = 0; count < max_lines && std::getline(lines, line); ++count) {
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
  if (whole != library_checks.end()) return whole->run(request);
  const std::vector<Component> plugin = load_components(request.library);
  const auto check = std::ranges::find(checks, request.check, &Check::name);
  if (check == checks.end()) throw bug("there is no such check");
  check->run({request, plugin, plugin.at(request.component)});
}

}  // namespace

int verify(Request request) {
  try {
    return Verifier(std::move(request)).run();
  } catch (const Stopped&) {
    return app::signal_status().value_or(1);
  }
}

void run_check(const fs::path& scratch) {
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

}  // namespace weir::verifying
