// The engine's solvers, for an objective written in Python.
#include <fmt/core.h>
#include <ogive/maximize.h>

#include "python/native/bindings.h"
#include "python/native/options.h"
#include "python/native/unlocked.h"

namespace ogive::python {
namespace {

// Adds the gradient that `function` returns to `gradient`. It gets a point of its own to keep.
template <class... Range>
double call(nb::handle function, std::span<const double> point, std::span<double> gradient,
            Range... range) {
  const nb::gil_scoped_acquire locked;
  const nb::object result = function(range..., to_array({point.begin(), point.end()}));
  const std::vector<double> slopes = numbers_in(result[1]);
  if (slopes.size() != gradient.size()) {
    throw InputError(fmt::format("the gradient has {} entries, but the point has {}", slopes.size(),
                                 gradient.size()));
  }
  std::ranges::transform(gradient, slopes, gradient.begin(), std::plus());
  return nb::cast<double>(result[0]);
}

nb::tuple climb(nb::handle whole, nb::handle shard, Index rows, nb::handle from,
                const nb::dict& options, nb::handle callback) {
  SolverOptions solver;
  set_options(options, solver);
  watch(solver, callback);
  const Borrowed start(from);
  RowSum sum{.rows = rows};
  if (!whole.is_none()) {
    sum.extra = [whole](std::span<const double> point, std::span<double> gradient) {
      std::ranges::fill(gradient, 0);
      return call(whole, point, gradient);
    };
  }
  sum.shard = [shard](Index first, Index end, std::span<const double> point,
                      std::span<double> gradient) {
    return call(shard, point, gradient, first, end);
  };
  const bool by_rows = !shard.is_none();
  Maximum found = unlocked(solver.runtime, [&] {
    return by_rows ? maximize(sum, *start, solver) : maximize(sum.extra, *start, solver);
  });
  return nb::make_tuple(to_array(std::move(found.point)), found.value, to_dict(found.summary));
}

}  // namespace

void bind_maximize(nb::module_& module) {
  const auto optional = nb::arg().none();
  module.def("maximize", climb, optional, optional, nb::arg(), nb::arg(), nb::arg(), optional);
}

}  // namespace ogive::python
