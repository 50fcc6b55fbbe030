// An object that is written as a multipart upload, which nobody sees until it is completed.
#pragma once

#include <deque>
#include <future>
#include <weir/file_system.hpp>

#include "s3/service.hpp"

namespace weir::s3 {

class MultipartUpload final : public Upload {
 public:
  MultipartUpload(Service& service, Address address);
  /// One that another has handed over. Its destructor aborts nothing.
  MultipartUpload(Service& service, Address address, std::string_view ticket);
  MultipartUpload(const MultipartUpload&) = delete;
  MultipartUpload& operator=(const MultipartUpload&) = delete;
  ~MultipartUpload() override;

  void write(std::string_view bytes) override;
  void finish() override;
  void commit() override;
  std::string hand_over() override;
  void abort() { abort(id_); }

 private:
  std::size_t part_bytes() const;
  void send_part();
  std::string upload_part(int number, std::string& bytes);
  void await_oldest_part();
  bool is_published();
  void abort_orphans();
  void abort(const std::string& id);
  void warn_of_open_upload(const std::string& why) const;

  Service& service_;
  Address address_;
  std::string mark_;  // In the object's metadata, to know it by if the answer to the commit is lost.
  std::string id_;
  std::string part_;
  std::deque<std::future<std::string>> sending_;
  std::vector<std::string> tags_;  // Of the parts that have arrived.
  std::atomic<bool> is_dropped_ = false;
  bool is_ours_to_abort_ = true;
};

}  // namespace weir::s3
