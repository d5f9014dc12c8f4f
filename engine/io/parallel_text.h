// Long runs of text, formatted on all threads and written in order.
#pragma once

#include <ogive/text_sink.h>

#include <functional>
#include <string>

#include "engine/runtime/executor.h"

namespace ogive {

/// Appends the shortest text that reads back as the same bits, whatever the locale.
void append_number(std::string& text, double value);

/// Writes items 0 to `count - 1`, each of which holds about `numbers_per_item` numbers.
/// `append(item, text)` is called from several threads at once.
void write_in_parallel(const TextSink& sink, Index count, Index numbers_per_item,
                       const std::function<void(Index item, std::string& text)>& append,
                       const Executor& executor);

}  // namespace ogive
