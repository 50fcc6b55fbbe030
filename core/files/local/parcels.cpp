#include "files/local/parcels.hpp"

#include "bytes/packed.hpp"
#include "files/local/folders.hpp"

namespace weir::core {
namespace {

constexpr std::string_view parcel_folder_mark = ".weir-plan-";

/// A rename changes neither the size nor the time, so they tell a parcel that has been published.
struct DiskTicket {
  explicit DiskTicket(const Parcel& parcel) {
    Unpacker in(parcel.ticket);
    path = fs::path(parcel.folder) / in.text();
    size = in.number();
    modified = in.number<std::int64_t>();
  }

  bool fits(const fs::path& file) const {
    const auto facts = file_facts(file);
    return facts && facts->size == size && facts->modified == modified;
  }

  fs::path path;
  std::uint64_t size;
  std::int64_t modified;
};

}  // namespace

Parcel make_parcel(Disk& disk, const fs::path& staged, const std::string& name, const std::string& plan) {
  const fs::path stage = staged.parent_path();
  const fs::path folder = stage.parent_path() / (std::string(parcel_folder_mark) + plan);
  // A stage's name is random, so two attempts at a shard never share a parcel.
  const std::string own_name = stage.filename().string() + "-" + staged.filename().string();

  NewFolders made(disk);
  made.make(folder);
  disk.rename(staged, folder / own_name);
  sync_folder(disk, folder);

  const FileFacts facts = file_facts(folder / own_name).value();
  Packer ticket;
  ticket.text(own_name).number(facts.size).number(facts.modified);
  return {name, std::string(ticket.view()), folder.string()};
}

std::optional<fs::path> find_parcel(const Parcel& parcel) {
  const DiskTicket ticket(parcel);
  if (ticket.fits(ticket.path)) return ticket.path;
  if (ticket.fits(parcel.name)) return std::nullopt;
  throw failure("its rows waited in " + quote(parcel.folder) + ", and have been removed or changed there")
      .in_file(parcel.name);
}

void remove_parcel(const Parcel& parcel) {
  std::error_code ignored;
  fs::remove(DiskTicket(parcel).path, ignored);
}

void remove_parcel_folder(const Parcel& parcel) {
  const fs::path folder = parcel.folder;
  std::error_code ignored;
  if (folder.filename().string().starts_with(parcel_folder_mark)) fs::remove_all(folder, ignored);
}

}  // namespace weir::core
