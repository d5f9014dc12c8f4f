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

}  // namespace

std::optional<int> cgroup_cpu_quota(const std::filesystem::path& root) {
  std::optional<int> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "number:controller,controller:path", and v2 has no controllers.
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    const bool version2 = controllers.empty();
    if (!version2 && ("," + controllers + ",").find(",cpu,") == std::string::npos) continue;
    const auto mount = root / (version2 ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    for (auto group = std::filesystem::path(path).relative_path();; group = group.parent_path()) {
      if (const auto quota = quota_of(mount / group, version2)) {
        tightest = std::min(*quota, tightest.value_or(INT_MAX));
      }
      if (group.empty()) break;
    }
  }
  return tightest;
}

int default_threads() {
  // oneTBB counts the affinity mask, but not the quota.
  static const int threads =
      std::min(tbb::info::default_concurrency(), cgroup_cpu_quota().value_or(INT_MAX));
  return threads;
}

}  // namespace ogive
