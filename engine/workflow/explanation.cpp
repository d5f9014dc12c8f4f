#include "engine/workflow/explanation.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>

#include "engine/models/distributions.h"
#include "engine/models/inference/diagnosis.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMostCollinear = 5;

const TermBlock* block_of(const TrainedModel& model, Index term) {
  if (!model.encoder) return nullptr;
  const std::vector<TermBlock>& blocks = model.encoder->blocks();
  return &*std::prev(std::ranges::upper_bound(blocks, term, {}, &TermBlock::first));
}

// All of a category's levels, in a run, go by its own name.
Names names_of_terms(const TrainedModel& model, const Names& names,
                     const std::vector<Index>& terms) {
  Names result;
  for (Index at = 0; at < std::ssize(terms); ++at) {
    const TermBlock* block = block_of(model, terms[at]);
    const Index last = block != nullptr ? at + block->count - 1 : at;
    const bool whole = last > at && block->kind == ColumnKind::category &&
                       terms[at] == block->first && last < std::ssize(terms) &&
                       std::adjacent_find(&terms[at], &terms[last] + 1, [](Index a, Index b) {
                         return b != a + 1;
                       }) == &terms[last] + 1;
    result.push_back(whole ? column_of_term(model, terms[at]) : names[terms[at]]);
    if (whole) at = last;
  }
  return result;
}

std::string collinear_note(const TrainedModel& model, const Names& names,
                           const std::vector<Collinearity>& found) {
  std::string text = "collinear, so the data cannot tell their weights apart: ";
  for (std::size_t at = 0; at < std::min(found.size(), kMostCollinear); ++at) {
    text +=
        fmt::format("{}{} follows from {}", at > 0 ? "; " : "", in_quotes(names[found[at].column]),
                    quoted_list(names_of_terms(model, names, found[at].partners)));
  }
  if (found.size() <= kMostCollinear) return text;
  return text + fmt::format("; and {} more", found.size() - kMostCollinear);
}

}  // namespace

std::vector<Category> categories_of(const Encoder& encoder) {
  std::vector<Category> categories;
  for (const TermBlock& block : encoder.blocks()) {
    if (block.kind != ColumnKind::category || block.count == 0) continue;
    categories.push_back({block.first, block.count, encoder.encoding().form == Form::one_hot});
  }
  return categories;
}

void check_level(double level) { critical_value(level, kInfinity); }

const Inference* errors_of(const TrainedModel& model) {
  const Inference* inference = model.summary ? model.summary->inference.get() : nullptr;
  return inference != nullptr && inference->has_errors() ? inference : nullptr;
}

const Inference& required_errors(const TrainedModel& model) {
  if (const Inference* inference = errors_of(model)) return *inference;
  throw OptionError("this model has no standard errors: " +
                    (model.summary && model.summary->inference
                         ? model.summary->inference->withheld
                         : "they come from fitting a logistic or linear regression with --errors"));
}

std::string column_of_term(const TrainedModel& model, Index term) {
  const TermBlock* block = block_of(model, term);
  if (block == nullptr || block->source < 0 || block->kind == ColumnKind::words) {
    return model.term_names()[term];
  }
  return model.encoder->encoding().columns[block->source].name;
}

void note_unfinished(const TrainedModel& model, Notes& notes) {
  if (!model.summary || model.summary->converged()) return;
  notes.push_back(
      fmt::format("the model's fit did not converge ({})", name_of(model.summary->stop)));
}

Notes diagnosis_notes(const TrainedModel& model) {
  if (!model.summary || !model.summary->diagnosis) return {};
  const Diagnosis& found = *model.summary->diagnosis;
  if (found.constant.empty() && found.collinear.empty() && found.leaks.empty()) return {};
  const Names names = model.term_names();
  Notes notes;
  if (!found.constant.empty()) {
    notes.push_back("constant, and so of no use: " +
                    quoted_list(names_of_terms(model, names, found.constant)));
  }
  if (!found.collinear.empty()) notes.push_back(collinear_note(model, names, found.collinear));
  Names leaks;
  for (const Index term : found.leaks) {
    const TermBlock* block = block_of(model, term);
    const bool category = block != nullptr && block->kind == ColumnKind::category;
    leaks.push_back(category ? column_of_term(model, term) : names[term]);
  }
  if (!leaks.empty()) {
    notes.push_back(fmt::format(
        "likely a leak: {} {} the label perfectly; leave out what is not known before the label is",
        quoted_list(leaks), leaks.size() == 1 ? "predicts" : "each predict"));
  }
  return notes;
}

void name_separating_columns(TrainedModel& model) {
  if (!model.encoder || !model.summary || !model.summary->diagnosis) return;
  const Diagnosis& found = *model.summary->diagnosis;
  if (found.separating.empty()) return;
  const Names names = names_of_terms(model, model.term_names(), found.separating);
  model.summary->reason = inference::separation_reason(found, quoted_list(names), names.size() > 1);
}

}  // namespace ogive
