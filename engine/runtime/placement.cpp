#include "engine/runtime/placement.h"

#include <hwy/targets.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace ogive {
namespace {

std::string machine_name() {
  std::array<char, 256> name = {};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string allowed_cpus() {
#ifdef __linux__
  cpu_set_t cpus;
  if (sched_getaffinity(0, sizeof cpus, &cpus) == 0) {
    return {reinterpret_cast<const char*>(&cpus), sizeof cpus};
  }
#endif
  return "";
}

}  // namespace

Placement take_place(const Peers& peers) {
  std::int64_t common = hwy::SupportedTargets();
  for (const std::string& targets : peers.gather(std::to_string(common))) {
    common &= std::stoll(targets);
  }
  hwy::DisableTargets(~common);
  const auto ranks_with = [&](const std::string& own) {
    return static_cast<int>(std::ranges::count(peers.gather(own), own));
  };
  const int rivals = ranks_with(machine_name() + allowed_cpus());
  return {std::max(1, default_threads() / rivals), ranks_with(machine_name())};
}

}  // namespace ogive
