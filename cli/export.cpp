#include <ogive/errors.h>
#include <ogive/export.h>
#include <ogive/model_file.h>
#include <ogive/report.h>

#include <cstdio>

#include "cli/arguments.h"

namespace ogive::cli {
namespace {

struct ExportArguments {
  std::optional<std::string> model;
  std::optional<ExportFormat> format;
  std::optional<std::string> output;
};

Status run(const ExportArguments& arguments) {
  if (!arguments.model) throw OptionError("MODEL is missing: name a model file");
  if (!arguments.format) throw OptionError("--to is missing: pass --to onnx or --to liblinear");
  if (!arguments.output) throw OptionError("-o is missing: name a file, or - for standard output");
  refuse_to_overwrite("-o", arguments.output, {*arguments.model});
  const Notes notes =
      export_model(load_model(*arguments.model), *arguments.format, *arguments.output);
  std::fputs(notes_text(notes).c_str(), stderr);
  return Status::done;
}

}  // namespace

Command export_command() {
  const auto arguments = std::make_shared<ExportArguments>();
  return {.name = "export",
          .summary = "Write a model for ONNX Runtime or LIBLINEAR",
          .examples =
              "  ogive export bank.json --to onnx -o bank.onnx\n"
              "  ogive export a9a.json --to liblinear -o a9a.model",
          .arguments = {model_argument(arguments->model),
                        argument_for("to", "The format to write", arguments->format),
                        path_argument("-o,--output", "Write to this file", arguments->output)},
          .run = [arguments] { return run(*arguments); }};
}

}  // namespace ogive::cli
