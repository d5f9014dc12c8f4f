#include "engine/workflow/checkpoint.h"

#include <array>

#include "engine/io/checkpoint_file.h"
#include "engine/runtime/peers.h"
#include "engine/workflow/fingerprint.h"
#include "engine/workflow/option_fields.h"
#include "engine/workflow/stored_fields.h"

namespace ogive {
namespace {

// These change how long a job may run, where it runs or what is said of it, but not its route.
constexpr auto kFreeOptions = std::to_array<std::string_view>(
    {"max-iter", "time-limit", "threads", "executor", "errors", "level"});

JobIdentity identify(const TrainingData& data, const TrainOptions& options) {
  JobIdentity job{fingerprint(data, options.solver.runtime)};
  const auto add = [&](std::string_view name, const auto& field) {
    if (std::ranges::count(kFreeOptions, name) > 0) return;
    job.options[std::string(name)] = as_json(field).dump();
  };
  for_each_changed_option(options.model, add);
  for_each_changed_option(options.tuning, add);
  for_each_changed_option(options.solver, add);
  return job;
}

void require_same_job(JobIdentity saved, JobIdentity own, const std::string& path) {
  const auto refuse = [&](std::string_view what) {
    throw InputError(
        fmt::format("{}: the checkpoint is from {}; delete it or name another file to start again",
                    path, what));
  };
  std::map<std::string, std::string> either = saved.options;
  either.insert(own.options.begin(), own.options.end());
  for (const auto& entry : either) {
    const std::string& before = saved.options.try_emplace(entry.first, "not set").first->second;
    const std::string& now = own.options.try_emplace(entry.first, "not set").first->second;
    if (before == now) continue;
    refuse(
        fmt::format("other options ({} was {}, and is now {})", flag_of(entry.first), before, now));
  }
  if (saved.data != own.data) refuse("other data, or another choice of columns");
}

}  // namespace

Training fit_with_checkpoint(const Family& family, const TrainingData& data, TrainOptions options) {
  const std::string path = options.checkpoint;
  const Peers peers(options.solver.runtime);
  const JobIdentity job = identify(data, options);
  Journal::Records earlier;
  if (const std::string bytes = peers.gather(peers.rank() == 0 ? checkpoint_bytes(path) : "")[0];
      !bytes.empty()) {
    Checkpoint saved = parse_checkpoint(bytes, path);
    require_same_job(std::move(saved.job), job, path);
    earlier = std::move(saved.records);
  }
  const bool resumes = !earlier.empty();
  Journal::Save save;
  if (peers.rank() == 0) {
    save = [&](const Journal::Records& records) { write_checkpoint(path, job, records); };
    // A file that cannot be written is found before the time is spent.
    save(earlier);
  }
  Journal journal(std::move(earlier), save, options.checkpoint_seconds);
  options.solver.journal = &journal;
  try {
    Training training = family.fit(data, options);
    journal.flush();
    if (resumes) training.notes.push_back(fmt::format("resumed from the checkpoint {}", path));
    return training;
  } catch (const Cancelled&) {
    journal.flush();
    throw;
  }
}

}  // namespace ogive
