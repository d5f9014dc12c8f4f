// See task_group.h.
#pragma once

namespace tbb::info {

/// Enough for a task to share its own work, on any machine.
inline int default_concurrency() { return 4; }

}  // namespace tbb::info
