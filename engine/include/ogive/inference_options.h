// What a regression is asked to say about its estimates and its columns.
#pragma once

#include <ogive/matrix_view.h>

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace ogive {

enum class StandardErrors : std::uint8_t {
  /// Wherever they are cheap: clustered where rows have clusters, robust under class weights, and
  /// otherwise classical.
  automatic,
  none,
  classical,
  robust,
  clustered,
};

constexpr auto names_of(StandardErrors /*unused*/) {
  return std::to_array<std::string_view>({"auto", "none", "classical", "robust", "clustered"});
}

/// Adjacent 0/1 columns that stand for the levels of one categorical column.
struct Category {
  Index first = 0;
  Index count = 0;
  /// Whether every level has a column, so that none is the baseline.
  bool complete = false;
};

struct InferenceOptions {
  StandardErrors errors = StandardErrors::none;
  /// Each is tested, and diagnosed, as a whole.
  std::vector<Category> categories = {};
  /// Looks for constant, collinear and leaking columns. Separation is always diagnosed.
  bool diagnose = false;
};

}  // namespace ogive
