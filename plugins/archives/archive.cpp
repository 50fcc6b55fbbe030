#include "archives/archive.hpp"

#include "zip/expansion.hpp"

namespace weir::archives {

Description ArchiveFileSystem::with_options(Description description, const std::string& example) {
  return description.option<std::string>("path", "The archive. The host gives it, from a step's own path.")
      .option<std::int64_t>("length", "Its size in bytes, which the host gives too.")
      .example(R"({"path": ")" + example + R"(", "length": 10240})");
}

ArchiveFileSystem::ArchiveFileSystem(const Options& options, Services services)
    : services_(services),
      path_(options.get<std::string>("path")),
      length_(options.get<std::int64_t>("length")) {}

const Seekable& ArchiveFileSystem::input() {
  if (input_) return *input_;
  const auto watch_copy = [this](std::uint64_t copied) {
    is_copy_ = true;
    zip::check_expansion(length_, copied);
  };
  return input_.emplace(open_seekable(services_, path_, watch_copy));
}

void ArchiveFileSystem::close() {
  if (!is_copy_) input_.reset();
}

const Tree& ArchiveFileSystem::tree() {
  if (tree_) return *tree_;
  try {
    const Tree& made = tree_.emplace(index());
    close();
    return made;
  } catch (Error& error) {
    throw std::move(error).in_file(path_);
  }
}

std::optional<StoredEntry> ArchiveFileSystem::stat(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return tree().stat(path);
}

std::vector<StoredEntry> ArchiveFileSystem::list(const std::string& folder) {
  const std::scoped_lock lock(mutex_);
  return tree().list(folder);
}

void ArchiveFileSystem::read(const ReadRequest& request, const ByteOutput& out) {
  const std::scoped_lock lock(mutex_);
  copy(tree().readable(request.path), request, out);
  close();
}

}  // namespace weir::archives
