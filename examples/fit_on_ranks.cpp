// Fits one model to rows that are shared among MPI ranks: mpirun -n 3 fit_on_ranks
#include <ogive/errors.h>
#include <ogive/fit.h>
#include <ogive/mpi.h>

#include <cstdio>
#include <vector>

namespace {

void fit(const std::shared_ptr<ogive::Ranks>& ranks) {
  // The students of fit.cpp. Each rank takes some, and with many ranks some take none.
  const std::vector<double> all_revised = {0, 0, 0, 1, 1, 1, 1, 1};
  const std::vector<double> all_passed = {1, 0, 0, 1, 1, 1, 1, 0};
  std::vector<double> revised;
  std::vector<double> passed;
  for (int row = ranks->rank(); row < 8; row += ranks->size()) {
    revised.push_back(all_revised[row]);
    passed.push_back(all_passed[row]);
  }
  const auto [model, summary] = ogive::fit_logistic(revised, passed, {.prior = ogive::NoPrior{}},
                                                    {.runtime = {.ranks = ranks}});
  const ogive::Coefficients& found = model.coefficients();
  std::printf("rank %d: intercept %.6f, slope %.6f\n", ranks->rank(), found.intercepts[0],
              found.weights[0]);
}

}  // namespace

int main(int count, char** words) {
  int provided = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
  int status = 0;
  try {
    fit(ogive::mpi_ranks(MPI_COMM_WORLD));
  } catch (const ogive::Error& error) {  // On every rank, wherever it arose.
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
