#include "support/scratch.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/test/unit_test.hpp>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace weir::test {
namespace {

namespace fs = std::filesystem;

std::string contents(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  BOOST_REQUIRE_MESSAGE(file.is_open(), "there is no " << path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::string drain(int descriptor) {
  std::string text = contents("/proc/self/fd/" + std::to_string(descriptor));
  close(descriptor);
  return text;
}

/// Writes as much of `input` as the other end takes, then closes the pipe.
void feed(int pipe, std::string_view input) {
  const auto old = std::signal(SIGPIPE, SIG_IGN);
  for (ssize_t count = 0; !input.empty() && count >= 0; input.remove_prefix(std::max<ssize_t>(count, 0))) {
    count = ::write(pipe, input.data(), input.size());
  }
  close(pipe);
  std::signal(SIGPIPE, old);
}

}  // namespace

const Finished& Finished::expect(int wanted, const std::vector<std::string>& says) const {
  BOOST_REQUIRE_MESSAGE(status == wanted, "exit status " << status << ", not " << wanted << ":\n" << err);
  for (const auto& words : says) {
    BOOST_CHECK_MESSAGE(err.find(words) != std::string::npos, "no '" << words << "' in:\n" << err);
  }
  return *this;
}

Scratch::Scratch() : folder_((fs::temp_directory_path() / "weir-test-XXXXXX").string()) {
  BOOST_REQUIRE(mkdtemp(folder_.data()) != nullptr);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Scratch::path(std::string_view name) const { return (fs::path(folder_) / name).string(); }

void Scratch::write(std::string_view name, std::string_view content) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
}

std::string Scratch::read(std::string_view name) const { return contents(path(name)); }

bool Scratch::exists(std::string_view name) const { return fs::exists(path(name)); }

std::string Scratch::names() const {
  std::vector<std::string> entries;
  for (const auto& entry : fs::directory_iterator(folder_))
    entries.push_back(entry.path().filename().string());
  std::sort(entries.begin(), entries.end());
  std::string joined;
  for (const auto& entry : entries) joined += (joined.empty() ? "" : " ") + entry;
  return joined;
}

Finished Scratch::execute(const std::vector<std::string>& command, std::string_view input) const {
  std::vector<std::string> words{"env", "-C", folder_};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> argv(words.size() + 1);
  std::transform(words.begin(), words.end(), argv.begin(), [](std::string& word) { return word.data(); });

  std::array<int, 2> in{};
  BOOST_REQUIRE(pipe2(in.data(), O_CLOEXEC) == 0);
  const int out = memfd_create("out", MFD_CLOEXEC);
  const int err = memfd_create("err", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
  pid_t child = 0;
  const int failed = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(in[0]);
  BOOST_REQUIRE(failed == 0);
  feed(in[1], input);
  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), drain(out), drain(err)};
}

Finished Scratch::weir(std::vector<std::string> arguments, std::string_view input) const {
  arguments.insert(arguments.begin(), WEIR_BUILD_DIR "/bin/weir");
  return execute(arguments, input);
}

Finished Scratch::job(std::string_view json, std::vector<std::string> flags) const {
  write("job.json", json);
  flags.insert(flags.begin(), {"run", "job.json"});
  return weir(std::move(flags));
}

}  // namespace weir::test
