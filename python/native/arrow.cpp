#include "python/native/arrow.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "engine/io/arrow_helper.h"
#include "engine/io/shard_file.h"

namespace ogive::python {
namespace {

namespace nb = nanobind;

// Arrow's specification fixes this layout.
struct ArrowArray {
  std::int64_t length, null_count, offset, n_buffers, n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

// `ogive._arrow` leaves two kinds of column, with no nulls: float64, in which NaN is missing, and
// int32 codes for a dictionary of large strings, of which the empty one is.
Column column_of(std::string name, const ArrowArray& array) {
  Column column = {.name = std::move(name), .is_text = array.dictionary != nullptr};
  if (!column.is_text) {
    column.values = MatrixView::row_major(
        static_cast<const double*>(array.buffers[1]) + array.offset, array.length, 1);
    return column;
  }
  column.values = MatrixView::row_major(
      static_cast<const std::int32_t*>(array.buffers[1]) + array.offset, array.length, 1);
  const ArrowArray& levels = *array.dictionary;
  const auto* starts = static_cast<const std::int64_t*>(levels.buffers[1]) + levels.offset;
  const auto* bytes = static_cast<const char*>(levels.buffers[2]);
  for (Index i = 0; i < levels.length; ++i) {
    column.levels.emplace_back(bytes + starts[i], bytes + starts[i + 1]);
  }
  return column;
}

// A stream of record batches as the bytes of a shard file.
class ArrowShards {
 public:
  explicit ArrowShards(const std::string& path) {
    const nb::gil_scoped_acquire locked;
    const nb::object source =
        nb::module_::import_("ogive._arrow").attr("Source")(nb::bytes(path.data(), path.size()));
    names_ = nb::cast<std::vector<std::string>>(source.attr("names"));
    notes_ = nb::cast<Notes>(source.attr("notes"));
    file_ = nb::cast<std::string>(source.attr("name"));
    batches_ = source.attr("batches");
  }
  ArrowShards(const ArrowShards&) = delete;
  ArrowShards& operator=(const ArrowShards&) = delete;
  ~ArrowShards() {
    const nb::gil_scoped_acquire locked;
    batches_.reset();
  }

  std::size_t read(char* out, std::size_t room) {
    if (given_ == bytes_.size() && !ended_) write_next();
    const std::size_t size = bytes_.copy(out, room, given_);
    given_ += size;
    return size;
  }

 private:
  // With no `release` at the end of the stream.
  ArrowArray next_batch() {
    const nb::gil_scoped_acquire locked;
    try {
      const nb::object batch = nb::module_::import_("builtins").attr("next")(batches_, nb::none());
      if (batch.is_none()) return {};
      const nb::object capsule = batch.attr("__arrow_c_array__")()[1];
      auto* given = static_cast<ArrowArray*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array"));
      if (given == nullptr) throw nb::python_error();
      return std::exchange(*given, {});
    } catch (const nb::python_error& error) {
      throw InputError(file_ + " cannot be read: " + nb::str(error.value()).c_str());
    }
  }

  void write_next() {
    bytes_.clear();
    given_ = 0;
    ArrowArray batch = next_batch();
    ended_ = batch.release == nullptr;
    if (ended_) return static_cast<void>(writer_.finish());
    const std::unique_ptr<ArrowArray, void (*)(ArrowArray*)> releaser(&batch, batch.release);
    Table table = {.rows = batch.length, .files = {file_}, .notes = std::exchange(notes_, {})};
    if (table.rows > 0) table.origins = {{.line = rows_ + 1}};
    for (Index i = 0; i < batch.n_children; ++i) {
      table.columns.push_back(column_of(names_.at(i), *batch.children[i]));
    }
    rows_ += table.rows;
    writer_.add(table);
  }

  nb::object batches_;
  std::string file_;
  std::vector<std::string> names_;
  Notes notes_;
  Index rows_ = 0;
  bool ended_ = false;
  std::string bytes_;
  std::size_t given_ = 0;
  Executor executor_;
  ShardWriter writer_{[this](std::string_view bytes) { return !bytes_.append(bytes).empty(); },
                      executor_};
};

}  // namespace

void read_arrow_here() {
  set_arrow_reader([](const std::string& path) -> Input {
    const auto shards = std::make_shared<ArrowShards>(path);
    return {.name = path,
            .more = [shards](char* out, std::size_t room) { return shards->read(out, room); }};
  });
}

}  // namespace ogive::python
