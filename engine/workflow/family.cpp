#include "engine/workflow/family.h"

#include <algorithm>

#include "engine/workflow/export/one_versus_rest.h"

namespace ogive {

Family logistic_family();
Family linear_family();
Family bayes_family(BayesFamily which);

namespace {

const std::vector<Family>& families() {
  static const std::vector<Family> kFamilies = {
      logistic_family(),
      linear_family(),
      bayes_family(BayesFamily::naive),
      bayes_family(BayesFamily::gaussian),
      bayes_family(BayesFamily::joint),
  };
  return kFamilies;
}

}  // namespace

std::vector<std::string_view> model_names() {
  std::vector<std::string_view> names;
  for (const Family& family : families()) names.push_back(family.name);
  return names;
}

TrainOptions without_usual_errors(TrainOptions options) {
  const bool has_errors =
      std::ranges::count(find_family(options.model.model).options, "errors") > 0;
  if (has_errors && !options.roles.cluster && !options.model.errors) {
    options.model.errors = StandardErrors::none;
  }
  return options;
}

const Family& find_family(std::string_view name) {
  if (name == kOneVersusRest) return one_versus_rest_family();
  return families()[find_name("model", name, model_names())];
}

}  // namespace ogive
