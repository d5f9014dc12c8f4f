#include "engine/io/shard_file.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <algorithm>
#include <cstring>

#include "engine/io/safe_text.h"
#include "engine/io/shard_group.h"
#include "engine/runtime/checksum.h"
#include "engine/runtime/memory_limit.h"
#include "engine/table/pieces.h"

namespace ogive {
namespace {

// No text begins so, and a transfer that changes line ends spoils it.
constexpr std::string_view kMagic = "\x89OGIVE\r\n";
constexpr Index kVersion = 1;
// The file's header and its end are each one block. A group is longer.
constexpr Index kBlock = kGroupAlignment;
constexpr Index kMostGroupBytes = Index{1} << 36;
constexpr Index kWord = 8;

Index word_at(std::string_view bytes, Index position) {
  Index word = 0;
  std::memcpy(&word, bytes.data() + position * kWord, kWord);
  return word;
}

// The hash of the hashes of its pieces, so that threads can share the work. With its place in the
// file as the seed, a record that is lost or moved shows too.
Index checksum_of(std::string_view record, Index offset, const Executor& executor) {
  constexpr Index kPiece = 1 << 20;
  record.remove_prefix(kWord);
  std::vector<std::uint64_t> sums((record.size() + kPiece - 1) / kPiece);
  executor.for_each(std::ssize(sums), 0.1 * static_cast<double>(record.size()),
                    [&](Index i) { sums[i] = checksum(record.substr(i * kPiece, kPiece)); });
  return static_cast<Index>(
      checksum({reinterpret_cast<const char*>(sums.data()), sums.size() * kWord}, offset));
}

[[noreturn]] void fail(const Input& input, std::string_view cause) {
  throw InputError(fmt::format(
      "{}: the shard file is cut short or damaged ({}); make it again with \"ogive convert\"",
      input.name, cause));
}

void check_ends(const Input& input, const Executor& executor) {
  const std::string_view text = input.text;
  if (std::ssize(text) < kBlock) fail(input, "it has no end");
  if (const Index version = word_at(text, 1); version != kVersion) {
    throw InputError(fmt::format(
        "{} is a shard file of version {}, and this Ogive reads version {}; use a newer "
        "Ogive, or convert the data again",
        input.name, version, kVersion));
  }
  if (text.substr(0, kBlock).find_first_not_of('\0', 2 * kWord) != std::string_view::npos) {
    fail(input, "its header is not valid");
  }
  if (input.more) return;
  const Index offset = std::ssize(text) - kBlock;
  if (word_at(text.substr(offset), 0) != checksum_of(text.substr(offset), offset, executor)) {
    fail(input, "it has no end");
  }
}

// Leaves the record at the front of the input's text.
std::string_view next_record(Input& input, Index offset) {
  input.fill(kBlock);
  if (std::ssize(input.text) < kBlock) fail(input, "it has no end");
  const Index size = word_at(input.text, 1);
  const bool sound = size >= kBlock && size % kBlock == 0 && size <= kMostGroupBytes;
  if (sound) input.fill(size + 1);
  if (!sound || std::ssize(input.text) < size) {
    fail(input, fmt::format("the group at byte {} does not fit in it", offset));
  }
  return input.text.substr(0, size);
}

Batch batch_of(const Input& input, std::string_view record, Index offset) {
  std::shared_ptr<const void> owner = input.mapping;
  if (!owner) {
    const auto copy = std::make_shared<Buffer<char>>(record.size());
    std::ranges::copy(record, copy->data());
    record = {copy->data(), copy->size()};
    owner = copy;
  }
  Batch batch = {.compact = true};
  try {
    batch.table = read_group(record, owner, /*check_cells=*/true);
  } catch (const InputError& error) {
    fail(input, fmt::format("in the group at byte {}, {}", offset, error.what()));
  }
  for (std::string& note : batch.table.notes) note = printable(note);
  if (input.mapping) batch.reload = [=] { return read_group(record, owner, false); };
  return batch;
}

}  // namespace

bool is_shard_file(std::string_view first_bytes) { return first_bytes.starts_with(kMagic); }

void read_shards(Input& input, Share share, const Executor& executor, const BatchVisitor& visit) {
  check_ends(input, executor);
  if (input.more && share.index > 0) return;
  const Index stretch = input.more ? INT64_MAX : std::ssize(input.text) / share.count + kBlock + 1;
  input.text.remove_prefix(kBlock);
  std::optional<Table> first;
  for (Index offset = kBlock; offset / stretch <= share.index;) {
    const std::string_view record = next_record(input, offset);
    const bool ends = std::ssize(record) == kBlock;
    const bool own = offset / stretch == share.index;
    if (own && input.mapping) {
      read_ahead(record.data(), std::min(2 * std::ssize(record), std::ssize(input.text)));
    }
    if (own && word_at(record, 0) != checksum_of(record, offset, executor)) {
      fail(input, fmt::format("the checksum of the group at byte {} is wrong", offset));
    }
    if (ends && (offset == kBlock || input.text.size() > record.size())) {
      fail(input, "it ends in the wrong place");
    }
    if (ends) return;
    if (own) {
      Batch batch = batch_of(input, record, offset);
      if (!first) first = head_of(batch.table);
      if (!std::ranges::equal(first->columns, batch.table.columns, {}, &Column::name,
                              &Column::name) ||
          first->feature_indices.has_value() != batch.table.feature_indices.has_value()) {
        fail(input, "its groups have different columns");
      }
      if (!visit(std::move(batch))) return;
    }
    input.text.remove_prefix(record.size());
    offset += std::ssize(record);
    trim_memory();
  }
}

ShardWriter::ShardWriter(TextSink sink, const Executor& executor)
    : sink_(std::move(sink)), executor_(executor), written_(kBlock) {
  std::string header(kMagic);
  header.append(reinterpret_cast<const char*>(&kVersion), kWord).resize(kBlock);
  wanted_ = sink_(header);
}

bool ShardWriter::add(const Table& table) {
  write_group(table, executor_, [&](Index bytes) {
    record_.clear();
    record_.resize(bytes);
    return record_.data();
  });
  return seal_and_write();
}

Index ShardWriter::finish() {
  record_.assign(kBlock, 0);
  seal_and_write();
  return written_;
}

bool ShardWriter::seal_and_write() {
  const std::string_view record(record_.data(), record_.size());
  const Index size = std::ssize(record);
  std::memcpy(record_.data() + kWord, &size, kWord);
  const Index sum = checksum_of(record, written_, executor_);
  std::memcpy(record_.data(), &sum, kWord);
  written_ += size;
  return wanted_ = wanted_ && sink_(record);
}

}  // namespace ogive
