// The other Windows programs that weir meets in the tests.
//
//   neighbour hold FILE        keeps FILE open as a spreadsheet does, until its own input ends
//   neighbour echo WORD...     writes each word and a NUL to standard output
//   neighbour pipe LINE        runs a command line between two of Windows' own pipes, which Wine's input and
//                              output are not, and passes on the bytes and the exit status
#include <windows.h>

#include <array>
#include <string>
#include <thread>

namespace {

HANDLE input() { return GetStdHandle(STD_INPUT_HANDLE); }
HANDLE output() { return GetStdHandle(STD_OUTPUT_HANDLE); }

bool put(HANDLE to, const char* bytes, DWORD count) { return WriteFile(to, bytes, count, &count, nullptr); }

void relay(HANDLE from, HANDLE to) {
  std::array<char, 4096> bytes{};
  DWORD count = 0;
  while (ReadFile(from, bytes.data(), bytes.size(), &count, nullptr) && count > 0 &&
         put(to, bytes.data(), count))
    continue;
}

int hold(const wchar_t* file) {
  if (CreateFileW(file, GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr) ==
      INVALID_HANDLE_VALUE)
    return 1;
  put(output(), "held\n", 5);
  relay(input(), output());
  return 0;
}

int echo(wchar_t** words) {
  for (std::array<char, 1024> utf8{}; *words; ++words)
    put(output(), utf8.data(),
        WideCharToMultiByte(CP_UTF8, 0, *words, -1, utf8.data(), utf8.size(), nullptr, nullptr));
  return 0;
}

int pipe(wchar_t* line) {
  STARTUPINFOW startup{
      .cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  HANDLE to_child = nullptr;
  HANDLE from_child = nullptr;
  CreatePipe(&startup.hStdInput, &to_child, nullptr, 0);
  CreatePipe(&from_child, &startup.hStdOutput, nullptr, 0);
  for (HANDLE end : {startup.hStdInput, startup.hStdOutput})
    SetHandleInformation(end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(nullptr, line, nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &child))
    return 127;
  for (HANDLE end : {startup.hStdInput, startup.hStdOutput}) CloseHandle(end);

  std::thread([to_child] {
    put(to_child, "", 0);  // The reader gets no bytes, and must not take that for the end.
    relay(input(), to_child);
    CloseHandle(to_child);
  }).detach();
  relay(from_child, output());
  CloseHandle(from_child);
  WaitForSingleObject(child.hProcess, INFINITE);
  DWORD status = 0;
  GetExitCodeProcess(child.hProcess, &status);
  ExitProcess(status);
}

}  // namespace

int wmain(int count, wchar_t** words) {
  const std::wstring task = count > 2 ? words[1] : L"";
  if (task == L"hold") return hold(words[2]);
  if (task == L"echo") return echo(words + 2);
  if (task == L"pipe") return pipe(words[2]);
  return 2;
}
