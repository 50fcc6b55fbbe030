// A job and a file of data may both be named something.json.
#pragma once

#include <string>

namespace weir::app {

/// Whether a file is meant as a job, even if it is a broken one. It reads no pipe and no large file.
bool looks_like_job(const std::string& path);

}  // namespace weir::app
