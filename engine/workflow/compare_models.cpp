#include <fmt/core.h>
#include <ogive/compare_models.h>

#include <algorithm>

#include "engine/runtime/memory_room.h"
#include "engine/workflow/held_out.h"
#include "engine/workflow/option_fields.h"

namespace ogive {
namespace {

// A full covariance costs the square of the columns for each row, and their cube for each class.
constexpr Index kMostFullColumns = 1000;

struct Candidate {
  std::string_view model;
  std::string_view flags = {};
  Covariance covariance = Covariance::full;
  bool shared = false;
};

constexpr std::string_view kGaussian = name_of(BayesFamily::gaussian);
constexpr auto kCandidates = std::to_array<Candidate>({
    {"logistic"},
    {"linear"},
    {name_of(BayesFamily::naive)},
    {kGaussian, " --covariance diagonal --shared", Covariance::diagonal, true},
    {kGaussian, " --covariance diagonal", Covariance::diagonal},
    {kGaussian, " --shared", Covariance::full, true},
    {kGaussian},
    {name_of(BayesFamily::joint)},
});

TrainOptions options_for(const Candidate& candidate, const TrainOptions& given) {
  TrainOptions options = given;
  options.tuning = {};
  options.model.bayes.covariance = candidate.covariance;
  options.model.bayes.shared = candidate.shared;
  options.model.bayes.auto_shrinkage &= candidate.covariance == Covariance::full;
  const Family& family = find_family(candidate.model);
  for_each_default(options.model, [&](std::string_view name, auto& field, const auto& usual) {
    if (std::ranges::count(family.options, name) == 0) field = usual;
  });
  options.model.model = candidate.model;
  return options;
}

void require_numbers(const Candidate& candidate, const TrainingData& data) {
  Index numbers = 0;
  for (const TermBlock& block : data.encoder.blocks())
    numbers += block.kind == ColumnKind::number ? block.count : 0;
  if (numbers == 0) throw InputError("no column is numeric");
  const bool costly = candidate.covariance == Covariance::full || data.rows.x.is_sparse();
  if (costly && numbers > kMostFullColumns) {
    throw InputError(fmt::format("there are more than {} numeric columns", kMostFullColumns));
  }
}

}  // namespace

ModelComparison compare_models(const StoredTable& table, const TrainOptions& options,
                               const ModelObserver& observe,
                               const std::function<void(const Encoder&)>& check) {
  ModelComparison comparison{.folds = options.tuning.folds.value_or(5)};
  if (comparison.folds < 2) throw OptionError("--cv needs at least 2 folds");
  if (options.model.fractional_labels)
    throw OptionError("only logistic takes --fractional-labels, so there is nothing to compare");
  if (options.model.bayes.shared || options.model.bayes.covariance != Covariance::full) {
    throw OptionError(
        "every form of covariance is compared, so leave out --covariance and --shared");
  }
  const bool classifies = find_family(options.model.model).classifies;
  // Neighbours in the list mostly want the same encoding.
  std::optional<TrainingData> data;
  for (const Candidate& candidate : kCandidates) {
    const Family& family = find_family(candidate.model);
    if (family.classifies != classifies) continue;
    ModelRun& run = comparison.runs.emplace_back(
        ModelRun{fmt::format("{}{}", candidate.model, candidate.flags)});
    const bool first = comparison.runs.size() == 1;
    const auto attempt = [&] {
      TrainOptions chosen = without_usual_errors(options_for(candidate, options));
      if (!data || data->encoder.encoding().form != family.form(family.settle(chosen))) {
        data.reset();
        data = prepare(table, chosen);
      }
      if (first && check) check(data->encoder);
      if (first) comparison.notes = data->notes;
      if (first && classifies &&
          std::ranges::any_of(data->encoder.encoding().columns, &ColumnEncoding::has_missing)) {
        comparison.notes.emplace_back(
            "that treatment of missing cells is logistic's; the Bayes models marginalise them");
      }
      if (candidate.model == kGaussian) require_numbers(candidate, *data);
      TrainedModel model = train(*data, chosen).model;
      chosen.model = model.options;
      if (observe) observe(run.name, model, data->rows, /*fold=*/false);
      run.held_out = held_out(*data, chosen, comparison.folds,
                              [&](const TrainedModel& fit, const EncodedTable& rows) {
                                if (observe) observe(run.name, fit, rows, /*fold=*/true);
                              });
      run.model = std::move(model);
    };
    try {
      attempt();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (first) throw;
      run.refusal = error.what();
    } catch (const OutOfMemory& error) {
      if (first) throw;
      run.refusal = error.what();
    }
  }
  return comparison;
}

}  // namespace ogive
