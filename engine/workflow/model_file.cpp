#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/model_file.h>

#include "engine/io/input.h"
#include "engine/io/output_file.h"
#include "engine/io/safe_text.h"
#include "engine/runtime/limits.h"
#include "engine/runtime/memory_room.h"
#include "engine/workflow/explanation.h"
#include "engine/workflow/export/formats.h"
#include "engine/workflow/family.h"
#include "engine/workflow/stored_fields.h"

namespace ogive {
namespace {

constexpr std::string_view kFormat = "ogive-model";
constexpr Index kVersion = 1;

// The members that need no family to read them.
struct CommonMembers {
  ModelOptions options;
  std::vector<std::string> classes;
  std::optional<Encoding> encoding;
  std::optional<Summary> fit;
};

void for_each_field(CommonMembers& common, const auto& visit) {
  visit("options", common.options);
  visit("classes", common.classes);
  visit("fit", common.fit);
  visit("encoding", common.encoding);
}

const Json& member(const Json& document, const char* name) {
  if (!document.contains(name)) throw InputError(fmt::format("it has no \"{}\"", name));
  return document.at(name);
}

TrainedModel read_model(const Json& document) {
  CommonMembers common;
  read_json(document, common);
  member(member(document, "options"), "model");
  TrainedModel model{.options = std::move(common.options),
                     .classes = std::move(common.classes),
                     .summary = std::move(common.fit)};
  const Family& family = find_family(model.options.model);
  model.predictor = family.load(member(document, "parameters"));
  if (common.encoding) {
    Encoding& encoding = *common.encoding;
    if (encoding.feature_indices && encoding.feature_indices->count != model.predictor->columns()) {
      throw InputError("the number of feature indices is not the number of columns");
    }
    if (encoding.task == Task::classification) encoding.classes = model.classes;
    model.encoder.emplace(std::move(encoding));
  }
  if (document.contains("train")) {
    Metrics& metrics = model.training_metrics.emplace();
    if (!family.classifies) metrics = RegressionMetrics{};
    std::visit([&](auto& which) { read_json(document.at("train"), which); }, metrics);
  }
  model.validate();
  load_explanation(document, model);
  return model;
}

[[noreturn]] void refuse_as_damaged(std::string_view cause) {
  throw InputError(fmt::format("the model file is damaged: {}", printable(cause)));
}

// White space alone may yet be followed by a model.
bool may_begin_model(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  return first == std::string_view::npos || text[first] == '{' || is_liblinear_model(text);
}

// What is no model is read only far enough to show that, since it may be huge or endless.
Input read_model_text(const std::string& path) {
  Input input = open_bytes(path);
  unpack(input);
  decode(input, /*encoding=*/"");
  for (Index wanted = 1 << 20;; wanted = 2 * std::ssize(input.text)) {
    // The text, and the numbers that are read from it.
    require_memory(2 * static_cast<double>(wanted), "reading " + input.name,
                   "if it is a model, use a machine with more");
    input.fill(wanted);
    if (!may_begin_model(input.text)) return input;
    if (std::ssize(input.text) > kMostModelFileBytes) {
      throw InputError(fmt::format("{} is larger than the limit of {} GiB for a model file",
                                   input.name, kMostModelFileBytes >> 30));
    }
    if (!input.more) return input;
  }
}

}  // namespace

void write_model(const TrainedModel& model, const TextSink& sink, const RuntimeOptions& runtime) {
  model.validate();
  Json document = {{"format", kFormat}, {"version", kVersion}};
  document["options"] = options_json(model.options);
  if (!model.classes.empty()) document["classes"] = model.classes;
  if (model.summary) document["fit"] = as_json(*model.summary);
  if (model.training_metrics) document["train"] = metrics_json(*model.training_metrics);
  if (model.encoder) document["encoding"] = as_json(model.encoder->encoding());
  document["parameters"] = find_family(model.options.model).save(*model.predictor);
  save_explanation(model, document);
  write_json(sink, document, Executor(runtime));
}

void save_model(const TrainedModel& model, const std::string& path, const RuntimeOptions& runtime) {
  OutputFile file(path);
  write_model(model, file.sink(), runtime);
  file.commit();
}

TrainedModel parse_model(std::string_view text, const RuntimeOptions& runtime) {
  if (is_liblinear_model(text)) return parse_liblinear(text);
  if (!may_begin_model(text) || text.find(kFormat) == std::string_view::npos) {
    const bool blank = text.find_first_not_of(" \t\r\n") == std::string_view::npos;
    throw InputError(blank ? "the model file is empty" : "this is not an Ogive model file");
  }
  const Executor executor(runtime);
  Index version = 0;
  try {
    const Json document = parse_json(text, executor);
    if (member(document, "format") != kFormat) throw InputError("it has another format");
    version = read_count(member(document, "version"));
    if (version == kVersion) return read_model(document);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    refuse_as_damaged(error.what());
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    refuse_as_damaged(message.substr(message.find(' ') + 1));  // Past nlohmann's error code.
  }
  if (version < kVersion) refuse_as_damaged("there is no version 0");
  throw InputError(fmt::format(
      "the model file has version {}, but this Ogive reads up to version {}; use a newer Ogive",
      version, kVersion));
}

TrainedModel load_model(const std::string& path, const RuntimeOptions& runtime) {
  const Input input = read_model_text(path);
  try {
    return parse_model(input.text, runtime);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", input.name, error.what()));
  }
}

}  // namespace ogive
