#include "engine/models/inference/requests.h"

#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/option_table.h>

#include "engine/models/fit_options.h"
#include "engine/models/inference/diagnosis.h"
#include "engine/models/inference/finishing.h"
#include "engine/objectives/regression/costs.h"

namespace ogive::inference {
namespace {

// Unasked, no more terms than this get errors: inverting their Hessian takes tens of milliseconds.
constexpr Index kMostCheapTerms = 1000;

}  // namespace

std::string_view why_invalid(const FitOptions& options, Penalty penalty) {
  if (penalty.l1 > 0) {
    return "an L1 prior picks its terms by the same data, after which standard errors are not "
           "valid; use a Gaussian prior, or fit the picked terms to other rows";
  }
  return is_bounded(options) ? "weights with bounds are not normally distributed, so standard "
                               "errors are not valid; fit without the bounds"
                             : "";
}

StandardErrors settled_kind(const regression::Problem& problem, StandardErrors asked,
                            const RowTotals& totals) {
  if (asked == StandardErrors::clustered && !totals.has_clusters) {
    throw OptionError("clustered errors need each row's cluster; name its column with --cluster");
  }
  if (asked != StandardErrors::automatic) return asked;
  if (totals.has_clusters) return StandardErrors::clustered;
  return problem.likelihood.class_weights.empty() ? StandardErrors::classical
                                                  : StandardErrors::robust;
}

bool is_cheap(const regression::Problem& problem, bool has_hessian) {
  const bool linear = problem.likelihood.loss == regression::Loss::squared;
  return (linear ? problem.terms.columns : problem.terms.size()) <= kMostCheapTerms &&
         (has_hessian || has_cheap_hessian(problem));
}

void validate(const FitOptions& options, bool linear) {
  const Prior prior = options.prior.value_or(NoPrior{});
  if (std::holds_alternative<FirthPrior>(prior) && (linear || is_bounded(options))) {
    throw OptionError(linear ? "Firth's prior applies to logistic regression only"
                             : "Firth's prior takes no bounds on the weights");
  }
  const StandardErrors asked = options.inference.errors;
  if (asked == StandardErrors::automatic || asked == StandardErrors::none) return;
  if (const std::string_view why = why_invalid(options, penalty_of(prior)); !why.empty()) {
    throw OptionError(fmt::format("there can be no {} errors: {}", name_of(asked), why));
  }
  if (asked == StandardErrors::classical &&
      (options.balance_classes || !options.class_weights.empty())) {
    throw OptionError("class weights are not frequencies, so their errors are robust or clustered");
  }
}

bool will_finish(const RegressionSetup& setup, Penalty penalty) {
  const regression::Problem& problem = setup.problem();
  const StandardErrors asked = setup.options().inference.errors;
  return asked != StandardErrors::none && why_invalid(setup.options(), penalty).empty() &&
         problem.likelihood.loss != regression::Loss::squared && may_finish(setup.solver()) &&
         setup.solver().solver == Solver::automatic && setup.solver().journal == nullptr &&
         is_large(problem) && (asked != StandardErrors::automatic || is_cheap(problem, false)) &&
         regression::Costs(problem).hessian({}) < kInfinity;
}

}  // namespace ogive::inference
