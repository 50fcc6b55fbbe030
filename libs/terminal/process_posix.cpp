#include <fcntl.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "terminal/first_signal.hpp"
#include "terminal/process.hpp"

namespace weir::app {
namespace {

constexpr int signal_base = 128;

std::atomic<int> received = 0;
FirstSignal first_signal;
sem_t wake;

void on_signal(int number) {
  const FirstSignal::Arrival arrival = first_signal.arrive();
  if (arrival == FirstSignal::Arrival::Second) _exit(signal_base + number);
  if (arrival == FirstSignal::Arrival::Echo) return;
  received = number;
  sem_post(&wake);
}

/// The usual soft limit of 1,024 is there for select(), which weir doesn't call.
void allow_more_open_files() {
  constexpr rlim_t plenty = 65'536;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::clamp(plenty, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// A handler can't request the stop itself, as that runs callbacks.
class Watcher {
 public:
  Watcher() {
    sem_init(&wake, 0, 0);
    thread_ = std::jthread([this] {
      while (true) {
        const int result = sem_wait(&wake);
        if (result == 0) break;
      }
      if (received != 0) source.request_stop();
    });
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      // nohup asks for this one to stay ignored.
      if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;
      action = {};
      action.sa_handler = on_signal;
      sigaction(number, &action, nullptr);
    }
  }
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher() { sem_post(&wake); }

  std::stop_source source;

 private:
  std::jthread thread_;
};

}  // namespace

void set_up_process() {
  // Were one of these closed, the first file opened would take its number, and get our messages.
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", number == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
  // A closed pipe and a file past its limit are failures like any other, after which everything is taken
  // back.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  allow_more_open_files();
#ifdef __GLIBC__
  // Chunks come and go by the thousand. Left alone, malloc returns their memory to the kernel and faults it
  // in again.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  mallopt(M_ARENA_MAX, static_cast<int>(std::thread::hardware_concurrency()) + 1);
#endif
}

std::stop_token stop_on_signals() {
  static Watcher watcher;
  return watcher.source.get_token();
}

std::optional<int> signal_status() {
  return received != 0 ? std::optional(signal_base + received) : std::nullopt;
}

int closed_pipe_status() { return signal_base + SIGPIPE; }

}  // namespace weir::app
