// The last defence against the kernel's killer, for memory that grows in many small steps.
#pragma once

namespace ogive::cli {

/// From now on, ends the program with a message and status 1 just before memory runs out.
void watch_memory();

}  // namespace ogive::cli
