// A program of someone else's, built with -march=native against the installed package.
#include <ogive/ogive.h>

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCore>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <random>

namespace {

void expect(bool condition, unsigned line = __builtin_LINE()) {
  if (condition) return;
  std::printf("failed at line %u\n", line);
  std::exit(1);
}

const ogive::Function my_objective = [](auto point, auto gradient) {  // NOLINT
  gradient[0] = 3 - point[0];
  return -gradient[0] * gradient[0] / 2;
};

void first_example(const Eigen::MatrixXd& x, const Eigen::VectorXi& y) {
  const auto x_new = x.topRows(5);
  const Eigen::VectorXd start = Eigen::VectorXd::Zero(1);
  auto [model, summary] = ogive::fit_logistic(x, y, {.prior = ogive::GaussianPrior{.kappa = 1}});
  Eigen::MatrixXd p = model.probabilities(x_new);
  auto result = ogive::maximize(my_objective, start, {.solver = ogive::Solver::conjugate_gradient});
  expect(summary.converged() && p.rows() == 5 && p.rowwise().sum().isOnes());
  expect(std::abs(result.point[0] - 3) < 1e-6);
}

// The targets are exactly linear, so least squares must return these weights.
template <class Matrix>
void expect_borrowed(const Matrix& x, const void* values, const Eigen::VectorXd& y) {
  expect(ogive::MatrixView(x).values == values);
  const std::vector<double> found = ogive::fit_linear(x, y).model.coefficients().weights;
  expect(Eigen::Vector3d(found.data()).isApprox(Eigen::Vector3d(1, -2, 3), 1e-6));
}

void every_kind_of_matrix_is_borrowed(const Eigen::MatrixXd& all) {
  const auto block = all.block(3, 1, 200, 3);
  const Eigen::VectorXd y = block * Eigen::Vector3d(1, -2, 3);
  expect_borrowed(block, block.data(), y);
  const Eigen::Matrix<float, -1, -1, Eigen::RowMajor> by_rows = block.cast<float>();
  expect_borrowed(by_rows, by_rows.data(), y);
  const Eigen::Map<const Eigen::MatrixXf> map(by_rows.data(), 3, 200);
  expect_borrowed(map.transpose(), by_rows.data(), y);
  expect_borrowed(Eigen::Ref<const Eigen::MatrixXd>(block), block.data(), y);
  const Eigen::SparseMatrix<double> csc = block.sparseView();
  expect_borrowed(csc, csc.valuePtr(), y);
  const Eigen::SparseMatrix<double, Eigen::RowMajor> csr = csc;
  expect_borrowed(csr, csr.valuePtr(), y);
  const auto rows = csr.middleRows(50, 100);
  expect_borrowed(rows, csr.valuePtr(), y.segment(50, 100));
  const Eigen::Map<const Eigen::SparseMatrix<double>> sparse_map(
      200, 3, csc.nonZeros(), csc.outerIndexPtr(), csc.innerIndexPtr(), csc.valuePtr());
  expect_borrowed(sparse_map, csc.valuePtr(), y);
}

// The library has its own copy of this solver, compiled for another alignment.
void both_sides_use_eigen(const Eigen::MatrixXd& x, const Eigen::VectorXi& y) {
  const auto model = ogive::fit_bayes(x, y, {.family = ogive::BayesFamily::gaussian}).model;
  const std::vector<double> covariances =
      model.parameters(ogive::Distribution::gaussian).covariances;
  const Eigen::MatrixXd first = Eigen::MatrixXd::Map(covariances.data(), x.cols(), x.cols());
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(first);
  expect(std::abs(solver.eigenvalues()[0] - model.principal_axes(0).variances.back()) < 1e-12);
}

void concurrent_calls_give_the_same_bits(const Eigen::MatrixXd& x, const Eigen::VectorXi& y) {
  const ogive::LogisticModel shared = ogive::fit_logistic(x, y).model;
  const ogive::BayesModel bayes = ogive::fit_bayes(x, y).model;
  const Eigen::MatrixXd p = shared.probabilities(x);
  const Eigen::MatrixXd q = bayes.probabilities(x);
  std::vector<std::future<void>> threads;
  for (int thread = 0; thread < 6; ++thread) {
    threads.push_back(std::async(std::launch::async, [&, thread] {
      const ogive::RuntimeOptions runtime{2 + thread, static_cast<ogive::ExecutorKind>(thread % 3)};
      for (int round = 0; round < 5; ++round) {
        const auto fit = ogive::fit_logistic(x, y, {}, {.runtime = runtime});
        expect(fit.model.coefficients() == shared.coefficients());
        expect(shared.probabilities(x, {.runtime = runtime}) == p);
        expect(bayes.probabilities(x, runtime) == q);
        expect(ogive::fit_bayes(x, y, {}, {}, {.runtime = runtime}).model.probabilities(x) == q);
      }
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace

int main() {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  Eigen::MatrixXd x(50000, 9);
  Eigen::VectorXi y(x.rows());
  for (double& value : x.reshaped()) value = normal(random);
  for (Eigen::Index row = 0; row < x.rows(); ++row) y[row] = x(row, 0) > normal(random) ? 1 : 0;
  first_example(x, y);
  every_kind_of_matrix_is_borrowed(x);
  both_sides_use_eigen(x, y);
  concurrent_calls_give_the_same_bits(x, y);
  std::puts("passed");
}
