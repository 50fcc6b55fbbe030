// What has been seen at one place within the records: which parts it has, whether it repeats, and its values.
#pragma once

#include "inference/spellings.hpp"
#include "inference/text_profile.hpp"
#include "xml/name_index.hpp"
#include "xml/records.hpp"

namespace weir::xml {

/// The most attributes and elements of different names or places that records may have, all together.
inline constexpr std::size_t max_parts = 100'000;

// The field for the text of an element that has attributes or children too. The second name, which XML allows
// to nothing, serves where the first is taken.
inline constexpr std::string_view text_field = "value";
inline constexpr std::string_view spare_text_field = "#text";

/// A moment of the survey. These order alike however the files are shared among threads.
struct Sighting {
  std::size_t file = SIZE_MAX;
  std::uint64_t step = 0;
  std::uint64_t line = 0;

  auto operator<=>(const Sighting&) const = default;
  explicit operator bool() const { return file != SIZE_MAX; }
};

struct Outline {
  Outline(std::string_view name_, bool is_attribute_, std::optional<Type> declared_, const Spelling& spelling,
          bool infers);

  /// Takes in what another thread has seen at the same place.
  void merge(Outline&& other);
  std::size_t count_parts() const;
  /// The last thing to do: parts that were first written alike, in different namespaces, become one.
  void join_namesakes();

  std::string name;           // As it was first written.
  std::vector<Space> spaces;  // One, until namesakes are joined.
  bool is_attribute;
  std::string path;              // From the record, with dots.
  std::optional<Type> declared;  // What `types` says of one occurrence.
  bool repeats = false;
  Sighting first;
  Sighting first_text;   // That is not blank.
  Sighting first_mixed;  // Of text beside children.
  TextProfile values;
  // Those that an Outliner has gathered for it, to add at once.
  std::vector<TextCell> waiting_values;
  std::vector<std::uint64_t> waiting_lines;
  std::vector<Outline> parts;
  PartIndex index;                 // By their namespaces.
  PartIndex written;               // The first that was written so.
  std::size_t first_namesake = 0;  // Among its parent's parts. That one counts its repeats.
  std::uint64_t last_parent = 0;   // The step at which its parent began, when it was last seen.
};

/// Builds an outline from the records of some files, taken in rising order.
class Outliner {
 public:
  /// `spellings` must outlive the outline.
  Outliner(const Spellings& spellings, const Schema& declared, bool infers);

  void add(std::size_t file, const Records& records, std::span<const Record> some);
  Outline& outline() { return root_; }

 private:
  void visit(Outline& outline, const Tree& tree, const Node& node);
  void visit_parts(Outline& outline, const Tree& tree, const Node& node);
  void add_waiting_values();
  std::size_t add_part(Outline& parent, const Tree& tree, const Node& node);

  const Spellings& spellings_;
  bool infers_;
  Outline root_;
  Sighting now_;
  std::size_t parts_ = 0;
  std::vector<Outline*> waiting_;  // Those with waiting values.
};

Error too_many_parts();

/// The path by which a value's spelling is found. While the outline grows it isn't known yet whether an
/// attribute will be `@name`, or an element's text its field `value`, so neither makes a difference.
std::string spelling_path(std::string_view path);

}  // namespace weir::xml
