#include "xml/source.hpp"

#include "blocks/split_that.hpp"
#include "xml/row_maker.hpp"

namespace weir::xml {
namespace {

/// The rows of a file this small fit the host's window while they wait for those of earlier files.
constexpr std::uint64_t small_file_bytes = std::uint64_t{4} << 20;

ReadRules rules_of(const Options& options) {
  ReadRules rules;
  if (const auto record = options.find<std::string>("record")) {
    rules.record = for_option("record", [&] { return RecordPath(*record); });
  }
  rules.kept_as_xml = options.find<TextList>("keep_xml").value_or(TextList());
  rules.encoding = options.has("encoding") ? Parser::Encoding::Utf8 : Parser::Encoding::AsDeclared;
  return rules;
}

}  // namespace

Description XmlSource::describe() {
  Description description(
      "xml",
      "Reads a row from each of some elements of XML files, of any size.\n"
      "Attributes and children are columns. A child with attributes or children of its own is a struct, "
      "whose own text is the field `value`, and a child that repeats is a list. An attribute with a child's "
      "name is `@name`. A name in a namespace is one column whatever its prefix, and is called as it was "
      "first "
      "written. Nothing outside the file is read: a record that refers to an external entity is a bad row.");
  description
      .optional<std::string>("record",
                             "The element that makes a row: a name such as `item`, or a path such as "
                             "`channel/item` or `/rss/*/item`. Without it, the error lists the elements.")
      .optional<TextList>("keep_xml",
                          "Names of elements to keep whole, as XML text, such as those that hold prose.")
      .example(R"({"path": "invoices/*.xml", "record": "invoice"})")
      .extensions({".xml"})
      .uses_files()
      .reads_text()
      .shards();
  declare_type_options(description);
  declare_spelling_options(description);
  return description;
}

void XmlSource::check(const Options& options, Services /*services*/) {
  rules_of(options);
  [[maybe_unused]] const TypeOptions types(options);
  [[maybe_unused]] const Spellings spellings(options, spelling_path);
}

XmlSource::XmlSource(const Options& options, SourceSetup& setup)
    : notes_(setup),
      spellings_(options, spelling_path),
      inputs_(setup.services(), setup.files(), rules_of(options)) {
  if (const Share* share = setup.share()) {
    Unpacker findings(share->findings);
    record_ = unpack_slots(findings, spellings_, setup, notes_);
    if (!findings.rest().empty()) inputs_.record_path().learn(unpack_spaces(findings));
    next_file_ = Unpacker(share->parts.front()).index(end_file_);
    end_file_ = next_file_ + share->parts.size();
  } else {
    infer(options, setup);
  }
  record_type_ = Type::structure(setup.schema());
}

void XmlSource::infer(const Options& options, SourceSetup& setup) {
  const TypeOptions types(options);
  const Survey found =
      survey(inputs_, options.find<std::string>("record"), types, spellings_, setup.services());
  record_ = choose_slots(found, types, spellings_, setup, notes_);
  setup.set_schema(record_.schema());
  const PlanOutput* plan = setup.plan();
  if (!plan) return;
  Packer findings;
  pack_slots(findings, record_);
  pack_spaces(findings, inputs_.record_path().learnt());
  plan->set_findings(findings.view());
  // What any byte of a document means depends on all those before it, so a file is one part.
  for (std::size_t file = 0; file < end_file_; ++file)
    plan->add_part(Packer().number(file).view(), inputs_.files()[file].length.value_or(0));
}

void XmlSource::start(const Needs& needs) {
  record_.set_needs(needs);
  notes_.start(record_.schema(), needs);
}

std::unique_ptr<Split> XmlSource::next_split() {
  while (true) {
    while (large_file_ && !large_file_->has_ended()) {
      Records records = large_file_->next();
      if (records.list.empty()) continue;
      return split_that([this, file = next_file_ - 1, held = std::move(records)](SourceOutput& out) mutable {
        convert(file, held, out);
        held = {};
      });
    }
    large_file_.reset();
    if (next_file_ == end_file_) return nullptr;
    const std::size_t file = next_file_++;
    if (inputs_.files()[file].length.value_or(UINT64_MAX) <= small_file_bytes) {
      return split_that([this, file](SourceOutput& out) {
        const auto reader = inputs_.last_reading(file);
        while (!reader->has_ended()) convert(file, reader->next(), out);
      });
    }
    large_file_ = inputs_.last_reading(file);
  }
}

void XmlSource::convert(std::size_t file, const Records& records, SourceOutput& out) const {
  if (records.list.empty()) return;
  RowMaker(record_, record_type_, inputs_.files()[file].path, out).convert(records);
}

}  // namespace weir::xml
