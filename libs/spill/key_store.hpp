// Keys with their values, any number of them, in a given amount of memory.
//
// The newest are in a hash table. When that is full, it becomes a run on disk, in the order of its hashes,
// and runs of like size are merged. A Bloom filter spares most keys that are not there a look at the disk.
#pragma once

#include "keys/key_set.hpp"
#include "spill/run.hpp"

namespace weir::spill {

class KeyStore {
 public:
  KeyStore(Services services, std::uint64_t memory) : services_(services), memory_(memory) {}

  /// The value lasts until the next call.
  std::optional<std::string_view> find(std::string_view key);
  /// Gives false, and changes nothing, if the key is there already.
  bool insert(std::string_view key, std::string_view value = {});

 private:
  /// Each record's key is the hash, and then the key itself.
  struct StoredRun {
    void add(const Record& record);

    Run run;
    std::vector<std::uint64_t> first_hashes = {};  // Of each page.
  };

  std::string_view value_at(std::uint32_t number) const;
  StoredRun new_run() const;
  void move_to_disk();
  void merge_last_runs();
  std::optional<std::string_view> find_on_disk(std::string_view key);
  std::optional<std::string_view> find_in(StoredRun& stored, std::uint64_t hash, std::string_view key);
  std::uint64_t& filter_word(std::uint64_t hash);

  Services services_;
  std::uint64_t memory_;

  KeySet newest_;
  Buffer values_;
  std::vector<std::size_t> value_ends_;  // Up to the last value that is not empty.

  std::vector<StoredRun> runs_;  // The longest first.
  std::vector<std::uint64_t> filter_;
  Buffer page_;
};

}  // namespace weir::spill
