#include <cmath>

#include "engine/report/inference_sections.h"
#include "engine/workflow/explanation.h"
#include "engine/workflow/stored_explanation.h"

namespace ogive {
namespace {

// Each figure is shaped as "coefficients" is.
void add_table(const TrainedModel& model, const Inference& inference, double level, Json& json,
               Json& details) {
  std::vector<TermEstimate> terms;
  for (Index output = 0; output < inference.estimates.outputs(); ++output) {
    for (Index column = model.options.intercept ? kIntercept : 0;
         column < inference.estimates.columns(); ++column) {
      terms.push_back(inference.term(output, column, level));
    }
  }
  const auto rows = [&](double TermEstimate::*figure, bool exponential = false) {
    std::vector<double> values;
    for (const TermEstimate& term : terms) {
      values.push_back(exponential ? std::exp(term.*figure) : term.*figure);
    }
    return pack_rows(values, inference.estimates.outputs());
  };
  json["standard_errors"] = rows(&TermEstimate::standard_error);
  details["estimates"] = rows(&TermEstimate::estimate);
  if (!inference.posterior) {
    details["statistic"] = std::isinf(inference.degrees_of_freedom) ? "z" : "t";
    details["statistics"] = rows(&TermEstimate::statistic);
    details["p_values"] = rows(&TermEstimate::p_value);
  }
  details["lower"] = rows(&TermEstimate::lower);
  details["upper"] = rows(&TermEstimate::upper);
  if (!has_odds_ratios(model)) return;
  details["odds_ratios"] = rows(&TermEstimate::estimate, true);
  details["odds_ratios_lower"] = rows(&TermEstimate::lower, true);
  details["odds_ratios_upper"] = rows(&TermEstimate::upper, true);
}

Json tests_json(const TrainedModel& model, const Inference& inference) {
  Json tests = Json::array();
  for (const JointTest& test : inference.tests) {
    Json entry = {{"column", column_of_term(model, test.first)}};
    if (model.classes.empty()) entry["target"] = model.output_names()[test.output];
    entry.update(as_json(test));
    for (const char* place : {"first", "count", "output"}) entry.erase(place);
    tests.push_back(std::move(entry));
  }
  return tests;
}

Json diagnosis_json(const TrainedModel& model, const Diagnosis& diagnosis) {
  Texts names;
  const auto named = [&](const std::vector<Index>& terms) {
    if (names.empty() && !terms.empty()) names = model.term_names();
    Json list = Json::array();
    for (const Index term : terms) list.push_back(names[term]);
    return list;
  };
  Json json = {{"constant", named(diagnosis.constant)}, {"collinear", Json::array()}};
  for (const Collinearity& found : diagnosis.collinear) {
    json["collinear"].push_back(
        {{"term", named({found.column})[0]}, {"with", named(found.partners)}});
  }
  json["leaks"] = Json::array();
  for (const Index term : diagnosis.leaks) json["leaks"].push_back(column_of_term(model, term));
  json["separating"] = named(diagnosis.separating);
  if (!diagnosis.separating.empty()) {
    json["separation"] = diagnosis.complete ? "complete" : "quasi-complete";
    json["together"] = diagnosis.together;
  }
  return json;
}

}  // namespace

void add_inference_json(const TrainedModel& model, Json& json) {
  if (!model.summary) return;
  if (const Inference* inference = model.summary->inference.get()) {
    Json details = {{"errors", name_of(inference->kind)}};
    if (inference->has_errors()) {
      const double level = level_of(model);
      details["posterior"] = inference->posterior;
      details["level"] = level;
      details["observations"] = inference->observations;
      details["parameters"] = inference->parameters;
      if (model.classes.empty()) details["degrees_of_freedom"] = inference->degrees_of_freedom;
      if (inference->clusters > 0) details["clusters"] = inference->clusters;
      add_table(model, *inference, level, json, details);
      details["goodness"] = as_json(inference->goodness);
      details["tests"] = tests_json(model, *inference);
    } else {
      details["withheld"] = inference->withheld;
    }
    json["inference"] = std::move(details);
  }
  if (model.summary->diagnosis)
    json["diagnosis"] = diagnosis_json(model, *model.summary->diagnosis);
}

}  // namespace ogive
