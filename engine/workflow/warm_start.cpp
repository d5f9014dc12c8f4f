#include "engine/workflow/warm_start.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <unordered_map>

#include "engine/table/numbers.h"
#include "engine/table/wording.h"

namespace ogive {

bool same_class(const std::string& first, const std::string& second) {
  const std::optional<double> number = plain_number(first);
  return first == second || (number && number == plain_number(second));
}

Coefficients starting_weights(const TrainedModel& earlier, const TrainingData& data, Notes& notes) {
  const Coefficients* given = earlier.predictor->coefficients();
  if (given == nullptr || !std::ranges::equal(earlier.classes, data.classes, same_class) ||
      (data.classes.empty() && given->outputs() != data.rows.y.columns)) {
    throw InputError(
        fmt::format("cannot start from a {} model of {}: the data has other classes or targets",
                    earlier.options.model, quoted_list(earlier.output_names())));
  }
  const Index width = data.encoder.width();
  if (!earlier.encoder && given->columns() == width) return *given;

  const std::vector<std::string> earlier_terms = earlier.term_names();
  std::unordered_map<std::string_view, Index> positions;
  for (Index at = 0; at < given->columns(); ++at) positions.emplace(earlier_terms[at], at);
  Coefficients start{std::vector<double>(given->outputs() * width), given->intercepts};
  const std::vector<std::string> terms = data.encoder.term_names();
  Index matched = 0;
  for (Index term = 0; term < width; ++term) {
    const auto found = positions.find(terms[term]);
    if (found == positions.end()) continue;
    ++matched;
    for (Index output = 0; output < given->outputs(); ++output) {
      start.weights[output * width + term] =
          given->weights[output * given->columns() + found->second];
    }
  }
  if (matched == 0 && width > 0 && given->columns() > 0) {
    throw InputError(fmt::format("cannot start from a model of {}: the data has none of its terms",
                                 quoted_list(earlier_terms)));
  }
  if (matched < width) {
    notes.push_back(fmt::format("the warm start lacks {} of the {}, which started at 0",
                                width - matched, count_of(width, "term")));
  }
  return start;
}

}  // namespace ogive
