// How a process that is one of several ranks should use its machine.
#pragma once

#include "engine/runtime/peers.h"

namespace ogive {

struct Placement {
  /// The CPUs that this process may use, divided among the ranks that may use the same ones.
  int threads = 1;
  int ranks_on_machine = 1;
};

/// Every rank calls this. It also limits the whole process to the vector instructions that all the
/// ranks have, since each repeats the solver's arithmetic and must get the same bits.
Placement take_place(const Peers& peers);

}  // namespace ogive
