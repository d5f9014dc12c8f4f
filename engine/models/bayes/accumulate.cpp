// Adding rows, or another model's statistics, to a state.
#include <fmt/core.h>
#include <ogive/option_table.h>

#include <algorithm>

#include "engine/models/bayes/combinations.h"
#include "engine/models/bayes/missing.h"
#include "engine/models/bayes/pair_moments.h"
#include "engine/models/bayes/survey.h"
#include "engine/models/bayes/training.h"
#include "engine/runtime/memory_room.h"

namespace ogive::bayes {
namespace {

void require_same_width(const BayesState& state, Index columns) {
  if (columns == state.layout.columns()) return;
  throw InputError(fmt::format("the model has {} columns, but the new rows have {}",
                               state.layout.columns(), columns));
}

// The narrowest layout that holds both.
BayesLayout joined(const BayesState& state, const BayesLayout& other) {
  BayesLayout layout = state.layout;
  layout.pairwise |= other.pairwise;
  for (Index column = 0; column < layout.columns(); ++column) {
    layout.levels[column] = std::max(layout.levels[column], other.levels[column]);
    Distribution& own = layout.distributions[column];
    const Distribution theirs = other.distributions[column];
    if (own == theirs) continue;
    const bool named = asked_distribution(state.options, column) == own;
    if (named || (own != Distribution::bernoulli && theirs != Distribution::bernoulli)) {
      throw InputError(fmt::format("column {} is {} in one model and {} in the other", column,
                                   name_of(own), name_of(theirs)));
    }
    if (own == Distribution::bernoulli) own = theirs;
  }
  if (!other.combinations.empty()) {
    Combinations all(layout.columns());
    all.add_all(layout.combinations);
    all.add_all(other.combinations);
    layout.combinations = all.sorted_rows();
  }
  return layout;
}

// Adds the statistics of `source` to those of `target`, whose layout and classes hold its own.
void fold(BayesState& target, const Product& product, const BayesState& source) {
  const Vector& classes = target.options.classes;
  std::vector<Index> positions;
  for (const double label : source.options.classes) {
    positions.push_back(std::ranges::lower_bound(classes, label) - classes.begin());
  }
  Vector statistics = product.adopted(Product(source), source.statistics, positions);
  if (!target.statistics.empty()) product.merge(statistics, target.statistics);
  target.statistics = std::move(statistics);
}

Vector gathered(const BayesState& state, const Product& product, const Dataset& data, Rows rows) {
  return data.reduce(
      {.size = product.size(),
       .nanoseconds_per_row = nanoseconds_per_row(state, data.shape()),
       .kernel =
           [&](const Shard& shard, Span partial) {
             for_each_batch(shard, state.options.classes, rows,
                            [&](const Batch& batch) { product.gather(batch, partial); });
           },
       .merge = [&](Span earlier, ConstSpan later) { product.merge(earlier, later); }});
}

}  // namespace

void add_rows(BayesState& state, const Dataset& data, Rows rows) {
  const bool started = !state.statistics.empty();
  if (started) require_same_width(state, data.shape().columns);
  check_options(state.options, data.shape().columns);
  BayesState next{.options = state.options, .layout = survey(state, data)};
  if (started) next.layout = joined(state, next.layout);
  const auto gather = [&] {
    const Product product(next);
    // The sums, their closed form, and the copies in which a model lays that out.
    constexpr double kCopies = 7;
    require_memory(kCopies * sizeof(double) * static_cast<double>(product.size()),
                   fmt::format("a model of {} numbers", product.size()),
                   "use fewer columns, levels or classes, --hash-bits, or a diagonal covariance");
    next.statistics = gathered(next, product, data, rows);
    if (started) fold(next, product, state);
  };
  try {
    gather();
  } catch (const Retry&) {  // `NeedsPairwise`, here or on another rank.
    next.layout.pairwise = true;
    gather();
  }
  if (next.options.refuse_missing && may_lack_values(next)) refuse_missing(data);
  state = std::move(next);
}

void add_state(BayesState& state, const BayesState& other) {
  require_same_width(state, other.layout.columns());
  const BayesOptions& own = state.options;
  if (own.family != other.options.family || own.binarize != other.options.binarize ||
      (own.family == BayesFamily::gaussian && own.covariance != other.options.covariance)) {
    throw InputError("models can be merged only if their family, covariance and binarize agree");
  }
  BayesState next{.options = own, .layout = joined(state, other.layout)};
  next.options.classes.clear();
  std::ranges::set_union(own.classes, other.options.classes,
                         std::back_inserter(next.options.classes));
  check_options(next.options, next.layout.columns());
  check_layout(next);
  const Product product(next);
  fold(next, product, other);
  fold(next, product, state);
  state = std::move(next);
}

}  // namespace ogive::bayes
