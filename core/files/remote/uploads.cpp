#include "files/remote/uploads.hpp"

#include <fmt/core.h>

#include <set>

#include "native/at_scope_end.hpp"

namespace weir::core {
namespace {

Error cannot_append(const Store& store, const std::string& path) {
  return mistake(fmt::format("a file in {} can't be added to", store.name))
      .in_file(path)
      .with_hint(R"(without "commit" and the mode "append", it is written once; or put {batch} in its path)");
}

class PendingUpload {
 public:
  PendingUpload(Uploads& uploads, std::string path) : uploads_(uploads), path_(std::move(path)) {
    const Store& store = uploads_.store;
    upload_ = Store::about(path_, [&] { return store.calls.create(store.address(path_)); });
  }
  PendingUpload(const PendingUpload&) = delete;
  PendingUpload& operator=(const PendingUpload&) = delete;
  ~PendingUpload() {
    if (finishing_.valid()) finishing_.wait();
  }

  const std::string& path() const { return path_; }

  void write(std::string_view bytes) {
    Store::about(path_, [&] { upload_->write(bytes); });
  }

  void start_finishing() {
    uploads_.room.acquire();
    finishing_ = uploads_.store.errands.send([this] {
      const AtScopeEnd make_room([this] { uploads_.room.release(); });
      Store::about(path_, [&] { upload_->finish(); });
    });
  }

  void await_finish() {
    if (finishing_.valid()) finishing_.get();
  }

  void commit() {
    uploads_.changed(path_);
    Store::about(path_, [&] { upload_->commit(); });
  }

  Parcel hand_over() {
    return {.name = path_, .ticket = Store::about(path_, [&] { return upload_->hand_over(); })};
  }

 private:
  Uploads& uploads_;
  std::string path_;
  std::unique_ptr<Upload> upload_;
  std::future<void> finishing_;
};

class UploadedFile final : public WritableFile {
 public:
  explicit UploadedFile(PendingUpload& upload) : upload_(upload) {}

  void write(std::string_view bytes) override { upload_.write(bytes); }
  void close() override { upload_.start_finishing(); }

 private:
  PendingUpload& upload_;
};

class UploadStage final : public Stage {
 public:
  UploadStage(Uploads& uploads, const OutputSettings& settings) : uploads_(uploads), settings_(settings) {}

  std::unique_ptr<WritableFile> create(const std::string& name) override {
    uploads_.check(name, settings_);
    return std::make_unique<UploadedFile>(pending_.emplace_back(uploads_, name));
  }

  std::unique_ptr<ReadableFile> withdraw() override { throw bug("only an append withdraws a file"); }
  void remove(const std::string& name) override { removed_.insert(name); }

  void prepare() override {
    for (PendingUpload& upload : pending_) upload.await_finish();
  }

  void commit() override {
    prepare();
    for (; !pending_.empty(); pending_.pop_front()) {
      removed_.erase(pending_.front().path());
      // A commit whose answer is lost is for the plugin to report as published.
      pending_.front().commit();
      settings_.published();
    }
    const Store& store = uploads_.store;
    commit_adopted();
    for (const std::string& name : std::exchange(removed_, {})) {
      uploads_.changed(name);
      Store::about(name, [&] { store.calls.remove(store.address(name)); });
      settings_.published();
    }
  }

  void hand_over(const Take& take) override {
    prepare();
    for (; !pending_.empty(); pending_.pop_front()) take(pending_.front().hand_over());
  }

  void adopt(const Parcel& parcel) override { adopted_.push_back(parcel); }

  /// An object store has no locks.
  void in_turn(const WhileWaiting& /*waiting*/, const Step& look, const Step& act) override {
    look();
    act();
  }

 private:
  /// There may be thousands, each a request that waits for its answer, so many go at once.
  void commit_adopted() {
    const Store& store = uploads_.store;
    std::vector<std::future<void>> commits;
    for (const Parcel& parcel : adopted_) {
      uploads_.changed(parcel.name);
      commits.push_back(store.errands.send([this, &store, &parcel] {
        Store::about(parcel.name,
                     [&] { store.calls.commit_ticket(store.address(parcel.name), parcel.ticket); });
        settings_.published();
      }));
    }
    for (const auto& commit : commits) commit.wait();
    adopted_.clear();
    for (auto& commit : commits) commit.get();
  }

  Uploads& uploads_;
  const OutputSettings& settings_;
  std::vector<Parcel> adopted_;
  std::deque<PendingUpload> pending_;
  std::set<std::string> removed_;
};

}  // namespace

void Uploads::check(const std::string& path, const OutputSettings& settings) const {
  if (!store.calls.can_write()) throw mistake(store.name + " can only be read").in_file(path);
  if (settings.mode == OutputSettings::Mode::Append) throw cannot_append(store, path);
}

void Uploads::discard(const Parcel& parcel) const {
  Store::about(parcel.name, [&] { store.calls.abort_ticket(store.address(parcel.name), parcel.ticket); });
}

std::unique_ptr<Stage> Uploads::stage(const OutputSettings& settings) {
  return std::make_unique<UploadStage>(*this, settings);
}

}  // namespace weir::core
