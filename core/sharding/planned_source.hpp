// What a plan keeps of one source. Each table of a source with `tables` is one.
#pragma once

#include <map>
#include <weir/facts.hpp>

#include <weir/type.hpp>
#include "bytes/packed.hpp"
#include "files/glob.hpp"
#include "job/spec.hpp"

namespace weir::core {

struct PlannedSource {
  std::vector<MatchedFile> files;
  Schema schema;
  TableFacts facts;
  std::string findings;
  std::vector<std::string> parts;  // A table has one, which is its name.

  // Of a table, as in its StepSpec.
  std::size_t place = 0;  // In the listing.
  std::string table_schema;
  std::string table_option;
};

/// A step's place in the job, and a table's name or none.
using SourceKey = std::pair<std::size_t, std::string>;
using PlannedSources = std::map<SourceKey, PlannedSource>;

// The three places in which the plan's file `inputs` has them. Each function reads what its twin wrote.

/// For each source that is no table: its step, findings, files and schema.
void pack_plain_sources(Packer& out, const PlannedSources& sources);
void unpack_plain_sources(Unpacker& in, PlannedSources& sources);

/// What the columns of those have lost. Gives whether any has.
bool pack_plain_losses(Packer& out, const PlannedSources& sources);
void unpack_plain_losses(Unpacker& in, PlannedSources& sources);

/// For each source: its key and its facts. For a table, the rest follows.
void pack_tables(Packer& out, const PlannedSources& sources);
void unpack_tables(Unpacker& in, PlannedSources& sources);

}  // namespace weir::core
