#include <gmock/gmock.h>
#include <ogive/errors.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <thread>

#include "engine/runtime/cpu_quota.h"
#include "engine/runtime/ordered_merge.h"
#include "engine/runtime/random.h"

namespace ogive {
namespace {

constexpr double kLongJob = 1e9;

std::vector<RuntimeOptions> every_runtime() {
  return {{.executor = ExecutorKind::serial},
          {.threads = 2},
          {.threads = 7},
          {.threads = 2, .executor = ExecutorKind::openmp},
          {.threads = 7, .executor = ExecutorKind::openmp}};
}

TEST(OrderedMerge, KeepsThePartsInOrder) {
  // Joining digit strings is associative but not commutative.
  const Merge join = [](Span earlier, ConstSpan later) {
    earlier[0] = earlier[0] * later[1] + later[0];
    earlier[1] *= later[1];
  };
  const auto digit = [](Index part, Span partial) {
    partial[0] = static_cast<double>((part + 1) % 10);
    partial[1] = 10;
  };
  for (const RuntimeOptions& options : every_runtime()) {
    EXPECT_EQ(ordered_merge(Executor(options), 13, kLongJob, 2, digit, join)[0], 1234567890123);
  }
}

TEST(OrderedMerge, GivesTheSameBitsOnEveryRuntime) {
  const auto wild = [](Index part, Span partial) {
    Random random(1, part);
    for (double& value : partial) value += std::exp(60 * random.uniform()) * (part % 2 ? 1 : -1);
  };
  for (const Index parts : {1, 2, 3, 64, 1001}) {
    const Vector expected = ordered_merge(Executor({.threads = 1}), parts, kLongJob, 9, wild);
    for (const RuntimeOptions& options : every_runtime()) {
      EXPECT_EQ(ordered_merge(Executor(options), parts, kLongJob, 9, wild), expected);
    }
  }
}

TEST(Executor, RethrowsTheErrorOfTheLowestTask) {
  for (const RuntimeOptions& options : every_runtime()) {
    const auto run = [&] {
      Executor(options).for_each(500, kLongJob, [](Index task) {
        if (task >= 41) throw InputError(std::to_string(task));
      });
    };
    EXPECT_THAT(run, testing::ThrowsMessage<InputError>(testing::StrEq("41")));
  }
}

TEST(Executor, StopsWhenAsked) {
  int done = 0;
  const Executor executor({.threads = 1, .should_stop = [&] { return done == 3; }});
  EXPECT_THROW(executor.for_each(10, kLongJob, [&](Index) { ++done; }), Cancelled);
  EXPECT_EQ(done, 3);
}

TEST(Executor, StartsNoThreadForASmallJob) {
  const auto threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const auto before = threads();
  Executor({.threads = 8}).for_each(100, 1e3, [](Index) {});
  EXPECT_EQ(threads(), before);
}

TEST(Executor, WorksInAForkedChild) {
  for (const RuntimeOptions& options : every_runtime()) {
    const auto count_tasks = [&] {
      std::atomic<int> done = 0;
      Executor(options).for_each(50, kLongJob, [&](Index) { ++done; });
      return done.load();
    };
    ASSERT_EQ(count_tasks(), 50);
    const pid_t child = fork();
    if (child == 0) {
      alarm(20);
      _exit(count_tasks());
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_EQ(WEXITSTATUS(status), 50);
  }
}

TEST(CpuQuota, TakesTheTightestGroupOfEitherVersion) {
  const auto root =
      std::filesystem::path(testing::TempDir()) / ("quota" + std::to_string(getpid()));
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  };
  write("proc/self/cgroup", "0::/pod/job\n");
  write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_cpu_quota(root), std::nullopt);
  write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(cgroup_cpu_quota(root), 3);

  write("proc/self/cgroup", "5:cpuset:/a\n4:cpu,cpuacct:/docker/unseen\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(cgroup_cpu_quota(root), std::nullopt);
  write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(cgroup_cpu_quota(root), 1);
  std::filesystem::remove_all(root);
}

}  // namespace
}  // namespace ogive
