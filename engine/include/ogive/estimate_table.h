// Estimating the distribution of a table's columns.
#pragma once

#include <ogive/estimate.h>
#include <ogive/stored_table.h>

#include <optional>
#include <string>
#include <vector>

namespace ogive {

struct TableEstimateOptions {
  /// Each as `Table::find` takes it. A prior's vectors follow this order.
  std::vector<std::string> columns = {};
  std::optional<std::string> weight = {};
  EstimateOptions estimate = {};
  RuntimeOptions runtime = {};

  /// The roles to read the table with.
  [[nodiscard]] Roles reading_roles() const;
};

struct TableEstimate {
  Distribution distribution = Distribution::gaussian;
  double level = 0;
  std::vector<std::string> columns = {};
  /// The text that each code stands for, in a categorical column or a Bernoulli one of text.
  std::vector<std::string> levels = {};
  Estimator estimator;
  Estimates estimate = {};
  Notes notes = {};

  /// Such as "p(red)", "rate" or "covariance(age, height)".
  [[nodiscard]] std::string name_of(const ParameterEstimate& parameter) const;
};

TableEstimate estimate(const StoredTable& stored, const TableEstimateOptions& options);

}  // namespace ogive
