#include "engine/workflow/regression_prior.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cmath>

#include "engine/workflow/explanation.h"

namespace ogive {
namespace {

void require(bool holds, const char* message) {
  if (!holds) throw OptionError(message);
}

bool is_positive(double value) { return value > 0 && std::isfinite(value); }

void check_tuning(const TuningOptions& tuning, bool fixed_c) {
  const bool spaced = tuning.c_count || tuning.c_span;
  const bool listed = !tuning.c_values.empty();
  require(tuning.any() || !(spaced || listed),
          "--c-values, --c-count and --c-span need --cv or --path");
  require(!(spaced && listed), "give --c-values, or --c-count and --c-span, but not both");
  require(!(tuning.folds && fixed_c && (spaced || listed)),
          "--cv tries either one C or many: leave out -C and --kappa, or the values of C");
  require(tuning.folds.value_or(2) >= 2, "--cv needs at least 2 folds");
  for (const double c : tuning.c_values) require(is_positive(c), "--c-values must be above 0");
}

}  // namespace

std::optional<double> given_c(const ModelOptions& options) {
  return options.kappa ? *options.kappa * *options.kappa : options.c;
}

ModelOptions settle_prior(const TrainOptions& options, PriorKind usual) {
  ModelOptions model = options.model;
  const TuningOptions& tuning = options.tuning;
  require(!(model.kappa && model.c), "give --kappa or -C, but not both: C is kappa squared");
  require(is_positive(model.kappa.value_or(1)) && is_positive(given_c(model).value_or(1)),
          "-C and --kappa must be finite and above 0; for no prior, pass --prior none");
  require(model.l1_ratio.value_or(0) >= 0 && model.l1_ratio.value_or(0) <= 1,
          "--l1-ratio must be from 0 to 1");
  check_tuning(tuning, given_c(model).has_value());

  const bool has_strength = given_c(model) || !model.strengths.empty() || tuning.path ||
                            model.intercept_strength != 0 || !tuning.c_values.empty() ||
                            tuning.c_count || tuning.c_span;
  if (!model.prior) {
    model.prior = has_strength || tuning.folds ? PriorKind::gaussian : usual;
    if (model.l1_ratio) model.prior = PriorKind::elastic_net;
  }
  require(model.prior != PriorKind::none || !has_strength,
          "--prior none has no strength to set: leave out -C, --kappa, --strength and --path");
  require(model.prior != PriorKind::firth || !(has_strength || tuning.folds),
          "--prior firth has no strength to set or seek: leave out -C, --kappa, --strength, --path "
          "and --cv");
  require(!options.roles.cluster || model.errors == StandardErrors::clustered ||
              model.errors.value_or(StandardErrors::automatic) == StandardErrors::automatic,
          "--cluster gives clustered errors, so leave out --errors");
  if (model.level) check_level(*model.level);
  require(model.prior == PriorKind::elastic_net || !model.l1_ratio,
          "--l1-ratio needs --prior elastic-net");
  if (model.prior == PriorKind::elastic_net && !model.l1_ratio) {
    model.l1_ratio = ElasticNetPrior{}.l1_ratio;
  }
  return model;
}

Prior prior_of(const ModelOptions& options) {
  const double c = given_c(options).value_or(1);
  switch (options.prior.value_or(PriorKind::none)) {
    case PriorKind::gaussian:
      return GaussianPrior{options.kappa.value_or(std::sqrt(c))};
    case PriorKind::laplace:
      return LaplacePrior{c};
    case PriorKind::elastic_net:
      return ElasticNetPrior{c, options.l1_ratio.value_or(0)};
    case PriorKind::firth:
      return FirthPrior{};
    case PriorKind::none:
      break;
  }
  return NoPrior{};
}

void record_prior(const Prior& prior, ModelOptions& options) {
  options.prior = PriorKind::none;
  if (const auto* gaussian = std::get_if<GaussianPrior>(&prior)) {
    options.prior = PriorKind::gaussian;
    options.kappa = gaussian->kappa;
  } else if (const auto* laplace = std::get_if<LaplacePrior>(&prior)) {
    options.prior = PriorKind::laplace;
    options.c = laplace->c;
  } else if (const auto* net = std::get_if<ElasticNetPrior>(&prior)) {
    options.prior = PriorKind::elastic_net;
    options.c = net->c;
    options.l1_ratio = net->l1_ratio;
  } else if (std::holds_alternative<FirthPrior>(prior)) {
    options.prior = PriorKind::firth;
  }
}

std::string describe_regression_prior(const ModelOptions& options) {
  const double c = given_c(options).value_or(1);
  std::string text;
  if (options.prior == PriorKind::gaussian) {
    text = fmt::format("Gaussian, C = {:g} (kappa = {:g})", c, std::sqrt(c));
  } else if (options.prior == PriorKind::laplace) {
    text = fmt::format("Laplace, C = {:g}", c);
  } else if (options.prior == PriorKind::elastic_net) {
    text = fmt::format("elastic net, C = {:g}, L1 ratio {:g}", c, options.l1_ratio.value_or(0));
  } else {
    return options.prior == PriorKind::firth ? "Firth's (Jeffreys's)" : "none";
  }
  text += options.standardize.value_or(false) ? ", per standard deviation of each numeric column"
                                              : ", on the weights in the data's units";
  if (!options.strengths.empty()) text += ", times each column's strength";
  if (options.intercept_strength != 0) {
    text += fmt::format(", and on the intercept with strength {:g}", options.intercept_strength);
  }
  return text;
}

}  // namespace ogive
