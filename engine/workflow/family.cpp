#include "engine/workflow/family.h"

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

const Family& find_family(std::string_view name) {
  if (name == kOneVersusRest) return one_versus_rest_family();
  return families()[find_name("model", name, model_names())];
}

}  // namespace ogive
