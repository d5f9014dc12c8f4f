// Checkpoints, with their checksum made right. The job that one belongs to resumes from it.
#include <ogive/report.h>

#include <fstream>

#include "engine/runtime/checksum.h"
#include "engine/runtime/packing.h"
#include "tests/fuzz/harness.h"

namespace ogive::fuzzing {
namespace {

struct Job {
  TrainOptions options;
  TrainingData data;
};

Job job_of(const ModelOptions& model, const TuningOptions& tuning = {}) {
  const TrainOptions options = {.model = model,
                                .tuning = tuning,
                                .roles = {.labels = {"1"}},
                                .solver = {.max_iterations = 20, .runtime = serial()},
                                .checkpoint = "resumed"};
  return {options, prepare(read_table({"rows.csv"}, options.reading_roles()), options)};
}

// As in make-seeds.
const std::vector<Job>& jobs() {
  static const std::vector<Job> all = {
      job_of({}), job_of({}, {.folds = 2, .c_count = 2}),
      job_of({.prior = PriorKind::laplace}, {.path = true, .c_count = 2}),
      job_of({.model = "naive-bayes", .bayes = {.discriminative = true}})};
  return all;
}

}  // namespace
}  // namespace ogive::fuzzing

void fuzz(std::string_view input) {
  using namespace ogive::fuzzing;
  std::string file(input);
  if (file.size() >= sizeof(std::uint64_t)) {
    file.resize(file.size() - sizeof(std::uint64_t));
    file += ogive::packed(ogive::checksum(file));
  }
  std::ofstream("resumed", std::ios::binary) << file;
  for (const Job& job : jobs()) {
    if (attempt([&] { training_text(train(job.data, job.options)); })) return;
  }
}
