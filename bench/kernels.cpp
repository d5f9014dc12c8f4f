// Each kernel in GB/s and GFLOP/s, on all cores, beside a plain read of the same bytes and beside
// OpenBLAS. A benchmark is named shape/work.
#include <benchmark/benchmark.h>
#include <cblas.h>
#include <ogive/linear_models.h>

#include <cmath>
#include <memory>
#include <string>

#include "bench/plain_read.h"
#include "engine/objectives/regression/objective.h"
#include "engine/runtime/random.h"
#include "kernels/gram.h"

namespace ogive::bench {
namespace {

struct Shape {
  std::string name;
  Index rows;
  Index columns;
  Index classes = 2;
  bool floats = false;
  bool column_major = false;
  /// Stored values in a sparse row; 0 for dense.
  Index entries = 0;
};

struct Data {
  explicit Data(const Shape& given) : shape(given), labels(given.rows) {
    Random random(0);
    const Index width = shape.entries > 0 ? shape.entries : shape.columns;
    if (shape.floats) {
      fill(floats, width, random);
    } else {
      fill(doubles, width, random);
    }
    for (double& label : labels) label = static_cast<double>(random.below(shape.classes));
  }

  template <class T>
  void fill(Buffer<T>& values, Index width, Random& random) {
    values.resize(shape.rows * width);
    for (T& value : values) value = static_cast<T>(random.uniform() - 0.5);
    arrays.push_back(std::as_bytes(std::span(values)));
    view = shape.column_major ? MatrixView::column_major(values.data(), shape.rows, width)
                              : MatrixView::row_major(values.data(), shape.rows, width);
    if (shape.entries == 0) return;
    // Rising indices, with the low ones far more frequent, as words are.
    for (Index row = 0; row < shape.rows; ++row) {
      starts.push_back(row * width);
      for (Index entry = 0; entry < width; ++entry) {
        const double place =
            (static_cast<double>(entry) + random.uniform()) / static_cast<double>(width);
        indices.push_back(static_cast<std::int32_t>(static_cast<double>(entry) +
                                                    std::pow(shape.columns - width, place)));
      }
    }
    starts.push_back(shape.rows * width);
    arrays.push_back(std::as_bytes(std::span(indices)));
    view =
        MatrixView::sparse(values.data(), indices.data(), starts.data(), shape.rows, shape.columns);
  }

  [[nodiscard]] Index outputs() const { return shape.classes == 2 ? 1 : shape.classes; }
  [[nodiscard]] double products() const {
    return static_cast<double>((floats.size() + doubles.size()) * outputs());
  }

  Shape shape;
  Buffer<double> labels;
  Buffer<double> doubles;
  Buffer<float> floats;
  Buffer<std::int32_t> indices;
  Buffer<Index> starts;
  std::vector<std::span<const std::byte>> arrays;
  MatrixView view;
  Executor executor;
};

// Runs `work` and reports its speed over the features' bytes and these operations.
template <class Work>
void measure(benchmark::State& state, const Data& data, double operations, const Work& work) {
  while (state.KeepRunning()) work();
  double bytes = 0;
  for (const auto array : data.arrays) bytes += static_cast<double>(array.size());
  state.counters["GB"] = {bytes / 1e9, benchmark::Counter::kIsIterationInvariantRate};
  state.counters["GFLOP"] = {operations / 1e9, benchmark::Counter::kIsIterationInvariantRate};
}

void read(benchmark::State& state, const Data& data, std::size_t ahead) {
  constexpr Index kParts = 64;
  measure(state, data, 0, [&] {
    data.executor.for_each(kParts, 1e9, [&](Index part) {
      for (const auto array : data.arrays) {
        const std::size_t size = array.size() / kParts / sizeof(double) * sizeof(double);
        benchmark::DoNotOptimize(plain_read(&array[part * size], size, ahead));
      }
    });
  });
}

regression::RegressionObjective objective_on(const Data& data) {
  const bool two = data.shape.classes == 2;
  regression::Problem problem{
      .data = Dataset({data.view, data.labels}, data.executor),
      .likelihood = {two ? regression::Loss::logistic : regression::Loss::softmax},
      .terms = {data.outputs(), data.shape.columns, data.view.is_sparse()},
      .centre = Vector(data.view.is_sparse() ? 0 : data.shape.columns, 0.1),
      .l2 = Vector(data.shape.columns + 1, 1)};
  for (Index k = 0; k < data.shape.classes; ++k)
    problem.likelihood.classes.push_back(static_cast<double>(k));
  if (two) problem.likelihood.reference = 0;
  return regression::RegressionObjective(std::move(problem));
}

void gradient(benchmark::State& state, const Data& data) {
  const auto objective = objective_on(data);
  const Vector x(objective.traits().size, 0.01);
  measure(state, data, 4 * data.products(),
          [&] { benchmark::DoNotOptimize(objective.evaluate(x, Detail::none)); });
}

void hessian_vector(benchmark::State& state, const Data& data) {
  const auto objective = objective_on(data);
  const Point point{Vector(objective.traits().size, 0.01), 0, {}};
  measure(state, data, 6 * data.products(),
          [&] { benchmark::DoNotOptimize(objective.hessian_times(point, point.x)); });
}

void predict(benchmark::State& state, const Data& data) {
  const LogisticModel model(
      {Vector(data.outputs() * data.shape.columns, 0.01), Vector(data.outputs())});
  Vector out(data.shape.rows * data.shape.classes);
  measure(state, data, 2 * data.products(), [&] {
    model.write_probabilities(data.view, {out.data(), data.shape.classes, 1});
  });
}

// Each thread takes an equal share of the rows, into a result of its own.
template <class Add>
void gram_with(benchmark::State& state, const Data& data, const Add& add) {
  const Index threads = data.executor.threads();
  const Index rows = data.shape.rows / threads;
  const Index stride = kernels::gram_stride(data.shape.columns + 1);
  Buffer<double> totals(threads * stride * stride, 0);
  measure(state, data,
          static_cast<double>(data.shape.rows * data.shape.columns * data.shape.columns), [&] {
            data.executor.for_each(threads, 1e9, [&](Index part) {
              add(kernels::RowSet{part * rows, rows}, &totals[part * stride * stride]);
            });
          });
}

void gram(benchmark::State& state, const Data& data) {
  const Vector ones(data.shape.columns + 1, 1);
  gram_with(state, data, [&](kernels::RowSet rows, double* total) {
    const kernels::Gram job{.features = data.view,
                            .centre = ones.data(),
                            .float_scales = data.shape.floats ? ones.data() : nullptr,
                            .weights = data.labels.data(),
                            .totals = total};
    Buffer<double> scratch(kernels::gram_scratch(job));
    kernels::add_gram(job, rows, scratch.data());
  });
}

// It neither centres nor weighs the rows, and its float32 form also adds up in float32.
void openblas_syrk(benchmark::State& state, const Data& data) {
  openblas_set_num_threads(1);
  const auto width = static_cast<blasint>(data.shape.columns);
  gram_with(state, data, [&](kernels::RowSet rows, void* total) {
    const auto count = static_cast<blasint>(rows.count);
    if (data.shape.floats) {
      cblas_ssyrk(CblasRowMajor, CblasUpper, CblasTrans, width, count, 1,
                  &data.floats[rows.first * width], width, 0, static_cast<float*>(total), width);
    } else {
      cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, width, count, 1,
                  &data.doubles[rows.first * width], width, 0, static_cast<double*>(total), width);
    }
  });
}

// Only one shape's data is in memory at a time.
void add(const Shape& shape, const std::string& name,
         const std::function<void(benchmark::State&, const Data&)>& work) {
  const auto run = [=](benchmark::State& state) {
    static std::unique_ptr<Data> data;
    if (!data || data->shape.name != shape.name) {
      data.reset();
      data = std::make_unique<Data>(shape);
    }
    work(state, *data);
  };
  benchmark::RegisterBenchmark((shape.name + "/" + name).c_str(), run)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace
}  // namespace ogive::bench

int main(int count, char** arguments) {
  namespace bench = ogive::bench;
  const bench::Shape shapes[] = {
      {.name = "tall", .rows = 4'000'000, .columns = 28},
      {.name = "tall-float32", .rows = 4'000'000, .columns = 28, .floats = true},
      {.name = "tall-columns", .rows = 4'000'000, .columns = 28, .column_major = true},
      {.name = "wide", .rows = 100'000, .columns = 1000, .floats = true},
      {.name = "images", .rows = 60'000, .columns = 784, .classes = 10},
      {.name = "text", .rows = 500'000, .columns = 50'000, .entries = 80},
  };
  for (const bench::Shape& shape : shapes) {
    bench::add(shape, "read", [](auto& state, const auto& data) { bench::read(state, data, 0); });
    bench::add(shape, "read-prefetched",
               [](auto& state, const auto& data) { bench::read(state, data, 4096); });
    bench::add(shape, "gradient", bench::gradient);
    bench::add(shape, "hessian-vector", bench::hessian_vector);
    bench::add(shape, "predict", bench::predict);
    if (shape.entries == 0) bench::add(shape, "gram", bench::gram);
    if (shape.entries == 0 && !shape.column_major)
      bench::add(shape, "openblas-syrk", bench::openblas_syrk);
  }
  benchmark::Initialize(&count, arguments);
  benchmark::RunSpecifiedBenchmarks();
}
