#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/trained_model.h>

#include <algorithm>

#include "engine/workflow/family.h"

namespace ogive {
namespace {

std::vector<std::string> numbered_names(Index count) {
  std::vector<std::string> names;
  names.reserve(count);
  for (Index number = 1; number <= count; ++number) names.push_back(std::to_string(number));
  return names;
}

bool labels_agree(const TrainedModel& model, const Encoding& encoding) {
  if (!model.classes.empty() && !model.options.fractional_labels) {
    return encoding.task == Task::classification && encoding.classes == model.classes;
  }
  const Index labels = std::ssize(encoding.labels);
  return encoding.task == Task::regression &&
         (labels == model.predictor->outputs() || (labels == 1 && model.classes.size() == 2));
}

}  // namespace

void Predictor::predict_logarithms(const MatrixView& /*x*/, OutputView /*out*/,
                                   const PredictOptions& /*options*/) const {
  throw OptionError("a regression predicts no probabilities");
}

std::vector<std::string> TrainedModel::term_names() const {
  return encoder ? encoder->term_names() : numbered_names(predictor->columns());
}

std::vector<std::string> TrainedModel::output_names() const {
  if (!classes.empty()) return classes;
  if (!encoder) return numbered_names(predictor->outputs());
  std::vector<std::string> names;
  const Encoding& encoding = encoder->encoding();
  for (const Index label : encoding.labels) names.push_back(encoding.columns[label].name);
  return names;
}

std::string TrainedModel::describe_prior() const {
  return find_family(options.model).describe_prior(options);
}

void TrainedModel::validate() const {
  if (!predictor) throw InputError("the model has not been fitted");
  const Index class_count = find_family(options.model).classifies ? predictor->outputs() : 0;
  if (std::ssize(classes) != class_count) {
    throw InputError(fmt::format("the model names {} classes, but has parameters for {}",
                                 classes.size(), class_count));
  }
  if (!encoder) return;
  if (encoder->width() != predictor->columns()) {
    throw InputError(fmt::format("the encoding has {} terms, but the model has parameters for {}",
                                 encoder->width(), predictor->columns()));
  }
  const auto is_spread = [](const TermBlock& block) {
    return block.levels > 0 && block.count != 1;
  };
  if (predictor->bayes() != nullptr && std::ranges::any_of(encoder->blocks(), is_spread)) {
    throw InputError("a Bayes model takes each category as one term, but the encoding does not");
  }
  if (!labels_agree(*this, encoder->encoding())) {
    throw InputError("the encoding's labels do not match the model's classes or targets");
  }
}

}  // namespace ogive
