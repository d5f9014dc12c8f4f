// The module that the command line loads under mpirun, so that it needs no MPI library otherwise.
#include <ogive/mpi.h>

/// Starts MPI, which ends when the last copy of `world` is gone.
extern "C" void ogive_start_mpi(std::shared_ptr<ogive::Ranks>* world) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  auto ranks = ogive::mpi_ranks(MPI_COMM_WORLD);
  *world = {ranks.get(), [ranks](ogive::Ranks* /*same*/) mutable {
              ranks.reset();
              MPI_Finalize();
            }};
}
