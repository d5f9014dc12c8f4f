// The names under which plain structs are stored. Changing one needs a new model file version.
#pragma once

#include <ogive/trained_model.h>

#include <array>

#include "engine/workflow/family.h"
#include "engine/workflow/json_fields.h"

namespace ogive {

constexpr auto names_of(Task /*unused*/) {
  return std::to_array<std::string_view>({"classification", "regression", "unlabelled"});
}
constexpr auto names_of(Form /*unused*/) {
  return std::to_array<std::string_view>({"one-hot", "baseline", "codes"});
}
constexpr auto names_of(ColumnKind /*unused*/) {
  return std::to_array<std::string_view>({"unused", "number", "category", "words"});
}

void for_each_field(NamedValue& entry, const auto& visit) {
  visit("name", entry.name);
  visit("value", entry.value);
}

void for_each_field(NamedDistribution& entry, const auto& visit) {
  visit("name", entry.name);
  visit("distribution", entry.distribution);
}

void for_each_field(ModelOptions& options, const auto& visit) {
  for_each_option(options,
                  [&](const char* name, const char* /*help*/, auto& field) { visit(name, field); });
}

// Stored only where there is hashing.
void visit_hash_bits(Index& bits, const auto& visit) {
  std::optional<Index> stored = bits != 0 ? std::optional(bits) : std::nullopt;
  visit("hash_bits", stored);
  if (stored.value_or(0) != bits) bits = stored.value_or(0);
}

void for_each_field(ColumnEncoding& column, const auto& visit) {
  visit("name", column.name);
  visit("kind", column.kind);
  visit("levels", column.levels);
  visit("mean", column.mean);
  visit("has_missing", column.has_missing);
  visit("date_format", column.date_format);
  visit_hash_bits(column.hash_bits, visit);
}

void for_each_field(FeatureIndices& indices, const auto& visit) {
  visit("count", indices.count);
  visit("first", indices.first);
  visit("listed", indices.listed);
  visit_hash_bits(indices.hash_bits, visit);
}

// The classes are stored once, beside the encoding.
void for_each_field(Encoding& encoding, const auto& visit) {
  visit("task", encoding.task);
  visit("form", encoding.form);
  visit("has_header", encoding.has_header);
  visit("columns", encoding.columns);
  visit("labels", encoding.labels);
  visit("offsets", encoding.offsets);
  visit("weight", encoding.weight);
  visit("cluster", encoding.cluster);
  visit("feature_indices", encoding.feature_indices);
}

// With no times, so that the same fit gives the same file.
void for_each_field(Summary& summary, const auto& visit) {
  visit("solver", summary.solver);
  visit("stop", summary.stop);
  visit("reason", summary.reason);
  visit("iterations", summary.iterations);
  visit("passes", summary.passes);
  visit("objective", summary.objective);
  visit("gap", summary.gap);
}

void for_each_field(ClassificationMetrics& metrics, const auto& visit) {
  visit("rows", metrics.rows);
  visit("accuracy", metrics.accuracy);
  visit("nll", metrics.nll);
  visit("auc", metrics.auc);
}

void for_each_field(RegressionMetrics& metrics, const auto& visit) {
  visit("rows", metrics.rows);
  visit("mse", metrics.mse);
  visit("r2", metrics.r2);
  visit("target_mse", metrics.target_mse);
  visit("target_r2", metrics.target_r2);
}

/// Just the options that the model's family takes.
inline Json options_json(const ModelOptions& options) {
  const std::vector<std::string_view>& taken = find_family(options.model).options;
  const Json all = as_json(options);
  Json json = {{"model", options.model}};
  for (const auto& member : all.items()) {
    if (std::ranges::count(taken, std::string_view(member.key())) > 0)
      json[member.key()] = member.value();
  }
  return json;
}

inline Json metrics_json(const Metrics& metrics) {
  return std::visit([](const auto& which) { return as_json(which); }, metrics);
}

}  // namespace ogive
