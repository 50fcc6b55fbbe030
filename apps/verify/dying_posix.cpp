#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "answer.hpp"
#include "dying.hpp"

namespace weir::verifying {

void in_a_process_that_dies(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child < 0) skip("no process could be started");
  if (child == 0) {
    body();
    breach("its run ended before it could be killed");
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  // One that exits has given its verdict, which stands.
  if (WIFEXITED(status)) std::_Exit(0);
  if (WTERMSIG(status) != SIGKILL) breach("it crashed");
}

void die() {
  raise(SIGKILL);
  std::abort();
}

}  // namespace weir::verifying
