// The transform `read_file`.
#pragma once

#include <weir/description.hpp>
#include <weir/row_transform.hpp>

namespace weir::files {

class ReadFile final : public RowTransform {
 public:
  static Description describe();
  static void check(const Options& options, Services services);

  ReadFile(const Options& options, Setup& setup);

  void process(Row row, Emitter& out) override;

 private:
  void append_content(const std::string& path, Buffer& bytes) const;

  Services services_;
  std::string column_;
  Input<Text> path_;
  Output<Text> text_;
  std::uint64_t max_size_;
};

}  // namespace weir::files
