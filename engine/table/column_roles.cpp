#include "engine/table/column_roles.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <array>

#include "engine/table/wording.h"

namespace ogive {
namespace {

std::string_view option_of(Role role) {
  constexpr std::array kOptions = {"",         "--keep",  "--categorical", "--text",
                                   "--ignore", "--label", "--weight",      "--offset"};
  return kOptions.at(static_cast<std::size_t>(role));
}

}  // namespace

ColumnRoles resolve_roles(const Table& table, const Roles& roles) {
  ColumnRoles result = {.roles = std::vector(table.columns.size(), Role::automatic)};
  const auto assign = [&](const std::vector<std::string>& names, Role role) {
    std::vector<Index> columns;
    for (const std::string& name : names) {
      const Index column = table.find(name);
      Role& current = result.roles[column];
      if (current == Role::automatic) {
        current = role;
        columns.push_back(column);
      } else if (current == Role::label && role == Role::categorical &&
                 roles.task == Task::classification) {
        result.label_as_it_is = true;
      } else if (current != role && (role != Role::kept || current > Role::text)) {
        throw OptionError(fmt::format("column {} is given to both {} and {}",
                                      in_quotes(table.columns[column].name), option_of(current),
                                      option_of(role)));
      }
    }
    return columns;
  };

  const bool implied = table.feature_indices && roles.labels.empty();
  result.labels = assign(implied ? std::vector<std::string>{"1"} : roles.labels, Role::label);
  if (roles.task == Task::unlabelled) result.labels.clear();
  if (roles.weight) result.weight = assign({*roles.weight}, Role::weight).at(0);
  result.offsets = assign(roles.offsets, Role::offset);
  assign(roles.ignore, Role::ignored);
  assign(roles.categorical, Role::categorical);
  assign(roles.text, Role::text);
  assign(roles.keep, Role::kept);
  if (!roles.only.empty()) {
    assign(roles.only, Role::kept);
    std::vector<bool> wanted(table.columns.size());
    for (const std::string& name : roles.only) wanted[table.find(name)] = true;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (!wanted[i] && result.roles[i] <= Role::text) result.roles[i] = Role::ignored;
    }
  }
  // A column that an option has made a feature stays one.
  if (roles.cluster) {
    Role& role = result.roles[result.cluster.emplace(table.find(*roles.cluster))];
    if (role == Role::automatic || role == Role::ignored) role = Role::cluster;
  }
  if (roles.task == Task::classification && result.labels.size() > 1) {
    throw OptionError("a classifier takes one label column; for several, pass --model linear");
  }
  return result;
}

}  // namespace ogive
