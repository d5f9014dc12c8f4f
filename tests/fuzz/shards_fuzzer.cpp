// Shard files, with their checksums made right as docs/scale.md defines them.
#include <ogive/stored_table.h>

#include "engine/runtime/checksum.h"
#include "engine/runtime/packing.h"
#include "tests/fuzz/harness.h"

namespace ogive::fuzzing {
namespace {

constexpr std::size_t kBlock = 64;
constexpr std::size_t kWord = 8;

// Inputs are under a MiB, so each part is hashed as one piece.
std::string with_right_checksums(std::string file) {
  for (std::size_t offset = kBlock; offset + kBlock <= file.size();) {
    const std::string_view rest = std::string_view(file).substr(offset + kWord);
    const auto size = unpacked<std::uint64_t>(rest);
    if (size < kBlock || size > file.size() - offset) break;
    const std::string piece = packed(checksum(rest.substr(0, size - kWord)));
    file.replace(offset, kWord, packed(checksum(piece, offset)));
    offset += size;
  }
  return file;
}

}  // namespace
}  // namespace ogive::fuzzing

void fuzz(std::string_view input) {
  using namespace ogive::fuzzing;
  const std::string path = as_file(with_right_checksums(std::string(input)));
  const ogive::ReadOptions reading = {.runtime = serial()};
  // Sound files have few sizes, so here the options follow from the content.
  attempt([&] { learn_from(path, reading, ogive::checksum(input)); });
  attempt([&] { ogive::convert({path}, discard, {}, reading); });
}
