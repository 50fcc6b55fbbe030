// newer_host JOB REJECTS PLUGIN_DIR...
#include <weir/abi.h>

#include <fstream>
#include <iostream>
#include <weir/host.hpp>

static_assert(sizeof(weir_host) > offsetof(weir_host, new1));
static_assert(sizeof(weir_component) > offsetof(weir_component, new1));

int main(int count, char** words) {
  std::ifstream file(words[1]);
  const auto job = weir::Job::parse({std::istreambuf_iterator<char>(file), {}});
  const auto logger = [](weir::Level /*level*/, std::string_view text) {
    std::cerr << "note: " << text << '\n';
  };
  const weir::Report report =
      weir::Host({words + 3, words + count}).run(job, {.logger = logger, .rejects = words[2]});
  std::cerr << report.error();
  return static_cast<int>(report.status);
}
