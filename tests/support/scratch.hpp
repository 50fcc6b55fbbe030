// A temporary folder in which to run the built program. Use it as a Boost.Test fixture.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weir::test {

struct Finished {
  int status = 0;  // 128 + N after signal N.
  std::string out;
  std::string err;

  /// Fails the test unless the status is this one and standard error holds each of `says`.
  const Finished& expect(int wanted, const std::vector<std::string>& says = {}) const;
};

class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(std::string_view name) const;
  void write(std::string_view name, std::string_view content) const;
  std::string read(std::string_view name) const;
  bool exists(std::string_view name) const;
  /// The folder's entries, hidden ones too, sorted and joined by spaces.
  std::string names() const;

  /// Runs a program in the folder, with `input` piped to it and `environment` ("NAME=value") added.
  Finished execute(const std::vector<std::string>& command, std::string_view input = {}) const;
  Finished weir(std::vector<std::string> arguments, std::string_view input = {}) const;
  /// Writes job.json and runs it.
  Finished job(std::string_view json, std::vector<std::string> flags = {}) const;

  std::vector<std::string> environment;

 private:
  std::string folder_;
};

}  // namespace weir::test
