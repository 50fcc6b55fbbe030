// One range of an object, over as many connections as it takes.
#pragma once

#include <weir/file_system.hpp>

#include "s3/service.hpp"

namespace weir::s3 {

/// An ETag without its quotes, which not every listing has.
std::string version_of(std::string tag);

void download(Service& service, const ReadRequest& wanted, const ByteOutput& out);

}  // namespace weir::s3
