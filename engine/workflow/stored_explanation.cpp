#include "engine/workflow/stored_explanation.h"

#include "engine/workflow/explanation.h"

namespace ogive {

static void for_each_field(Coefficients& values, const auto& visit) {
  visit("intercepts", values.intercepts);
  visit("weights", values.weights);
}

// The covariance's root is packed apart from these.
static void for_each_field(Inference& inference, const auto& visit) {
  visit("kind", inference.kind);
  visit("withheld", inference.withheld);
  if (!inference.has_errors()) return;
  visit("posterior", inference.posterior);
  visit("observations", inference.observations);
  visit("parameters", inference.parameters);
  visit("degrees_of_freedom", inference.degrees_of_freedom);
  visit("clusters", inference.clusters);
  visit("estimates", inference.estimates);
  visit("standard_errors", inference.standard_errors);
  visit("goodness", inference.goodness);
  visit("tests", inference.tests);
  visit("rank", inference.rank);
  visit("centre", inference.centre);
}

static void for_each_field(Collinearity& found, const auto& visit) {
  visit("column", found.column);
  visit("partners", found.partners);
}

static void for_each_field(Diagnosis& diagnosis, const auto& visit) {
  visit("constant", diagnosis.constant);
  visit("collinear", diagnosis.collinear);
  visit("leaks", diagnosis.leaks);
  visit("separating", diagnosis.separating);
  if (diagnosis.separating.empty()) return;
  visit("together", diagnosis.together);
  visit("complete", diagnosis.complete);
}

namespace {

bool suits(const Inference& inference, const Coefficients& own, bool linear) {
  if (!inference.has_errors()) return true;
  const auto same_shape = [&](const Coefficients& other) {
    return other.intercepts.size() == own.intercepts.size() &&
           other.weights.size() == own.weights.size();
  };
  const auto fits = [&](const JointTest& test) {
    return test.first < own.columns() && test.output < std::ssize(inference.goodness);
  };
  const auto of_family = [&](const Goodness& one) { return one.residual_sd.has_value() == linear; };
  const Index terms = own.outputs() * (own.columns() + 1);
  return inference.kind != StandardErrors::automatic && same_shape(inference.estimates) &&
         same_shape(inference.standard_errors) &&
         std::ssize(inference.goodness) == (linear ? own.outputs() : 1) &&
         std::ranges::all_of(inference.goodness, of_family) &&
         std::ranges::all_of(inference.tests, fits) && inference.degrees_of_freedom > 0 &&
         inference.rank <= terms &&
         (inference.centre.empty() || std::ssize(inference.centre) == own.columns()) &&
         (inference.covariance_root.empty() ||
          std::ssize(inference.covariance_root) == terms * inference.rank);
}

bool suits(const Diagnosis& diagnosis, Index columns) {
  const auto within = [&](const std::vector<Index>& terms) {
    return std::ranges::all_of(terms, [&](Index term) { return term < columns; });
  };
  return within(diagnosis.constant) && within(diagnosis.leaks) && within(diagnosis.separating) &&
         std::ranges::all_of(diagnosis.collinear, [&](const Collinearity& found) {
           return found.column < columns && within(found.partners);
         });
}

}  // namespace

void save_explanation(const TrainedModel& model, Json& document) {
  if (!model.summary) return;
  if (const auto& diagnosis = model.summary->diagnosis) {
    if (Json json = as_json(*diagnosis); !json.empty()) document["diagnosis"] = std::move(json);
  }
  const Inference* inference = model.summary->inference.get();
  if (inference == nullptr) return;
  Json& json = document["inference"] = as_json(*inference);
  if (inference->covariance_root.empty()) return;
  json["covariance_root"] = pack_numbers(inference->covariance_root);
}

void load_explanation(const Json& document, TrainedModel& model) {
  const Coefficients* own = model.predictor->coefficients();
  if (!model.summary || own == nullptr) return;
  if (const auto json = document.find("inference"); json != document.end()) {
    Inference inference;
    read_json(*json, inference);
    if (json->contains("covariance_root")) {
      inference.covariance_root = read_numbers(json->at("covariance_root"));
    }
    if (!suits(inference, *own, model.classes.empty())) {
      throw InputError("its standard errors do not match its weights");
    }
    model.summary->inference = std::make_shared<const Inference>(std::move(inference));
  }
  if (const auto json = document.find("diagnosis"); json != document.end()) {
    Diagnosis diagnosis;
    read_json(*json, diagnosis);
    if (!suits(diagnosis, own->columns())) throw InputError("its diagnosis names an unknown term");
    model.summary->diagnosis = std::make_shared<const Diagnosis>(std::move(diagnosis));
  }
}

}  // namespace ogive
