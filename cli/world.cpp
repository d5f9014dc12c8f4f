#include "cli/world.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/ranks.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "engine/runtime/memory_limit.h"
#include "engine/runtime/placement.h"

namespace ogive::cli {
namespace {

std::shared_ptr<Ranks> world;

struct Launch {
  long rank = 0;
  long size = 1;
};

std::optional<long> number_in(const char* variable) {
  const char* text = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? std::optional(std::strtol(text, nullptr, 10)) : std::nullopt;
}

// From the environment, since starting MPI to ask takes a good part of a second.
Launch find_launch() {
  if (number_in("OGIVE_MPI") == 0) return {};
  for (const auto& [rank, size] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"), std::pair("PMIX_RANK", "SLURM_STEP_NUM_TASKS")}) {
    if (number_in(rank) && number_in(size)) return {*number_in(rank), *number_in(size)};
  }
  return {};
}

void start_mpi(const Launch& launch) {
  const auto refuse = [&](std::string_view cause) {
    throw OptionError(
        fmt::format("started as {} ranks, but {}; to let each train alone, set OGIVE_MPI=0",
                    launch.size, cause));
  };
  void* module = nullptr;
  // Not $ORIGIN, which names another folder where a profiler or sanitizer wraps dlopen.
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* path : {"ogive-mpi.so", OGIVE_LIBRARIES "/ogive-mpi.so"}) {
    // Open MPI's own plug-ins look for its symbols.
    if (module == nullptr) module = dlopen((folder / path).c_str(), RTLD_NOW | RTLD_GLOBAL);
  }
  void* start = module != nullptr ? dlsym(module, "ogive_start_mpi") : nullptr;
  if (start == nullptr) {
    refuse(fmt::format("this build has no MPI; build Ogive where Open MPI is installed ({})",
                       dlerror()));  // NOLINT(concurrency-mt-unsafe)
  }
  reinterpret_cast<void (*)(std::shared_ptr<Ranks>*)>(start)(&world);
  if (world->size() != launch.size) refuse("by a launcher that belongs to another MPI");
}

}  // namespace

Status run_in_world(bool shared, const std::function<Status()>& work,
                    const std::function<Status(bool)>& fail) {
  const Launch launch = find_launch();
  if (!shared && launch.rank > 0) return Status::done;
  Status status = Status::done;
  try {
    if (shared && launch.size > 1) start_mpi(launch);
    if (launch.rank > 0) std::ignore = std::freopen("/dev/null", "w", stdout);
    status = Peers(world.get()).together(work);
  } catch (...) {
    // Without MPI every rank speaks, since the launcher may end the first before it has.
    status = fail(launch.rank > 0 && world && world->size() > 1);
  }
  std::fflush(stdout);
  if (const auto ranks = std::move(world); ranks && number_in("OGIVE_TRAFFIC") == 1) {
    std::fprintf(stderr, "%s",
                 fmt::format("rank {} sent {} bytes in {} messages\n", ranks->rank(),
                             ranks->sent().bytes, ranks->sent().messages)
                     .c_str());
  }
  return status;
}

bool is_first_rank() { return !world || world->rank() == 0; }

void join_world(RuntimeOptions& runtime, ReadOptions& reading) {
  if (!world) return;
  // The options may outlive the command, and MPI must end with it.
  runtime.ranks = std::shared_ptr<Ranks>(std::shared_ptr<void>(), world.get());
  const Placement place = take_place(Peers(runtime));
  if (runtime.threads == 0) runtime.threads = place.threads;
  if (reading.memory.empty())
    reading.memory = std::to_string(default_memory() / place.ranks_on_machine);
}

void keep_on_first_rank(std::optional<std::string>& output) {
  if (output && !is_first_rank()) output = "/dev/null";
}

}  // namespace ogive::cli
