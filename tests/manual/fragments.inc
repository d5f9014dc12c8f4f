// What the manual's C++ fragments take as given.
#include <ogive/ogive.h>

const Eigen::MatrixXd x = Eigen::MatrixXd{{0, 0, 0, 1, 1, 1, 1, 1}}.transpose();
const Eigen::MatrixXd y = Eigen::MatrixXd{{1, 0, 0, 1, 1, 1, 1, 0}}.transpose();
const Eigen::MatrixXd x_new = x;
const Eigen::MatrixXd more_x = x;
const Eigen::MatrixXd more_y = y;
const ogive::BayesModel other_model =
    ogive::fit_bayes(x, y, {.family = ogive::BayesFamily::gaussian, .shared = true}).model;
const std::vector<double> counts = {0, 2, 1};
const std::vector<double> start = {1};

inline double my_objective(std::span<const double> point, std::span<double> gradient) {
  gradient[0] = -2 * point[0];
  return -point[0] * point[0];
}

int main() {
  // The manual's blocks.
}
