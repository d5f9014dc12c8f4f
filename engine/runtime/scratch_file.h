// Temporary files that nothing can leave behind.
#pragma once

#include <cstddef>

namespace ogive {

/// Opens a file of `size` bytes that has no name, and returns its descriptor. The room is taken at
/// once, since a full disk under a mapping would kill the process. Throws `FileError`.
///
/// The file is in TMPDIR if that is set. Otherwise it is in the first of /tmp, /var/tmp and the
/// working directory that is on a disk and has room.
int open_scratch_file(std::size_t size);

}  // namespace ogive
