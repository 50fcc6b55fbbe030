// A remote file that is open to read, and what is fetched ahead of its reader.
#pragma once

#include "files/remote/local_copy.hpp"

namespace weir::core {

/// Sends for what a reader will want first. Gives how many bytes that is.
std::uint64_t ask_for_start(LocalCopy& copy, Reading reading);

std::unique_ptr<ReadableFile> open_copy(std::shared_ptr<LocalCopy> copy, const FileFacts& facts,
                                        Reading reading);

}  // namespace weir::core
