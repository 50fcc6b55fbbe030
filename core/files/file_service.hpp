// The files of one step, behind the C functions of weir_files.
#pragma once

#include <weir/abi/files.h>

#include "files/file_reader.hpp"
#include "files/file_writer.hpp"
#include "files/step_inputs.hpp"

namespace weir::core {

/// Each gives a handle that its `close` frees. `counts` may be null.
weir_file* input_handle(std::unique_ptr<ReadableFile> file, const std::string& name, InputSettings settings);
weir_file* scratch_handle(std::unique_ptr<ScratchFile> file, ReadCounts* counts);

struct FileService {
  explicit FileService(FileSystem& file_system_) : file_system(file_system_), inputs(file_system_) {}

  /// Says which files the step will open, in order.
  void expect(const std::vector<MatchedFile>& files) const;

  /// Each gives a handle that its `close` frees.
  weir_file* open(const std::string& path);
  weir_file* create(weir_file** existing);
  weir_file* scratch() const;

  FileSystem& file_system;
  StepInputs inputs;
  InputSettings input;
  bool reads_standard_input = false;  // What "-" means.
  std::optional<FileWriter> output;
  FileWriter* partition = nullptr;  // In place of `output`.

  /// In place of `output`, for a format that is only being asked what it would write.
  struct Rehearsal {
    std::optional<ExistingFile> existing;
    std::string written;
  };
  std::optional<Rehearsal> rehearsal;
};

}  // namespace weir::core
