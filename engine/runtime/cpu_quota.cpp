#include "engine/runtime/cpu_quota.h"

#include <ogive/runtime_options.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <fstream>
#include <string>

namespace ogive {
namespace {

// "No limit" is "max" in v2, which fails to read as a number, and -1 in v1.
std::optional<int> quota_of(const std::filesystem::path& group, bool version2) {
  double quota = 0;
  double period = 0;
  if (version2) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<double>(std::ceil(quota / period), INT_MAX));
}

// "No limit" is "max" in v2, and a huge number in v1. Past memory.high, a process is slowed down.
std::optional<std::int64_t> memory_of(const std::filesystem::path& group, bool version2) {
  std::optional<std::int64_t> least;
  for (const char* name : {version2 ? "memory.max" : "memory.limit_in_bytes", "memory.high"}) {
    std::int64_t bytes = 0;
    std::ifstream(group / name) >> bytes;
    if (bytes > 0) least = std::min(bytes, least.value_or(bytes));
  }
  return least;
}

template <class Quota>
std::optional<Quota> tightest_quota(const std::filesystem::path& root,
                                    const std::string& controller,
                                    std::optional<Quota> (*read)(const std::filesystem::path&,
                                                                 bool)) {
  std::optional<Quota> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controller,controller:path", and v2 has no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool version2 = controllers.empty();
    if (!version2 && ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    const auto mount = root / "sys/fs/cgroup" / (version2 ? "" : controller);
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      if (const auto quota = read(mount / group, version2)) {
        tightest = std::min(*quota, tightest.value_or(*quota));
      }
      if (group.empty()) break;
    }
  }
  return tightest;
}

}  // namespace

std::optional<int> cgroup_cpu_quota(const std::filesystem::path& root) {
  return tightest_quota(root, "cpu", quota_of);
}

std::optional<std::int64_t> cgroup_memory_limit(const std::filesystem::path& root) {
  return tightest_quota(root, "memory", memory_of);
}

int default_threads() {
  // oneTBB counts the affinity mask, but not the quota.
  static const int threads =
      std::min(tbb::info::default_concurrency(), cgroup_cpu_quota().value_or(INT_MAX));
  return threads;
}

}  // namespace ogive
