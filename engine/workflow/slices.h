// With many classes, the scores of all rows are far larger than the rows. So they are made a slice
// of rows at a time.
#pragma once

#include <ogive/trained_model.h>

#include <functional>

namespace ogive {

/// Shows `use` the rows in order, once at least, until it returns false. Returns what it last did.
bool for_each_slice(const TrainedModel& model, const EncodedTable& rows,
                    const std::function<bool(const EncodedTable&)>& use);

}  // namespace ogive
