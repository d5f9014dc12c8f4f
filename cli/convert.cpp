#include <ogive/errors.h>
#include <ogive/report.h>
#include <ogive/stored_table.h>
#include <unistd.h>

#include <cstdio>

#include "cli/arguments.h"
#include "cli/progress.h"
#include "engine/io/output_file.h"
#include "engine/io/safe_text.h"
#include "engine/io/shard_file.h"
#include "engine/table/wording.h"

namespace ogive::cli {
namespace {

struct ConvertArguments {
  std::vector<std::string> data;
  std::optional<std::string> output;
  std::vector<std::string> spelt;
  ReadOptions reading;
};

// In "ogive convert *.csv", the last file is data too.
void refuse_other_file(const std::string& path) {
  const Input input = open_bytes(path);
  if (input.text.empty() || is_shard_file(input.text)) return;
  throw OptionError(fmt::format(
      "{} exists and is not a shard file; name the file to write last, or replace it with -o",
      path));
}

Status run(ConvertArguments& arguments) {
  const bool named_last = !arguments.output;
  if (named_last && arguments.data.size() < 2) {
    throw OptionError("DATA or SHARDS is missing: name the data, then the file to write");
  }
  const std::string output = arguments.output.value_or(named_last ? arguments.data.back() : "");
  if (named_last) arguments.data.pop_back();
  check_data_paths(arguments.data, {});
  refuse_to_overwrite("the output", output, arguments.data);
  OutputFile file(output);
  if (named_last && file.replaces_file()) refuse_other_file(output);
  if (file.is_standard_output() && isatty(STDOUT_FILENO) != 0) {
    throw OptionError("a shard file is not text; name a file, or send it to a pipe");
  }

  Progress progress;
  progress.begin("Converting");
  const Conversion done = convert(arguments.data, file.sink(), arguments.spelt, arguments.reading);
  file.commit();
  progress.finish();
  const std::string report = fmt::format(
      "{}Saved {}: {}{}, {:.1f} MB\n", notes_text(done.notes), printable(output),
      count_of(done.rows, "row"), done.columns > 0 ? " of " + count_of(done.columns, "column") : "",
      static_cast<double>(done.bytes) / 1e6);
  std::fputs(report.c_str(), file.is_standard_output() ? stderr : stdout);
  return Status::done;
}

}  // namespace

Command convert_command() {
  const auto arguments = std::make_shared<ConvertArguments>();
  Command command{
      .name = "convert",
      .summary = "Parse data once into a shard file, which every command then takes as DATA",
      .examples =
          "  ogive convert clicks-*.csv.gz clicks.shards\n"
          "  ogive convert sales.parquet -o sales.shards",
      .arguments = {data_argument(arguments->data),
                    path_argument("-o,--output", "The shard file; by default, the last name given",
                                  arguments->output),
                    argument_for("categorical", "Columns of numbers whose spellings matter",
                                 arguments->spelt)},
      .run = [arguments] { return run(*arguments); }};
  add_options(command, "Options", arguments->reading.runtime);
  add_reading_options(command, arguments->reading);
  return command;
}

}  // namespace ogive::cli
