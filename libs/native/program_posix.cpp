#include <sys/auxv.h>
#include <unistd.h>

#include <weir/error.hpp>

#include "native/program.hpp"

namespace weir::native {

std::vector<std::string> program_arguments(int count, char** words) { return {words + 1, words + count}; }

std::filesystem::path program_path() {
  std::error_code unknown;
  std::filesystem::path path = std::filesystem::read_symlink("/proc/self/exe", unknown);
  if (!unknown) return path;
  // A chroot may have no /proc.
  const auto* started_as = reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(*-no-int-to-ptr)
  return started_as ? std::filesystem::canonical(started_as, unknown) : std::filesystem::path();
}

void become(const std::filesystem::path& program, std::vector<std::string> arguments) {
  std::string name = program.string();
  std::vector<char*> words{name.data()};
  for (auto& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  execv(name.c_str(), words.data());
  throw failure("it can't be started: " + std::generic_category().message(errno)).in_file(name);
}

void set_temporary_folder(const std::filesystem::path& folder) { setenv("TMPDIR", folder.c_str(), 1); }

}  // namespace weir::native
