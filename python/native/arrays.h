// NumPy's and SciPy's memory as the engine's views, and back.
#pragma once

#include <nanobind/nanobind.h>
#include <ogive/encoder.h>
#include <ogive/linear_models.h>

#include <array>
#include <memory>
#include <vector>

namespace ogive::python {

namespace nb = nanobind;

/// What an encoder made of a table, with the Python columns that it may point into.
struct Encoded {
  EncodedTable rows;
  nb::object columns;
};

/// A view of None, an array of up to two dimensions, a CSR or CSC matrix, or an `Encoded`. One
/// dimension is a column. It must be destroyed under the GIL.
class Borrowed {
 public:
  explicit Borrowed(nb::handle source);
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

  const MatrixView& operator*() const { return view_; }
  const MatrixView* operator->() const { return &view_; }
  /// For an array that the package itself made to receive results.
  [[nodiscard]] OutputView output(Index rows, Index columns) const;
  /// `given`, or else the offsets that came with an `Encoded`.
  [[nodiscard]] MatrixView offsets_or(const Borrowed& given) const;

 private:
  struct Lease {
    Py_buffer buffer = {};
    ~Lease() { PyBuffer_Release(&buffer); }
  };

  void borrow_sparse(nb::handle source);

  std::array<Lease, 3> leases_;
  MatrixView view_;
  MatrixView offsets_;
};

/// A dense array's numbers, row by row.
std::vector<double> numbers_in(nb::handle array);
/// `weights` is one row, or one for each of `intercepts`.
Coefficients coefficients_in(nb::handle weights, nb::handle intercepts);

/// A NumPy array of one dimension, or of two if `columns` is given.
nb::object to_array(std::vector<double> values, Index columns = -1);
/// A NumPy array or a SciPy CSR matrix that shares the view's memory, which `storage` owns.
nb::object share(const MatrixView& view, const std::shared_ptr<const void>& storage);

}  // namespace ogive::python
