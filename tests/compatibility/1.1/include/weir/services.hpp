// What the host lends to a component. abi/host.h and abi/files.h give the details.
#pragma once

#include <weir/abi/host.h>

#include <memory>
#include <weir/options.hpp>

namespace weir {

/// A file opened by the host.
class File {
 public:
  explicit File(weir_file* handle) : handle_(handle) {}

  struct Read {
    std::size_t count;
    bool ended;  // If not, and `count` is short, an endless input has fallen idle.
  };
  WEIR_APART Read read(char* bytes, std::size_t capacity) {
    std::size_t count = 0;
    const bool ended = detail::call(handle_->read, handle_.get(), bytes, capacity, &count) == WEIR_ENOUGH;
    return {count, ended};
  }

  bool can_seek() const { return handle_->read_at != nullptr; }
  /// For an input that can seek.
  std::uint64_t length() const { return handle_->length; }
  /// Reads exactly `count` bytes. Several threads may do so at once.
  WEIR_APART void read_at(std::uint64_t offset, char* bytes, std::size_t count) const {
    detail::call(handle_->read_at, handle_.get(), offset, bytes, count);
  }

  /// Says that read_at() will soon be asked for these bytes; see weir_file.
  WEIR_APART void expect(std::uint64_t offset, std::uint64_t count) const {
    if (const auto hint = detail::sized_copy(*handle_).expect) hint(handle_.get(), offset, count);
  }

  WEIR_APART void write(std::string_view bytes) {
    detail::call(handle_->write, handle_.get(), bytes.data(), bytes.size());
  }

 private:
  struct Close {
    void operator()(weir_file* handle) const { handle->close(handle); }
  };
  std::unique_ptr<weir_file, Close> handle_;
};

struct OutputFile {
  File file;
  std::optional<File> existing;  // What `file` will be added to, where that has any bytes.
};

/// Cheap to copy, safe on any thread, and valid as long as the component is.
class Services {
 public:
  explicit Services(const weir_host& host) : host_(&host) {}

  Options params() const { return Options(*host_->params); }
  std::size_t threads() const { return host_->threads; }
  std::size_t chunk_rows() const { return host_->chunk_rows; }

  /// The bytes that a step which says spills() may hold.
  std::uint64_t memory() const { return detail::sized_copy(*host_).memory; }

  void note(std::string_view message) const { host_->log(host_, WEIR_LOG_NOTE, detail::to_c(message)); }
  void warn(std::string_view message) const { host_->log(host_, WEIR_LOG_WARNING, detail::to_c(message)); }
  /// A note of which a JSON log also gives the place. `message` should name that itself.
  WEIR_APART void note_about(std::string_view message, std::string_view file, std::uint64_t line = 0,
                             std::string_view column = {}) const {
    const auto log_about = detail::sized_copy(*host_).log_about;
    if (!log_about) {
      note(message);
      return;
    }
    const Error about = failure(std::string(message)).in_file(file, line).in_column(column);
    const weir_problem raw = detail::to_c(about);
    log_about(host_, WEIR_LOG_NOTE, &raw);
  }
  void progress(std::uint64_t done, std::uint64_t total) const { host_->progress(host_, done, total); }

  bool cancelled() const { return host_->poll(host_) != WEIR_OK; }
  void stop_if_cancelled() const { detail::go_on(host_->poll(host_)); }

  /// Something has happened, or may have, that abort() can't take back.
  void published() const { host_->published(host_); }

  WEIR_APART File open(const std::string& path) const {
    weir_file* file = nullptr;
    detail::call(host_->files->open, host_, path.c_str(), &file);
    return File(file);
  }

  WEIR_APART OutputFile create() const {
    weir_file* file = nullptr;
    weir_file* existing = nullptr;
    detail::call(host_->files->create, host_, &file, &existing);
    return {File(file), existing ? std::optional<File>(existing) : std::nullopt};
  }

  WEIR_APART File scratch() const {
    weir_file* file = nullptr;
    detail::call(host_->files->scratch, host_, &file);
    return File(file);
  }

  /// The run's one T of this type name and identity. The first to ask makes it: `make()` gives a
  /// std::unique_ptr<T>. It outlives every component, so it must not keep this Services or a File.
  template <class T, class Make>
  T& share(const char* type, const std::string& identity, Make make) const {
    const auto maker = [](void* context, weir_resource* made, weir_error* error) {
      return detail::guard(error, [&] {
        std::unique_ptr<T> object = (*static_cast<Make*>(context))();
        *made = {object.release(), [](void* owned) { std::default_delete<T>()(static_cast<T*>(owned)); }};
      });
    };
    void* object = nullptr;
    detail::call(host_->share, host_, type, identity.c_str(), +maker, static_cast<void*>(&make), &object);
    return *static_cast<T*>(object);
  }

  /// For what the SDK's other headers borrow from the host.
  const weir_host& c_host() const { return *host_; }

  /// What an embedding program lent under `name`, or null.
  template <class T>
  T* borrow(const char* type, const std::string& name) const {
    return static_cast<T*>(host_->borrow(host_, type, name.c_str()));
  }

 private:
  const weir_host* host_;
};

}  // namespace weir
