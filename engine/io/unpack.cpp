#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <ogive/errors.h>
#include <unistd.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <filesystem>

#include "engine/io/input.h"
#include "engine/table/limits.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// zlib counts bytes in 32 bits.
constexpr std::size_t kMostStep = std::size_t{1} << 30;

[[noreturn]] void fail_damaged(const Input& input, const char* cause) {
  throw InputError(
      fmt::format("{}: the compressed data is cut short or damaged ({}); get a new copy",
                  input.name, cause != nullptr ? cause : "it ends early"));
}

// Calls `fill(destination, room)` until it returns 0.
template <class Fill>
Buffer<char> collect(const Input& input, Index packed_size, Index expected, const Fill& fill) {
  const Index half_of_memory = sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
  const Index limit =
      std::min(half_of_memory, std::max(kFreelyUnpackedBytes, kMostUnpackedRatio * packed_size));
  Buffer<char> bytes(std::clamp(expected, Index{0}, limit) + 4096);
  std::size_t size = 0;
  while (const std::size_t got =
             fill(bytes.data() + size, std::min(bytes.size() - size, kMostStep))) {
    size += got;
    if (static_cast<Index>(size) > limit) {
      throw InputError(fmt::format(
          "{} unpacks to more than its limit of {} MiB; unpack it first, and pass the plain file",
          input.name, limit >> 20));
    }
    if (size == bytes.size()) bytes.resize(std::min<std::size_t>(2 * size, limit + 4096));
  }
  bytes.resize(size);
  return bytes;
}

// libarchive 3.6 does not verify gzip's checksum; zlib does.
void gunzip(Input& input) {
  z_stream stream = {};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::string_view rest = input.text;
  // The last four bytes give the size, unless the file is huge, damaged or in several members.
  Index expected = 0;
  for (std::size_t i = 1; i <= std::min<std::size_t>(4, rest.size()); ++i) {
    expected = expected * 256 + static_cast<unsigned char>(rest[rest.size() - i]);
  }
  expected = std::min(expected, 50 * std::ssize(rest));
  bool ended = false;
  const auto fill = [&](char* out, std::size_t room) {
    stream.next_out = reinterpret_cast<Bytef*>(out);
    stream.avail_out = static_cast<uInt>(room);
    while (!ended && stream.avail_out > 0) {
      stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
      stream.avail_in = static_cast<uInt>(std::min(rest.size(), kMostStep));
      const int status = inflate(&stream, Z_NO_FLUSH);
      rest.remove_prefix(reinterpret_cast<const char*>(stream.next_in) - rest.data());
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status != Z_OK && status != Z_STREAM_END) fail_damaged(input, stream.msg);
      if (status == Z_OK) continue;
      ended = rest.find_first_not_of('\0') == std::string_view::npos;
      inflateReset(&stream);
    }
    return room - stream.avail_out;
  };
  input.replace_text(collect(input, std::ssize(rest), expected, fill));
}

// Passes over folders, and over the hidden files that macOS adds.
bool next_file(archive* reader, const Input& input, std::string& name) {
  while (true) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(reader, &entry);
    if (status == ARCHIVE_EOF) return false;
    if (status < ARCHIVE_WARN) fail_damaged(input, archive_error_string(reader));
    const char* path = archive_entry_pathname(entry);
    name = path != nullptr ? path : "";
    const bool hidden = std::filesystem::path(name).filename().string().starts_with('.');
    if (archive_entry_filetype(entry) == AE_IFREG && !hidden) return true;
  }
}

void unarchive(Input& input, Index packed_size) {
  const std::unique_ptr<archive, int (*)(archive*)> owned(archive_read_new(), archive_read_free);
  archive* reader = owned.get();
  if (reader == nullptr) throw std::bad_alloc();
  for (const auto support : {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd, archive_read_support_format_zip,
                             archive_read_support_format_tar, archive_read_support_format_raw,
                             archive_read_support_format_empty}) {
    support(reader);
  }
  if (archive_read_open_memory(reader, input.text.data(), input.text.size()) != ARCHIVE_OK) {
    fail_damaged(input, archive_error_string(reader));
  }
  std::string name;
  if (!next_file(reader, input, name)) throw InputError(fmt::format("{} is empty", input.name));
  if (archive_format(reader) == ARCHIVE_FORMAT_RAW && archive_filter_count(reader) == 1) return;
  Buffer<char> bytes =
      collect(input, packed_size, 5 * std::ssize(input.text), [&](char* out, std::size_t room) {
        const la_ssize_t got = archive_read_data(reader, out, room);
        if (got < 0) fail_damaged(input, archive_error_string(reader));
        return static_cast<std::size_t>(got);
      });
  if (std::string other; next_file(reader, input, other)) {
    throw InputError(fmt::format(
        "{} holds several files ({}, {}); unpack the one to read, or save a workbook as CSV",
        input.name, in_quotes(name), in_quotes(other)));
  }
  input.replace_text(std::move(bytes));
}

}  // namespace

void unpack(Input& input) {
  const Index packed_size = std::ssize(input.text);
  if (input.text.starts_with("\x1F\x8B")) gunzip(input);
  if (!input.text.empty()) unarchive(input, packed_size);
}

}  // namespace ogive
