// Where text goes.
#pragma once

#include <functional>
#include <string_view>

namespace ogive {

/// Receives text in large pieces, in order and one at a time, though not always on the same
/// thread. Returns false if it wants no more.
using TextSink = std::function<bool(std::string_view text)>;

}  // namespace ogive
