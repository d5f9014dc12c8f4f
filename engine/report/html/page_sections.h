// What the pages have in common.
#pragma once

#include <ogive/html_report.h>

#include "engine/report/html/figures.h"

namespace ogive::html {

/// All that a page takes from the rows. Empty if there are none.
struct Survey {
  Census census = {};
  Sample sample = {};
  Plane plane = {};
};

Dataset dataset_of(const EncodedTable& rows, const Executor& executor);
/// `effort` is as in `take_sample`.
Survey survey(const TrainedModel& model, const EncodedTable& rows, const ReportOptions& options,
              const Executor& executor, double effort = 1);

std::string title_of(const std::string& title, const ReportOptions& options);
/// With a warning if there is a model, and its fit did not converge.
Section summary_section(const TrainedModel* model, Facts facts, const ReportOptions& options);

struct Assessment {
  std::string metrics_table = {};
  Section predictions = {};
};

/// The sample is of the test rows if there are any, and otherwise of the training rows.
Assessment assess(const TrainedModel& model, const Sample& sample,
                  const std::optional<Evaluation>& test, const ReportOptions& options,
                  const Executor& executor);

const char* surface_title(const TrainedModel& model);
Section surface_section(const TrainedModel& model, const Survey& found,
                        const ReportOptions& options);

}  // namespace ogive::html
