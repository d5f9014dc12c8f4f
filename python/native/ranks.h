// Ranks whose messages a Python function carries, so that the module links no MPI.
#pragma once

#include <nanobind/nanobind.h>
#include <ogive/ranks.h>

#include <memory>

namespace ogive::python {

/// From a `_core.Ranks`, which must outlive the result; null for None.
std::shared_ptr<Ranks> ranks_in(nanobind::handle ranks);

}  // namespace ogive::python
