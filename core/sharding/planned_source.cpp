#include "sharding/planned_source.hpp"

#include <weir/detail/fact_words.hpp>

#include "sharding/schema_bytes.hpp"

namespace weir::core {
namespace {

bool is_table(const SourceKey& key) { return !key.second.empty(); }

void pack_files_and_schema(Packer& out, const PlannedSource& source) {
  out.number(source.files.size());
  for (const auto& file : source.files)
    out.text(file.path).number(file.size.value_or(0)).number(file.modified);
  pack_schema(out, source.schema);
}

void unpack_files_and_schema(Unpacker& in, PlannedSource& source) {
  source.files.resize(in.count());
  for (auto& file : source.files) {
    file.path = in.text();
    file.size = in.number();
    file.modified = in.number<std::int64_t>();
  }
  source.schema = unpack_schema(in);
}

/// Each fact is a text, as in abi/tables.h.
void pack_facts(Packer& out, const TableFacts& facts) {
  const auto all = detail::words_of_facts(facts);
  out.number(all.size());
  for (const auto& words : all) {
    std::string fact;
    for (const std::string& word : words) fact.append(word).push_back('\0');
    out.text(fact);
  }
}

TableFacts unpack_facts(Unpacker& in) {
  TableFacts facts;
  for (auto left = in.number(); left > 0; --left) detail::read_fact(detail::FactReader(in.text()), facts);
  return facts;
}

}  // namespace

void pack_plain_sources(Packer& out, const PlannedSources& sources) {
  for (const auto& [key, source] : sources) {
    if (is_table(key)) continue;
    out.number(key.first).text(source.findings);
    pack_files_and_schema(out, source);
  }
}

void unpack_plain_sources(Unpacker& in, PlannedSources& sources) {
  while (!in.rest().empty()) {
    PlannedSource& source = sources[{in.number<std::size_t>(), ""}];
    source.findings = in.text();
    unpack_files_and_schema(in, source);
  }
}

bool pack_plain_losses(Packer& out, const PlannedSources& sources) {
  bool has_losses = false;
  for (const auto& [key, source] : sources) {
    if (!is_table(key) && pack_losses(out, source.schema)) has_losses = true;
  }
  return has_losses;
}

void unpack_plain_losses(Unpacker& in, PlannedSources& sources) {
  for (auto& [key, source] : sources) {
    if (!is_table(key)) unpack_losses(in, source.schema);
  }
}

void pack_tables(Packer& out, const PlannedSources& sources) {
  for (const auto& [key, source] : sources) {
    out.number(key.first).text(key.second);
    pack_facts(out, source.facts);
    if (!is_table(key)) continue;
    out.number(source.place).text(source.table_schema).text(source.table_option);
    pack_files_and_schema(out, source);
    pack_losses(out, source.schema);
  }
}

void unpack_tables(Unpacker& in, PlannedSources& sources) {
  while (!in.rest().empty()) {
    const SourceKey key{in.number<std::size_t>(), in.text()};
    PlannedSource& source = sources[key];
    source.facts = unpack_facts(in);
    if (!is_table(key)) continue;
    source.place = in.number<std::size_t>();
    source.table_schema = in.text();
    source.table_option = in.text();
    unpack_files_and_schema(in, source);
    unpack_losses(in, source.schema);
  }
}

}  // namespace weir::core
