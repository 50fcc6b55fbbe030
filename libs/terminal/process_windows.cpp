#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <atomic>
#include <cstdio>

#include "terminal/first_signal.hpp"
#include "terminal/process.hpp"

namespace weir::app {
namespace {

// The statuses that a POSIX shell reports for SIGINT, SIGPIPE and SIGTERM, so that scripts need one list.
constexpr int interrupted = 130;
constexpr int pipe_closed = 141;
constexpr int terminated = 143;

std::atomic<int> received = 0;
FirstSignal first_signal;

std::stop_source& stop_source() {
  // Never destroyed: an event may come while the process exits.
  static auto& source = *std::make_unique<std::stop_source>().release();
  return source;
}

/// Windows calls this on a thread of its own.
BOOL WINAPI on_event(DWORD event) {
  const bool is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  const int status = is_key ? interrupted : terminated;
  const FirstSignal::Arrival arrival = first_signal.arrive();
  if (arrival == FirstSignal::Arrival::Second) TerminateProcess(GetCurrentProcess(), status);
  if (arrival == FirstSignal::Arrival::First) {
    received = status;
    stop_source().request_stop();
  }
  // After any other event the process is ended as soon as this returns, or else in a few seconds.
  if (!is_key) Sleep(INFINITE);
  return TRUE;
}

/// Makes the console take and give UTF-8. It outlives us, so it is put back as it was.
class Utf8Console {
 public:
  Utf8Console() {
    SetConsoleCP(CP_UTF8);
    SetConsoleOutputCP(CP_UTF8);
  }
  Utf8Console(const Utf8Console&) = delete;
  Utf8Console& operator=(const Utf8Console&) = delete;
  ~Utf8Console() {
    SetConsoleCP(input_);
    SetConsoleOutputCP(output_);
  }

 private:
  UINT input_ = GetConsoleCP();
  UINT output_ = GetConsoleOutputCP();
};

}  // namespace

void set_up_process() {
  static const Utf8Console console;
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  // Child processes inherit both of these. A damaged plugin is to be an error, and not a dialog box.
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  // The DLLs that a plugin needs are never taken from the current folder.
  SetDllDirectoryW(L"");
}

std::stop_token stop_on_signals() {
  [[maybe_unused]] static const BOOL installed = SetConsoleCtrlHandler(on_event, TRUE);
  return stop_source().get_token();
}

std::optional<int> signal_status() { return received != 0 ? std::optional<int>(received) : std::nullopt; }

int closed_pipe_status() { return pipe_closed; }

}  // namespace weir::app
