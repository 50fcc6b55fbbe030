// weir-probe FILE: the helper process of probe.hpp.
#include <cstdio>
#include <cstdlib>

#include "loading/probe.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::fputs(weir::core::answer_probe(argv[1]).c_str(), stdout);
  std::fflush(stdout);
  std::_Exit(0);  // The library's destructors have nothing to add.
}
