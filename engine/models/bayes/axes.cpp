#include "engine/models/bayes/full_gaussian.h"
#include "engine/models/bayes/model_parts.h"

namespace ogive {
namespace {

const bayes::FullGaussian& full_gaussian(const bayes::Product& product) {
  const auto* factor =
      dynamic_cast<const bayes::FullGaussian*>(product.find(Distribution::gaussian));
  if (factor == nullptr) throw OptionError("axes need gaussian-bayes with a full covariance");
  return *factor;
}

}  // namespace

Axes BayesModel::discriminant_axes(BetweenClasses between) const {
  if (!state().options.shared) throw OptionError("discriminant axes need a shared covariance");
  return full_gaussian(parts_->product).discriminant_axes(between, class_priors());
}

Axes BayesModel::principal_axes(Index class_position) const {
  if (class_position < 0 || class_position >= class_count()) {
    throw OptionError("class_position is not that of one of the model's classes");
  }
  return full_gaussian(parts_->product).principal_axes(class_position);
}

}  // namespace ogive
