// `Roles`, resolved against a table's columns.
#pragma once

#include <ogive/table.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace ogive {

enum class Role : std::uint8_t {
  automatic,
  kept,
  categorical,
  text,
  ignored,
  label,
  weight,
  offset,
  cluster
};

struct ColumnRoles {
  /// One for each column.
  std::vector<Role> roles = {};
  std::vector<Index> labels = {};
  std::vector<Index> offsets = {};
  std::optional<Index> weight = {};
  std::optional<Index> cluster = {};
  /// The label was also named as categorical, so each of its values is a class, unquestioned.
  bool label_as_it_is = false;
};

/// Needs only the columns' names. Throws if a column is absent or has two roles.
ColumnRoles resolve_roles(const Table& table, const Roles& roles);

}  // namespace ogive
