// Parquet and Arrow files are read by PyArrow, in a program that the Python package installs.
#pragma once

#include <string>

#include "engine/io/input.h"

namespace ogive {

/// Gives such data as the bytes of a shard file, made as they are read.
using ArrowReader = Input (*)(const std::string& path);

/// For a host that has PyArrow in its own process, to call before any reading. Its reader also gets
/// each path that begins "<Arrow data ", which stands for an object of the host's.
void set_arrow_reader(ArrowReader reader);

/// As `open_bytes`, but Parquet and Arrow data comes as a shard file.
Input open_data(const std::string& path);

}  // namespace ogive
