// The file system `s3`.
#pragma once

#include <set>
#include <weir/file_system.hpp>

#include "s3/service.hpp"

namespace weir::s3 {

class S3FileSystem final : public FileSystem {
 public:
  static Description describe();
  S3FileSystem(const Options& options, Services services) : service_(options, services) {}

  std::optional<StoredEntry> stat(const std::string& url) override;
  std::vector<StoredEntry> list(const std::string& url) override;
  void read(const ReadRequest& request, const ByteOutput& out) override;
  std::unique_ptr<Upload> create(const std::string& url) override;
  void remove(const std::string& url) override;
  void move(const std::string& from, const std::string& version, const std::string& to) override;
  void commit_ticket(const std::string& url, const std::string& ticket) override;
  void abort_ticket(const std::string& url, const std::string& ticket) override;

 private:
  void check_bucket(const Address& address);

  Service service_;
  std::mutex mutex_;
  std::set<std::string> checked_buckets_;
};

}  // namespace weir::s3
