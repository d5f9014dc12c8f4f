#include "tests/fuzz/harness.h"

#include <ogive/errors.h>
#include <ogive/html_report.h>
#include <ogive/model_file.h>
#include <ogive/stream.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <stdexcept>

#include "engine/io/batches.h"
#include "engine/io/shard_file.h"

namespace ogive::fuzzing {
namespace {

// Larger fits would take most of the time, and reach no more of a parser.
constexpr Index kMostFittedWeights = 60;

TrainOptions options_for(std::size_t variant) {
  constexpr auto kModels = std::to_array({"logistic", "linear", "naive-bayes"});
  TrainOptions options;
  options.model.model = kModels[variant % kModels.size()];
  options.roles.labels = {"1"};
  if (variant % 5 == 1) options.roles.text = {"2"};
  if (variant % 5 == 2) options.roles.categorical = {"2"};
  if (variant % 7 == 1) options.roles.weight = "3";
  if (variant % 7 == 2) options.roles.hash_bits = 2;
  if (options.model.model != "naive-bayes") options.solver.max_iterations = 3;
  options.solver.runtime = serial();
  return options;
}

void fit_and_report(const TrainingData& data, const TrainOptions& options, const std::string& path,
                    bool page) {
  const Training training = train(data, options);
  training_text(training);
  if (page) training_html(training, data.rows, {.runtime = serial()});
  std::string saved;
  write_model(training.model, [&](std::string_view text) { return saved += text, true; });
  TrainedModel loaded;
  try {
    loaded = parse_model(saved);
  } catch (const Error& error) {
    throw std::logic_error(std::string("a saved model does not load: ") + error.what());
  }
  use_on(loaded, path);
}

// No option makes batches this small. A shard file keeps them apart for the encoder.
std::string shards_of(const std::string& path, const ReadOptions& reading, Index batch_bytes) {
  const Roles roles = {.task = Task::unlabelled};
  const Executor executor(serial());
  std::string shards;
  ShardWriter writer([&](std::string_view bytes) { return shards += bytes, true; }, executor);
  read_batches({path}, reading, expectations_of(roles), {batch_bytes, batch_bytes},
               [&](const Batch& batch) { return writer.add(batch.table); });
  writer.finish();
  return shards;
}

}  // namespace

bool attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string as_file(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  if (pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes) ||
      ftruncate(file, std::ssize(bytes)) != 0) {
    throw std::runtime_error("cannot keep the input in a file");
  }
  return "/proc/self/fd/" + std::to_string(file);
}

bool discard(std::string_view /*text*/) { return true; }

RuntimeOptions serial() { return {.executor = ExecutorKind::serial}; }

void use_on(const TrainedModel& model, const std::string& path) {
  const ReadOptions reading = {.runtime = serial()};
  const auto write = [&](const EncodedTable& rows) {
    write_csv(model, predict(model, rows, serial()), discard, serial());
    return true;
  };
  for_each_batch(model, {path}, Labels::unused, write, reading);
  Evaluation evaluation;
  evaluation.metrics = evaluate_files(model, {path}, evaluation.notes, reading);
  evaluation_text(model, evaluation);
}

void learn_from(const std::string& path, const ReadOptions& reading, std::size_t variant) {
  const TrainOptions options = options_for(variant);
  const TrainingData data = prepare(store_table({path}, options.reading_roles(), reading), options);
  const Index weights = (data.encoder.width() + 1) * std::max<Index>(std::ssize(data.classes), 1);
  // A fit takes far longer than reading, and a page longer still.
  if (variant % 4 != 0 || weights > kMostFittedWeights) return;
  fit_and_report(data, options, path, variant % 64 == 0);
}

void read_text(std::string_view text, FileFormat format) {
  const std::size_t variant = text.size();
  ReadOptions reading = {.format = format, .runtime = serial()};
  if (variant % 11 < 4) reading.chunk_bytes = 16;
  attempt([&] {
    std::string path = as_file(text);
    if (variant % 13 < 4) path = as_file(shards_of(path, reading, 64));
    learn_from(path, reading, variant);
  });
}

}  // namespace ogive::fuzzing

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  fuzz({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
