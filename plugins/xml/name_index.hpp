// Looking up the names of a record, which mostly come in the same order as in the last one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "xml/namespaces.hpp"

namespace weir::xml {

class NameIndex {
 public:
  /// A name that is there already keeps its value.
  void add(Name name, std::size_t value) {
    const Kept kept{name.space, std::string(name.text)};
    const bool is_new = positions_.emplace(kept, entries_.size()).second;
    if (is_new) entries_.emplace_back(kept, value);
  }

  /// `cursor` is the caller's guess at where to look. Start it at 0 for each element.
  [[gnu::always_inline]] std::optional<std::size_t> find(const Name& name, std::size_t& cursor) const {
    const bool is_guessed = cursor < entries_.size() && entries_[cursor].first.name() == name;
    if (!is_guessed && !seek(name, cursor)) return std::nullopt;
    return entries_[cursor++].second;
  }

 private:
  [[gnu::noinline]] bool seek(const Name& name, std::size_t& cursor) const {
    const auto found = positions_.find(name);
    if (found != positions_.end()) cursor = found->second;
    return found != positions_.end();
  }

  struct Kept {
    Name name() const { return {space, text}; }
    friend bool operator<(const Kept& a, const Kept& b) { return a.name() < b.name(); }
    friend bool operator<(const Kept& a, const Name& b) { return a.name() < b; }
    friend bool operator<(const Name& a, const Kept& b) { return a < b.name(); }

    Space space;
    std::string text;
  };

  std::vector<std::pair<Kept, std::size_t>> entries_;
  std::map<Kept, std::size_t, std::less<>> positions_;
};

/// An attribute and a child may have the same name.
struct PartIndex {
  struct Cursor {
    std::size_t attribute = 0;
    std::size_t child = 0;
  };

  void add(bool is_attribute, Name name, std::size_t value) {
    NameIndex& names = is_attribute ? attributes : children;
    names.add(name, value);
  }
  [[gnu::always_inline]] std::optional<std::size_t> find(bool is_attribute, const Name& name,
                                                         Cursor& cursor) const {
    return is_attribute ? attributes.find(name, cursor.attribute) : children.find(name, cursor.child);
  }

  NameIndex attributes;
  NameIndex children;
};

}  // namespace weir::xml
