#include "python/native/arrays.h"

#include <nanobind/ndarray.h>
#include <ogive/errors.h>

#include <bit>
#include <cstdint>
#include <string_view>

#include "kernels/rows.h"

namespace ogive::python {
namespace {

Type type_in(const Py_buffer& buffer) {
  std::string_view format = buffer.format;
  constexpr char kOwnOrder = std::endian::native == std::endian::little ? '<' : '>';
  if (format.starts_with('=') || format.starts_with(kOwnOrder)) format.remove_prefix(1);
  if (format == "d") return Type::float64;
  if (format == "f") return Type::float32;
  if (format == "B" || format == "?") return Type::uint8;
  if (format == "i" || format == "l" || format == "q") {
    return buffer.itemsize == 8 ? Type::int64 : Type::int32;
  }
  throw nb::type_error("an array must hold float64, float32, int64, int32, uint8 or bool");
}

// Fields of a packed record, and views of raw bytes, may lie at any address.
bool is_aligned(const Py_buffer& buffer) {
  auto bits = reinterpret_cast<std::uintptr_t>(buffer.buf);
  for (int axis = 0; axis < buffer.ndim; ++axis) bits |= buffer.strides[axis];
  return (bits & (buffer.itemsize - 1)) == 0;
}

MatrixView borrow(nb::handle array, Py_buffer& buffer, bool contiguous = false) {
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_RECORDS_RO) != 0) throw nb::python_error();
  MatrixView view;
  view.type = type_in(buffer);
  if (!is_aligned(buffer) || (contiguous && PyBuffer_IsContiguous(&buffer, 'C') == 0)) {
    PyBuffer_Release(&buffer);
    return borrow(array.attr("copy")(), buffer);
  }
  if (buffer.ndim > 2) throw InputError("an array may have at most two dimensions");
  view.values = buffer.buf;
  view.rows = buffer.ndim > 0 ? buffer.shape[0] : 1;
  view.columns = buffer.ndim > 1 ? buffer.shape[1] : 1;
  view.row_stride = buffer.ndim > 0 ? buffer.strides[0] / buffer.itemsize : 1;
  view.column_stride = buffer.ndim > 1 ? buffer.strides[1] / buffer.itemsize : 1;
  return view;
}

nb::dlpack::dtype dtype_of(Type type) {
  constexpr std::array kTypes = {nb::dtype<double>(), nb::dtype<float>(), nb::dtype<std::int64_t>(),
                                 nb::dtype<std::int32_t>(), nb::dtype<std::uint8_t>()};
  return kTypes.at(static_cast<std::size_t>(type));
}

nb::object shared_array(const void* values, Type type, const std::vector<std::size_t>& shape,
                        const Index* strides, const std::shared_ptr<const void>& storage) {
  using Owner = std::shared_ptr<const void>;
  const nb::capsule owner(new Owner(storage),
                          [](void* held) noexcept { delete static_cast<Owner*>(held); });
  return nb::ndarray<nb::numpy>(const_cast<void*>(values), shape.size(), shape.data(), owner,
                                strides, dtype_of(type))
      .cast();
}

}  // namespace

Borrowed::Borrowed(nb::handle source) {
  if (source.is_none()) return;
  if (PyObject_CheckBuffer(source.ptr()) != 0) {
    view_ = borrow(source, leases_[0].buffer);
  } else if (nb::isinstance<Encoded>(source)) {
    const EncodedTable& rows = nb::cast<const Encoded&>(source).rows;
    view_ = rows.x;
    offsets_ = rows.offsets;
  } else {
    borrow_sparse(source);
  }
}

void Borrowed::borrow_sparse(nb::handle source) {
  const MatrixView values = borrow(source.attr("data"), leases_[0].buffer, true);
  const MatrixView indices = borrow(source.attr("indices"), leases_[1].buffer, true);
  const MatrixView starts = borrow(source.attr("indptr"), leases_[2].buffer, true);
  const nb::object shape = source.attr("shape");
  const bool by_rows = source.attr("format").equal(nb::str("csr"));
  view_.rows = nb::cast<Index>(shape[0]);
  view_.columns = nb::cast<Index>(shape[1]);
  view_.layout = by_rows ? Layout::sparse_rows : Layout::sparse_columns;
  view_.type = values.type;
  view_.values = values.values;
  view_.indices = indices.values;
  view_.index_type = indices.type;
  view_.starts = starts.values;
  view_.start_type = starts.type;
  const Index lines = by_rows ? view_.rows : view_.columns;
  if (starts.rows != lines + 1 ||
      kernels::element(starts, lines) > static_cast<double>(std::min(values.rows, indices.rows))) {
    throw InputError("the sparse matrix's indptr does not match its shape, indices and data");
  }
}

OutputView Borrowed::output(Index rows, Index columns) const {
  const Py_buffer& buffer = leases_[0].buffer;
  if (view_.rows != rows || view_.columns != columns || buffer.itemsize != sizeof(double) ||
      buffer.readonly != 0) {
    throw InputError("the classes do not match the rows of the coefficients");
  }
  return {static_cast<double*>(buffer.buf), view_.row_stride, view_.column_stride};
}

MatrixView Borrowed::offsets_or(const Borrowed& given) const {
  return given->absent() ? offsets_ : *given;
}

std::vector<double> numbers_in(nb::handle array) {
  const Borrowed source(array);
  std::vector<double> numbers(source->rows * source->columns);
  auto next = numbers.begin();
  for (Index row = 0; row < source->rows; ++row) {
    for (Index column = 0; column < source->columns; ++column) {
      *next++ = kernels::element(*source, row, column);
    }
  }
  return numbers;
}

Coefficients coefficients_in(nb::handle weights, nb::handle intercepts) {
  if (PyFloat_Check(intercepts.ptr())) return {numbers_in(weights), {nb::cast<double>(intercepts)}};
  return {numbers_in(weights), numbers_in(intercepts)};
}

nb::object to_array(std::vector<double> values, Index columns) {
  values.reserve(1);  // NumPy wants an address even for no numbers.
  const auto storage = std::make_shared<std::vector<double>>(std::move(values));
  std::vector shape = {storage->size()};
  if (columns >= 0) shape = {columns > 0 ? shape[0] / columns : 0, static_cast<size_t>(columns)};
  return shared_array(storage->data(), Type::float64, shape, nullptr, storage);
}

nb::object share(const MatrixView& view, const std::shared_ptr<const void>& storage) {
  const auto rows = static_cast<std::size_t>(view.rows);
  if (!view.is_sparse()) {
    const std::array strides = {view.row_stride, view.column_stride};
    return shared_array(view.values, view.type, {rows, static_cast<std::size_t>(view.columns)},
                        strides.data(), storage);
  }
  const auto entries = static_cast<std::size_t>(kernels::row_start(view, view.rows));
  const nb::tuple parts = nb::make_tuple(
      view.values == nullptr ? to_array(std::vector<double>(entries, 1))
                             : shared_array(view.values, view.type, {entries}, nullptr, storage),
      shared_array(view.indices, view.index_type, {entries}, nullptr, storage),
      shared_array(view.starts, view.start_type, {rows + 1}, nullptr, storage));
  return nb::module_::import_("scipy.sparse")
      .attr("csr_matrix")(parts, nb::make_tuple(view.rows, view.columns));
}

}  // namespace ogive::python
