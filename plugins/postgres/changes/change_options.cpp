#include "postgres/changes/change_options.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "hashing/digest.hpp"
#include "postgres/changes/slot.hpp"
#include "text/pieces.hpp"

namespace weir::pg {
namespace {

std::optional<std::string> read_plain_name(const Options& options, const char* option) {
  auto name = options.find<std::string>(option);
  if (name) for_option(option, [&] { check_plain_name(*name); });
  return name;
}

}  // namespace

void ChangeOptions::declare(Description& description) {
  description
      .option<std::string>(
          "url",
          "The database, as postgresql://user:password@host:port/database. It must be the server "
          "itself, and no pooler.")
      .optional<std::string>("table", "The host sets this for each of `tables`.")
      .optional<std::string>(
          "slot", "The replication slot, which the first run makes. By default it is named after the job.")
      .optional<std::string>(
          "publication",
          "The publication; by default it has the slot's name. One that weir didn't make is used as it is.")
      .option<bool>("follow", "Goes on applying changes as they come, until it is stopped.", "false");
}

ChangeOptions ChangeOptions::read(const Options& options, Services services) {
  if (!options.has("tables"))
    throw mistake(R"(this needs "tables")").with_hint(R"("tables": ["*"] takes them all)");
  return {Address::read(options, services),
          options.get<TextList>("tables"),
          options.find<TextList>("except").value_or(TextList()),
          read_plain_name(options, "slot"),
          read_plain_name(options, "publication"),
          options.get<bool>("follow")};
}

std::string ChangeOptions::identity() const {
  return fmt::format("{}\n{}\n{}\n{}", address.lasting_name(), joined(tables, ","), joined(except, ","),
                     slot.value_or(""));
}

std::string ChangeOptions::default_name(const Owner& owner) const {
  constexpr std::size_t digits = 8;
  return start_of_names(owner) + digest_of(owner.job + identity()).hex().substr(0, digits);
}

bool ChangeOptions::would_choose(const std::string& table) const {
  const auto fits = [&](const std::string& word) {
    return equal_ignoring_case(word, table) || fnmatch(word.c_str(), table.c_str(), 0) == 0;
  };
  return std::ranges::any_of(tables, fits) && std::ranges::none_of(except, fits);
}

}  // namespace weir::pg
