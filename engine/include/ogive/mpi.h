// Ranks on MPI. Link ogive::mpi, and initialise MPI with at least MPI_THREAD_FUNNELED.
//
//     SolverOptions solver{.runtime = {.ranks = mpi_ranks(MPI_COMM_WORLD)}};
//     auto [model, summary] = fit_logistic(own_x, own_y, {}, solver);
#pragma once

#include <mpi.h>
#include <ogive/ranks.h>

#include <memory>

namespace ogive {

/// Every rank of `communicator` calls this. It is duplicated, so the host's messages and Ogive's
/// never meet. Throws `OptionError` if MPI is not running, or for a null or inter-communicator.
std::shared_ptr<Ranks> mpi_ranks(MPI_Comm communicator);

}  // namespace ogive
