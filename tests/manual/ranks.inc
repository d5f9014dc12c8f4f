// What the manual's fragments for MPI take as given. Each rank prints the slope that C finds.
#include <ogive/c_api.h>
#include <ogive/fit.h>

#include <cstdio>
#include <vector>

extern "C" OgiveStatus use_ranks(OgiveOptions* options, MPI_Comm* communicator);

int main() {
  MPI_Init(nullptr, nullptr);
  MPI_Comm communicator = MPI_COMM_WORLD;
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  using Column = std::vector<double>;
  const Column own_y = rank == 0 ? Column{1, 0, 0} : Column{1, 1, 1, 1, 0};
  const Column own_x(own_y.size(), rank);
  // The manual's blocks.

  const auto rows = std::ssize(own_x);
  const OgiveArrays arrays = {.x = ogive_row_major(own_x.data(), OGIVE_FLOAT64, rows, 1),
                              .y = ogive_row_major(own_y.data(), OGIVE_FLOAT64, rows, 1)};
  OgiveOptions* options = nullptr;
  OgiveData* data = nullptr;
  OgiveModel* model = nullptr;
  OgiveModelInfo info;
  const bool failed = ogive_options_create(&options) || use_ranks(options, &communicator) ||
                      ogive_options_set(options, "prior", "none") ||
                      ogive_data_from_arrays(&arrays, &data) ||
                      ogive_train(data, options, &model) || ogive_model_info(model, &info);
  failed ? std::puts(ogive_last_error()) : std::printf("%.6f\n", info.weights[0]);
  return MPI_Finalize();
}
