// LIBLINEAR's model file is words and numbers between any white space. Each feature, and then the
// bias, has a weight for each class in the order of the `label` line; two classes have only one.
#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "engine/table/numbers.h"
#include "engine/table/wording.h"
#include "engine/workflow/export/formats.h"
#include "engine/workflow/export/one_versus_rest.h"

namespace ogive {
namespace {

class Words {
 public:
  explicit Words(std::string_view text) : text_(text) {}

  /// Empty at the end.
  std::string_view next() {
    const auto blank = [&] {
      return text_[at_] == ' ' || (text_[at_] >= '\t' && text_[at_] <= '\r');
    };
    while (at_ < text_.size() && blank()) ++at_;
    const std::size_t first = at_;
    while (at_ < text_.size() && !blank()) ++at_;
    return text_.substr(first, at_ - first);
  }

  double number(std::string_view what) {
    const std::string_view word = next();
    if (const auto value = plain_number(word)) return *value;
    fail(word.empty() ? fmt::format("it ends where {} should be", what)
                      : fmt::format("{} is not {}", in_quotes(word), what));
  }

  Index whole(std::string_view what, Index least) {
    const double value = number(what);
    if (value != std::floor(value) || value < static_cast<double>(least) ||
        value > std::numeric_limits<int>::max()) {
      fail(fmt::format("{} is not {}", value, what));
    }
    return static_cast<Index>(value);
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(fmt::format("line {}: the LIBLINEAR model is damaged: {}",
                                 1 + std::ranges::count(text_.substr(0, at_), '\n'), problem));
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
};

struct Header {
  std::string_view solver = {};
  std::vector<double> labels = {};
  Index features = -1;
  double bias = NAN;
};

Header read_header(Words& words) {
  Header header;
  Index classes = 0;
  for (std::string_view key = words.next(); key != "w"; key = words.next()) {
    if (key == "solver_type") {
      header.solver = words.next();
      if (header.solver == "L2R_LR" || header.solver == "L1R_LR" ||
          header.solver == "L2R_LR_DUAL") {
        continue;
      }
      throw InputError(fmt::format(
          "LIBLINEAR's solver {} is not logistic regression; train with -s 0, -s 6 or -s 7",
          in_quotes(header.solver)));
    }
    if (key == "nr_class") {
      classes = words.whole("a number of classes, from 2 up", 2);
    } else if (key == "label") {
      while (std::ssize(header.labels) < classes) {
        header.labels.push_back(
            static_cast<double>(words.whole("a label", std::numeric_limits<int>::min())));
      }
    } else if (key == "nr_feature") {
      header.features = words.whole("a number of features", 0);
    } else if (key == "bias") {
      header.bias = words.number("a bias");
    } else {
      words.fail(key.empty() ? "it has no weights" : in_quotes(key) + " is not a heading");
    }
  }
  if (header.labels.empty() || header.features < 0 || std::isnan(header.bias)) {
    words.fail("it lacks one of nr_class, label, nr_feature and bias");
  }
  return header;
}

// With the classes in rising order.
Coefficients read_weights(Words& words, const Header& header) {
  const Index outputs = header.labels.size() == 2 ? 1 : std::ssize(header.labels);
  const Index features = header.features;
  // Grows with the file, whatever size the header claims.
  std::vector<double> stored;
  while (std::ssize(stored) < (features + (header.bias >= 0 ? 1 : 0)) * outputs) {
    stored.push_back(words.number("a weight"));
  }
  if (!words.next().empty()) words.fail("it has more weights than its header says");

  std::vector<Index> order(outputs);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index k) { return header.labels[k]; });
  const double sign = outputs == 1 && header.labels[0] < header.labels[1] ? -1 : 1;
  Coefficients result;
  for (const Index k : order) {
    for (Index at = 0; at < features; ++at)
      result.weights.push_back(sign * stored[at * outputs + k]);
    result.intercepts.push_back(
        header.bias >= 0 ? sign * header.bias * stored[features * outputs + k] : 0);
  }
  return result;
}

}  // namespace

bool is_liblinear_model(std::string_view text) { return Words(text).next() == "solver_type"; }

TrainedModel parse_liblinear(std::string_view text) {
  Words words(text);
  const Header header = read_header(words);
  std::vector<double> classes = header.labels;
  std::ranges::sort(classes);
  if (std::ranges::adjacent_find(classes) != classes.end()) words.fail("it lists a label twice");
  const Coefficients coefficients = read_weights(words, header);

  TrainedModel model = trained_model(
      LogisticModel(coefficients, classes),
      {.prior = header.solver == "L1R_LR" ? Prior(LaplacePrior{}) : Prior(GaussianPrior{}),
       .intercept = header.bias >= 0});
  model.options.c = model.options.kappa = std::nullopt;  // The file does not say.
  if (classes.size() > 2) {
    model.options.model = kOneVersusRest;
    model.predictor = one_versus_rest(coefficients);
  }
  model.encoder.emplace(Encoding{.has_header = false,
                                 .columns = {{.name = "label"}},
                                 .labels = {0},
                                 .classes = model.classes,
                                 .feature_indices = FeatureIndices{.count = header.features}});
  return model;
}

}  // namespace ogive
