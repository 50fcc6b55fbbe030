#include "zones/wall_clock.hpp"

#include <fmt/core.h>

#include <array>
#include <weir/builder.hpp>

#include "text/number_text.hpp"
#include "text/pieces.hpp"
#include "text/time_text.hpp"

namespace weir {
namespace {

/// cctz also takes paths, and names for the zone of whatever machine it runs on.
bool is_zone_name(std::string_view name) {
  const bool has_capital = !name.empty() && name[0] >= 'A' && name[0] <= 'Z';
  return has_capital && name.find_first_of(std::string_view(".\0", 2)) == std::string_view::npos;
}

bool has_zone(const Column& times, std::size_t row) {
  if (!times.type().has_bytes()) return times.kind() == Kind::TimestampTz;
  // A JSON string has quotes around it.
  return parse_timestamptz(trimmed(times.get<Binary>(row), " \"")).has_value();
}

}  // namespace

WallClock::WallClock(const std::string& zone) {
  if (zone.empty()) return;
  if (is_zone_name(zone) && cctz::load_time_zone(zone, &zone_.emplace())) return;
  throw mistake("there is no time zone " + quote(zone))
      .in_option("time_zone")
      .with_hint("give a name from the system's time zone database, such as \"Europe/Berlin\" or \"UTC\"");
}

std::optional<std::int64_t> WallClock::shown_at(std::int64_t instant) const {
  if (!zone_) return instant;
  const auto time = std::chrono::floor<cctz::seconds>(
      cctz::time_point<std::chrono::microseconds>(std::chrono::microseconds(instant)));
  std::int64_t shown = 0;
  const bool overflows =
      __builtin_add_overflow(instant, zone_->lookup(time).offset * micros_per_second, &shown);
  return overflows ? std::nullopt : std::optional(shown);
}

std::int64_t WallClock::instant_of(std::int64_t shown, std::uint32_t row,
                                   std::vector<Misfit>& misfits) const {
  if (!zone_) {
    has_assumed_ = true;
    return shown;
  }
  std::int64_t seconds = shown / micros_per_second;
  if (shown % micros_per_second < 0) --seconds;
  const auto found = zone_->lookup(cctz::civil_second(1970) + seconds);
  const std::int64_t offset = seconds - found.pre.time_since_epoch().count();
  std::int64_t instant = 0;
  const bool overflows = __builtin_sub_overflow(shown, offset * micros_per_second, &instant);
  if (found.kind == cctz::time_zone::civil_lookup::UNIQUE && !overflows) return instant;

  const char* fault = "is beyond the range of a timestamptz";
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) fault = "is skipped by the clocks";
  if (found.kind == cctz::time_zone::civil_lookup::REPEATED) fault = "is repeated by the clocks";
  std::array<char, scalar_text_room> room;
  const std::string_view text(room.data(), write_timestamp(room.data(), shown));
  misfits.push_back({row, fmt::format("{} {} in {}", text, fault, zone_->name())});
  return 0;
}

Column WallClock::instants(const Column& times, std::vector<Misfit>& misfits) const {
  Column as_utc = convert(times, Kind::TimestampTz, misfits);
  const bool has_nothing_to_learn = times.kind() == Kind::TimestampTz || (!zone_ && has_assumed_);
  if (has_nothing_to_learn) return as_utc;
  Builder out(Kind::TimestampTz);
  for (std::uint32_t row = 0; row < times.size(); ++row) {
    if (as_utc.is_null(row) || has_zone(times, row)) {
      out.append_from(as_utc, row);
    } else {
      out.append<TimestampTz>(instant_of(as_utc.get<TimestampTz>(row), row, misfits));
    }
  }
  return out.finish();
}

std::optional<std::string> WallClock::zone_unless_utc() const {
  if (!zone_) has_assumed_ = true;
  if (!zone_ || *zone_ == cctz::utc_time_zone()) return std::nullopt;
  return zone_->name();
}

}  // namespace weir
