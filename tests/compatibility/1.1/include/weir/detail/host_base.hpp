// A weir_host made of virtual functions, for whatever plays the host. No exception gets past this file.
#pragma once

#include <weir/abi/host.h>

#include <array>
#include <weir/detail/boundary.hpp>

namespace weir::detail {

/// abi/host.h and abi/files.h say what each function must do, and any thread may call one. By default a host
/// ignores what it is told, lends nothing, and fails a request for a file or a shared object.
class HostBase {
 public:
  /// Makes a shared object, or throws.
  struct MakeResource {
    weir_resource operator()() const {
      weir_resource made{};
      call(make, context, &made);
      return made;
    }

    weir_status (*make)(void* context, weir_resource* made, weir_error* error);
    void* context;
  };

  HostBase(const HostBase&) = delete;
  HostBase& operator=(const HostBase&) = delete;

  /// What a component's `create` is given.
  const weir_host* c_host() const { return &host_; }

 protected:
  HostBase();
  virtual ~HostBase() = default;

  /// For setting `params`, `threads`, `chunk_rows` and `memory`, which start as an empty map, 1, 1024 and 256
  /// MiB.
  weir_host& host_settings() { return host_; }

  /// Lengthens both structs by members that are zero, as a later release's might be.
  void pose_as_newer() {
    host_.size += sizeof host_.newer;
    files_.size += sizeof files_.newer;
  }

  // What the first four throw is dropped, since the ABI has nowhere to report it.
  virtual void log(std::uint32_t /*level*/, std::string_view /*message*/) {}
  virtual void log_about(std::uint32_t level, const Error& note) { log(level, note.message); }
  virtual void progress(std::uint64_t /*done*/, std::uint64_t /*total*/) {}
  virtual void published() {}
  virtual bool is_cancelled() noexcept { return false; }
  virtual void* borrow(std::string_view /*type*/, std::string_view /*name*/) noexcept { return nullptr; }
  virtual const void* host_extension(std::string_view /*name*/) noexcept { return nullptr; }

  // What these throw is reported to the component.
  virtual void* share(const char* /*type*/, const char* /*identity*/, MakeResource /*make*/) {
    throw failure("this host shares no objects");
  }
  virtual weir_file* open_file(const char* /*path*/) { throw failure("this host opens no files"); }
  virtual weir_file* create_file(weir_file** /*existing*/) { throw failure("this host creates no files"); }
  virtual weir_file* scratch_file() { throw failure("this host has no scratch files"); }

 private:
  template <class Table>
  struct Growable : Table {
    std::array<void*, 8> newer{};
  };
  struct Lent : Growable<weir_host> {
    HostBase* owner = nullptr;
  };

  static HostBase& of(const weir_host* host) { return *static_cast<const Lent*>(host)->owner; }

  template <class Body>
  static void ignoring_failure(Body body) noexcept {
    weir_error unheard{[](weir_error* /*self*/, const weir_problem* /*problem*/) {}};
    guard(&unheard, body);
  }

  void lend_files();

  weir_value no_params_{WEIR_VALUE_MAP, {"", 0}, {"", 0}, nullptr, 0};
  Growable<weir_files> files_{};
  Lent host_{};
};

WEIR_APART HostBase::HostBase() {
  host_.owner = this;
  host_.size = sizeof(weir_host);
  host_.params = &no_params_;
  host_.threads = 1;
  host_.chunk_rows = 1024;
  host_.memory = std::uint64_t{256} << 20;
  host_.log = [](const weir_host* host, std::uint32_t level, weir_text message) {
    ignoring_failure([&] { of(host).log(level, from_c(message)); });
  };
  host_.log_about = [](const weir_host* host, std::uint32_t level, const weir_problem* note) {
    ignoring_failure([&] { of(host).log_about(level, from_c(*note)); });
  };
  host_.progress = [](const weir_host* host, std::uint64_t done, std::uint64_t total) {
    ignoring_failure([&] { of(host).progress(done, total); });
  };
  host_.published = [](const weir_host* host) { ignoring_failure([&] { of(host).published(); }); };
  host_.poll = [](const weir_host* host) { return of(host).is_cancelled() ? WEIR_CANCELLED : WEIR_OK; };
  host_.share = [](const weir_host* host, const char* type, const char* identity,
                   decltype(MakeResource::make) make, void* context, void** object, weir_error* error) {
    return guard(error, [&] { *object = of(host).share(type, identity, {make, context}); });
  };
  host_.borrow = [](const weir_host* host, const char* type, const char* name) {
    return of(host).borrow(type, name);
  };
  host_.extension = [](const weir_host* host, const char* name) { return of(host).host_extension(name); };
  lend_files();
}

WEIR_APART void HostBase::lend_files() {
  host_.files = &files_;
  files_.size = sizeof(weir_files);
  files_.open = [](const weir_host* host, const char* path, weir_file** file, weir_error* error) {
    return guard(error, [&] { *file = of(host).open_file(path); });
  };
  files_.create = [](const weir_host* host, weir_file** file, weir_file** existing, weir_error* error) {
    return guard(error, [&] { *file = of(host).create_file(existing); });
  };
  files_.scratch = [](const weir_host* host, weir_file** file, weir_error* error) {
    return guard(error, [&] { *file = of(host).scratch_file(); });
  };
}

}  // namespace weir::detail
