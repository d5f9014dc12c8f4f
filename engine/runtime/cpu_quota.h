// The quotas that Linux control groups put on a process.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace ogive {

/// The tightest quota, in whole CPUs rounded up, on the process's group or any above it, under
/// cgroup v1 or v2. `root` is where /proc and /sys are found.
std::optional<int> cgroup_cpu_quota(const std::filesystem::path& root = "/");

/// The same for memory, in bytes.
std::optional<std::int64_t> cgroup_memory_limit(const std::filesystem::path& root = "/");

}  // namespace ogive
