// The source `files`.
#pragma once

#include <weir/description.hpp>
#include <weir/source.hpp>

namespace weir::files {

class FileList final : public Source {
 public:
  static Description describe();

  FileList(const Options& options, SourceSetup& setup);

  std::unique_ptr<Split> next_split() override;

 private:
  std::vector<InputFile> files_;
  std::size_t offered_ = 0;
};

}  // namespace weir::files
