// Parcels on a disk. They wait in a hidden folder of their plan's, from where a rename publishes them.
#pragma once

#include "files/local/disk.hpp"
#include "files/parcel.hpp"

namespace weir::core {

/// Moves a file out of the hidden folder of a stage, and into that of `plan` beside it.
Parcel make_parcel(Disk& disk, const fs::path& staged, const std::string& name, const std::string& plan);

/// Where a parcel waits, or nothing if it has been published. Throws a failure if neither is so.
std::optional<fs::path> find_parcel(const Parcel& parcel);

void remove_parcel(const Parcel& parcel);
/// With whatever attempts that were killed have left there.
void remove_parcel_folder(const Parcel& parcel);

}  // namespace weir::core
