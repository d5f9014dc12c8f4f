#include <cstdint>

#include "engine/table/encoder_state.h"
#include "engine/table/feature_matrix.h"
#include "engine/table/hashing.h"
#include "engine/table/numeric_cells.h"
#include "engine/table/sparse_features.h"

namespace ogive {
namespace {

void encode_libsvm(EncodingJob& job, const FeatureIndices& trained) {
  if (job.storage.may_borrow && job.rows.count == job.table.rows &&
      job.table.features.type == Type::float64 &&
      is_prefix(job.table.feature_indices.value(), trained)) {
    job.result.x = job.table.features;
    job.result.x.columns = trained.count;
    return;
  }
  job.tally.unknown += append_features(job.table, job.rows, trained, job.executor, job.storage.x);
  job.result.x = job.storage.x.view();
}

// The features as they lie, where they are evenly spaced columns of floating-point numbers.
std::optional<MatrixView> in_place(const EncodingJob& job) {
  const std::vector<TermBlock>& blocks = job.state.blocks;
  if (!job.storage.may_borrow || blocks.empty() ||
      job.rows.count < std::max<Index>(job.table.rows, 1))
    return std::nullopt;
  const auto column = [&](Index i) -> const Column& {
    return job.table.columns[job.matches[blocks[i].source]];
  };
  const auto address = [&](Index i) {
    return reinterpret_cast<std::intptr_t>(column(i).values.values);
  };
  MatrixView view = column(0).values;
  if (view.type != Type::float64 && view.type != Type::float32) return std::nullopt;
  const Index size = view.type == Type::float64 ? 8 : 4;
  view.columns = std::ssize(blocks);
  view.column_stride = view.columns > 1 ? (address(1) - address(0)) / size : 1;
  for (Index i = 0; i < view.columns; ++i) {
    if (blocks[i].kind != ColumnKind::number || blocks[i].count != 1 || column(i).is_text ||
        column(i).values.type != view.type || column(i).values.row_stride != view.row_stride ||
        address(i) != address(0) + i * view.column_stride * size) {
      return std::nullopt;
    }
  }
  // A fit reads the matrix many times, so one that is mostly other columns is better copied.
  const bool compact = view.row_stride == 1 ||
                       (view.column_stride == 1 && view.row_stride <= view.columns * 5 / 4 + 1);
  return compact ? std::optional(view) : std::nullopt;
}

// Uses the table's own memory if no cell needs replacing.
bool borrow(EncodingJob& job, const std::vector<Feature>& features, std::vector<Gaps>& gaps) {
  const std::optional<MatrixView> view = in_place(job);
  if (!view) return false;
  std::vector<const Cells*> cells;
  cells.reserve(features.size());
  for (const Feature& feature : features) cells.push_back(&feature.cells);
  for (const NumberSummary& summary : summarize(cells, job.rows, {}, job.executor)) {
    if (summary.missing > 0 && job.state.encoding.form != Form::codes) return false;
    gaps.push_back({.missing = summary.missing, .out_of_range = summary.out_of_range ? 1 : 0});
  }
  job.result.x = *view;
  return true;
}

std::vector<double> level_positions(const LevelIndex& levels, const Column& text, char decimal,
                                    Index hash_bits) {
  if (hash_bits == 0) return levels.positions(text, decimal);
  return levels.positions({.levels = buckets_of(text.levels, decimal, hash_bits)}, decimal);
}

}  // namespace

void encode_features(EncodingJob& job) {
  const Encoding& trained = job.state.encoding;
  if (trained.feature_indices) return encode_libsvm(job, *trained.feature_indices);

  const char decimal = job.table.decimal_mark;
  std::vector<Feature> features;
  std::vector<TextColumn> texts;
  features.reserve(job.state.blocks.size());
  for (const TermBlock& block : job.state.blocks) {
    const Index column = job.require(block.source);
    const ColumnEncoding* encoding = &trained.columns[block.source];
    if (block.kind == ColumnKind::number) {
      features.push_back(
          {block, encoding, numeric_cells(job.table, column, job.rows, encoding->date_format)});
      continue;
    }
    const Column& text = *texts.emplace_back(job.table.columns[column], decimal);
    const LevelIndex& levels = job.state.levels[features.size()];
    if (block.kind == ColumnKind::category) {
      features.push_back(
          {block, encoding, {text, level_positions(levels, text, decimal, encoding->hash_bits)}});
    } else {
      features.push_back(
          {block, encoding, Cells(text),
           WordCounts(text.levels, levels.exact(), encoding->hash_bits, job.executor)});
    }
  }
  std::vector<Gaps> gaps;
  if (!borrow(job, features, gaps)) {
    gaps = append_features(features, trained.form, job.rows, job.executor, job.storage.x);
    job.storage.table.reset();
    job.result.x = job.storage.x.view();
  }
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (gaps[i].out_of_range > 0)
      fail_out_of_range(job.table, job.matches[features[i].block.source], features[i].cells,
                        job.rows);
  }
  job.tally.merge({.gaps = std::move(gaps)});
}

}  // namespace ogive
