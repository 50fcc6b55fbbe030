#include "native/win32.hpp"
// After windows.h, which it needs.
#include <shellapi.h>

#include <weir/error.hpp>

#include "native/program.hpp"

namespace weir::native {

std::vector<std::string> program_arguments(int /*count*/, char** /*words*/) {
  // main()'s own have passed through a code page.
  int count = 0;
  const std::unique_ptr<wchar_t*[], decltype(&LocalFree)> words(CommandLineToArgvW(GetCommandLineW(), &count),
                                                                LocalFree);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(narrow(words[i]));
  return arguments;
}

std::filesystem::path program_path() {
  return filled_by([](wchar_t* text, DWORD size) { return GetModuleFileNameW(nullptr, text, size); });
}

// Windows can't replace a process, so this one waits for the other.
void become(const std::filesystem::path& program, std::vector<std::string> arguments) {
  std::wstring line = command_line(program.native(), arguments);
  STARTUPINFOW startup{.cb = sizeof(STARTUPINFOW),
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup,
                      &started))
    throw failure("it can't be started: " + error_text(GetLastError())).in_file(program.string());
  // Ctrl+C and Ctrl+Break reach both, and are for the other to act on.
  SetConsoleCtrlHandler([](DWORD /*event*/) -> BOOL { return TRUE; }, TRUE);
  WaitForSingleObject(started.hProcess, INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(started.hProcess, &status);
  std::exit(static_cast<int>(status));
}

void set_temporary_folder(const std::filesystem::path& folder) {
  SetEnvironmentVariableW(L"TMP", folder.c_str());
}

}  // namespace weir::native
