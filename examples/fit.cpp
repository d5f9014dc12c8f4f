// Fits logistic regression to Eigen matrices, and predicts.
#include <ogive/ogive.h>

#include <cstdio>

int main() {
  // Of three students who did not revise, one passed; of five who did, four.
  Eigen::MatrixXd revised(8, 1);
  revised << 0, 0, 0, 1, 1, 1, 1, 1;
  Eigen::VectorXi passed(8);
  passed << 1, 0, 0, 1, 1, 1, 1, 0;
  try {
    const auto [model, summary] = ogive::fit_logistic(revised, passed, {.prior = ogive::NoPrior{}});
    if (!summary.converged()) {
      std::fprintf(stderr, "%s\n", summary.reason.c_str());
      return 1;
    }
    const ogive::Coefficients& found = model.coefficients();
    std::printf("intercept %.6f, slope %.6f\n", found.intercepts[0], found.weights[0]);
    const Eigen::MatrixXd p = model.probabilities(Eigen::Vector2d(0, 1));
    std::printf("P(pass) is %.6f without revising and %.6f with\n", p(0, 1), p(1, 1));
  } catch (const ogive::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
