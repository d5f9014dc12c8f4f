// Fits each kind of model with the solver that docs/architecture.md adds.
#include <ogive/bayes.h>
#include <ogive/fit.h>
#include <ogive/maximize.h>

#include "engine/solvers/descent.cpp"
#include "engine/solvers/minimize.cpp"
#include "engine/solvers/options.cpp"

int main() {
  using namespace ogive;
  using Column = std::vector<double>;
  const SolverOptions solver{.solver = from_name<Solver>("solver", "descent")};
  const auto show = [](const Summary& summary, double figure) {
    fmt::print("{} {} {:.3f}\n", summary.solver, name_of(summary.stop), figure);
  };
  const auto logistic = fit_logistic(Column{0, 0, 0, 1, 1, 1, 1, 1}, Column{1, 0, 0, 1, 1, 1, 1, 0},
                                     {.prior = NoPrior{}}, solver);
  show(logistic.summary, logistic.model.coefficients().weights[0]);

  const auto linear = fit_linear(Column{0, 1, 2, 3}, Column{1, 3, 5, 8}, {}, solver);
  show(linear.summary, linear.model.coefficients().weights[0]);

  const auto bayes = fit_bayes(Column{0, 2, 4, 6}, Column{0, 0, 1, 1}, {}, {}, solver);
  Column chances(2);
  bayes.model.write_probabilities(Column{2.5}, {chances.data(), 2, 1});
  show(bayes.summary, chances[1]);

  const Function parabola = [](auto point, auto gradient) {
    gradient[0] = 2 * (3 - point[0]);
    return 1 - (3 - point[0]) * (3 - point[0]);
  };
  const Maximum peak = maximize(parabola, Column{0}, solver);
  show(peak.summary, peak.point[0]);
}
