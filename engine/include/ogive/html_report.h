// Results as one HTML page, which needs no other file and runs no script.
//
//     TrainingData data = prepare(table, options);
//     save_report(training_html(train(data, options), data.rows), "report.html");
//
// A page takes two passes over the rows, and little memory however many they are. With ranks in
// the runtime options, every rank must make the same call.
#pragma once

#include <ogive/report.h>

#include <string>
#include <vector>

namespace ogive {

struct ReportOptions {
  /// One or two columns or terms to draw the model over. The default is the two strongest.
  std::vector<std::string> plot = {};
  /// What the rows were read from, for the title.
  std::string data_name = {};
  std::string test_name = {};
  RuntimeOptions runtime = {};

  /// Throws `OptionError` for all that can be told without the data.
  void validate() const;
  /// Also throws if `plot` names what is not a feature.
  void validate(const Encoder& encoder) const;
};

/// `rows` are those of `test` if that is given, and otherwise the training rows. With none, the
/// page has no curves and no surface.
std::string training_html(const Training& training, const EncodedTable& rows,
                          const ReportOptions& options = {},
                          const std::optional<Evaluation>& test = {});
std::string evaluation_html(const TrainedModel& model, const Evaluation& evaluation,
                            const EncodedTable& rows, const ReportOptions& options = {});
std::string comparison_html(const SolverComparison& comparison, const EncodedTable& rows,
                            const ReportOptions& options = {});

/// Gives a training that has a prior and no path a short one, if the problem is so small that this
/// takes a moment. Returns whether it did.
bool add_cheap_path(Training& training, const TrainingData& data, TrainOptions options);

struct ReportedComparison {
  ModelComparison comparison = {};
  std::string html = {};
};

/// `compare_models`, with a page whose curves come from the held-out rows.
ReportedComparison compare_models_html(const StoredTable& table, const TrainOptions& training,
                                       const ReportOptions& options = {});

/// Throws `OptionError` if the path names a file that holds something, and is not named as a page.
void check_report_path(const std::string& path);
/// Checks the path. The file appears whole or not at all. Throws `FileError`.
void save_report(std::string_view html, const std::string& path);

}  // namespace ogive
