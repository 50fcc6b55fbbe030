// The file system `http`.
#pragma once

#include <mutex>
#include <weir/description.hpp>
#include <weir/file_system.hpp>

#include "http/client.hpp"

namespace weir::http {

class HttpFileSystem final : public FileSystem {
 public:
  static Description describe();
  HttpFileSystem(const Options& options, Services services) : services_(services), endpoint_(options, {}) {}

  std::optional<StoredEntry> stat(const std::string& path) override;
  void read(const ReadRequest& request, const ByteOutput& out) override;

 private:
  Fetched ask_about(const Url& url, Client& client) const;
  std::unique_ptr<Client> borrow();
  void give_back(std::unique_ptr<Client> client);

  Services services_;
  Endpoint endpoint_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Client>> idle_;  // With their connections open.
};

}  // namespace weir::http
