// Arrow data, through the C data interface.
#pragma once

namespace ogive::python {

/// From now on, the readers get Parquet and Arrow data from `ogive._arrow`, in this process.
void read_arrow_here();

}  // namespace ogive::python
