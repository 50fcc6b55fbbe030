// One instance of a plugin's file system, and the host as it sees it.
#pragma once

#include <weir/detail/host_base.hpp>
#include <weir/plugins.hpp>

#include "files/remote/store.hpp"
#include "files/steady_file.hpp"
#include "lending/tables.hpp"
#include "planning/plugin_value.hpp"

namespace weir::core {

class Session;

class Mount final : detail::HostBase {
 public:
  struct Terms {
    Setting options;
    /// See Store::address.
    std::function<std::string(const std::string& path)> address;
    std::size_t most_requests;
    FileSystem& holder;                // Has the files that the plugin opens.
    std::uint64_t version_of_all = 0;  // As in Store.
  };

  Mount(Session& session, Depot& depot, const FoundComponent& found, Terms terms);
  ~Mount() override;

  FileSystem& files() { return *files_; }
  /// Has all that it is fetching end soon.
  void close() { is_closed_ = true; }

 private:
  const weir_component& create(const FoundComponent& found);

  void log(std::uint32_t level, std::string_view message) override;
  void published() override;
  bool is_cancelled() noexcept override;
  const void* host_extension(std::string_view name) noexcept override { return lent_table(name); }
  weir_file* open_file(const char* path) override;
  weir_file* scratch_file() override;

  Session& session_;
  PluginValue options_;
  FileSystem& holder_;
  std::atomic<bool> is_closed_ = false;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<FirstSight>> sights_;  // Of the files that it has opened.

  void* self_ = nullptr;
  const weir_component& component_;
  std::optional<Errands> errands_;
  Store store_;
  std::unique_ptr<FileSystem> files_;
};

}  // namespace weir::core
