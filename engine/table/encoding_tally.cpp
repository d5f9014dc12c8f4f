#include <fmt/core.h>

#include "engine/table/encode_pieces.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

void note_gaps(const Encoder& encoder, const std::vector<Gaps>& gaps, Notes& notes) {
  const auto note = [&](Index Gaps::*kind, std::string_view noun, ColumnKind wanted,
                        std::string_view fate) {
    Index total = 0;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < gaps.size(); ++i) {
      const TermBlock& block = encoder.blocks()[i];
      if (gaps[i].*kind == 0 || block.kind != wanted) continue;
      total += gaps[i].*kind;
      names.push_back(encoder.encoding().columns[block.source].name);
    }
    if (total == 0) return;
    notes.push_back(fmt::format("{} in {}: {}", count_of(total, noun), quoted_list(names), fate));
  };
  const Form form = encoder.encoding().form;
  const bool codes = form == Form::codes;
  note(
      &Gaps::missing, "missing number", ColumnKind::number,
      codes ? "marginalised" : "the training mean is used, with an indicator if training had gaps");
  note(&Gaps::missing, "missing cell", ColumnKind::category,
       codes ? "marginalised" : "a level of its own if training had gaps");
  note(&Gaps::unseen, "unseen level", ColumnKind::category,
       codes                    ? "treated as missing"
       : form == Form::baseline ? "treated as the baseline"
                                : "given no weight");
}

}  // namespace

void EncodingTally::merge(const EncodingTally& later) {
  if (name.empty()) name = later.name;
  lacks_weight = lacks_weight || later.lacks_weight;
  skipped.merge(later.skipped);
  gaps.resize(std::max(gaps.size(), later.gaps.size()));
  for (std::size_t i = 0; i < later.gaps.size(); ++i) gaps[i].merge(later.gaps[i]);
  unknown += later.unknown;
}

Notes EncodingTally::finish(const Encoder& encoder, Labels labels) const {
  if (labels == Labels::required) skipped.require_some(name);
  const Encoding& trained = encoder.encoding();
  Notes notes;
  if (lacks_weight && trained.weight) {
    notes.push_back(fmt::format("{} has no weight column {}, so each row counts once", name,
                                in_quotes(trained.columns[*trained.weight].name)));
  }
  skipped.add_notes(notes);
  note_gaps(encoder, gaps, notes);
  if (unknown > 0) {
    notes.push_back(fmt::format("ignored {} of unknown features, which training never saw",
                                count_of(unknown, "value")));
  }
  return notes;
}

}  // namespace ogive
