#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <ogive/errors.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "engine/io/input.h"
#include "engine/runtime/limits.h"
#include "engine/table/wording.h"

namespace ogive {
namespace {

// Packed bytes at a time. It is also enough to tell any kind of archive by.
constexpr Index kStep = 128 << 10;

[[noreturn]] void fail_damaged(const Input& input, const char* cause) {
  throw InputError(
      fmt::format("{}: the compressed data is cut short or damaged ({}); get a new copy",
                  input.name, cause != nullptr ? cause : "it ends early"));
}

// libarchive 3.6 does not verify gzip's checksum; zlib does.
class Gunzip {
 public:
  explicit Gunzip(Input source) : source_(std::move(source)) {
    if (inflateInit2(&stream_, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  }
  Gunzip(const Gunzip&) = delete;
  Gunzip& operator=(const Gunzip&) = delete;
  ~Gunzip() { inflateEnd(&stream_); }

  std::size_t read(char* out, std::size_t room) {
    room = std::min<std::size_t>(room, 1 << 30);  // zlib counts bytes in 32 bits.
    stream_.next_out = reinterpret_cast<Bytef*>(out);
    stream_.avail_out = static_cast<uInt>(room);
    std::string_view& rest = source_.text;
    while (stream_.avail_out > 0) {
      if (rest.empty()) source_.fill(kStep);
      if (between_members_ && rest.empty()) break;
      if (between_members_ && rest[0] == '\0') {
        rest.remove_prefix(1);
        continue;
      }
      stream_.next_in = reinterpret_cast<const Bytef*>(rest.data());
      stream_.avail_in = static_cast<uInt>(std::min(std::ssize(rest), kStep));
      const int status = inflate(&stream_, Z_NO_FLUSH);
      rest.remove_prefix(reinterpret_cast<const char*>(stream_.next_in) - rest.data());
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status != Z_OK && status != Z_STREAM_END) fail_damaged(source_, stream_.msg);
      between_members_ = status == Z_STREAM_END;
      if (between_members_) inflateReset(&stream_);
    }
    return room - stream_.avail_out;
  }

 private:
  Input source_;
  z_stream stream_ = {};
  bool between_members_ = false;
};

// The last four bytes give the size, unless the file is huge, damaged or in several members.
Index gunzipped_size(const Input& input) {
  if (input.more) return 0;
  Index size = 0;
  for (std::size_t i = 1; i <= std::min<std::size_t>(4, input.text.size()); ++i) {
    size = size * 256 + static_cast<unsigned char>(input.text[input.text.size() - i]);
  }
  return std::min(size, 50 * std::ssize(input.text));
}

using Reader = std::unique_ptr<archive, int (*)(archive*)>;

Reader new_reader() {
  Reader reader(archive_read_new(), archive_read_free);
  if (reader == nullptr) throw std::bad_alloc();
  for (const auto support : {archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                             archive_read_support_filter_zstd, archive_read_support_format_zip,
                             archive_read_support_format_tar, archive_read_support_format_raw,
                             archive_read_support_format_empty}) {
    support(reader.get());
  }
  return reader;
}

bool is_archive(std::string_view bytes) {
  const Reader reader = new_reader();
  archive_entry* entry = nullptr;
  return archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK ||
         archive_read_next_header(reader.get(), &entry) < ARCHIVE_WARN ||
         archive_format(reader.get()) != ARCHIVE_FORMAT_RAW ||
         archive_filter_count(reader.get()) > 1;
}

class Unarchive {
 public:
  explicit Unarchive(Input source) : source_(std::move(source)) {
    // With all its bytes at hand, a zip file is read by its directory.
    const std::string_view all = source_.text;
    if ((source_.more
             ? archive_read_open(reader_.get(), this, nullptr, supply, nullptr)
             : archive_read_open_memory(reader_.get(), all.data(), all.size())) != ARCHIVE_OK) {
      fail();
    }
    if (!next_file(name_)) throw InputError(fmt::format("{} is empty", source_.name));
  }

  std::size_t read(char* out, std::size_t room) {
    const la_ssize_t got = archive_read_data(reader_.get(), out, room);
    if (got < 0) fail();
    if (std::string other; got == 0 && next_file(other)) {
      throw InputError(fmt::format(
          "{} holds several files ({}, {}); unpack the one to read, or save a workbook as CSV",
          source_.name, in_quotes(name_), in_quotes(other)));
    }
    // What follows a tar archive's end is read too, since a gzip checksum may be there.
    while (got == 0 && source_.more) {
      source_.text = {};
      source_.fill(kStep);
    }
    return got;
  }

 private:
  static la_ssize_t supply(archive* /*reader*/, void* self, const void** bytes) noexcept {
    auto& own = *static_cast<Unarchive*>(self);
    try {
      if (own.source_.text.empty()) own.source_.fill(kStep);
    } catch (...) {
      own.error_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
    *bytes = own.source_.text.data();
    return std::ssize(std::exchange(own.source_.text, {}));
  }

  [[noreturn]] void fail() const {
    if (error_) std::rethrow_exception(error_);
    fail_damaged(source_, archive_error_string(reader_.get()));
  }

  // Passes over folders, and over the hidden files that macOS adds.
  bool next_file(std::string& name) {
    while (true) {
      archive_entry* entry = nullptr;
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) return false;
      if (status < ARCHIVE_WARN) fail();
      const char* path = archive_entry_pathname(entry);
      name = path != nullptr ? path : "";
      const bool hidden = name[name.rfind('/') + 1] == '.';
      if (archive_entry_filetype(entry) == AE_IFREG && !hidden) return true;
    }
  }

  Input source_;
  Reader reader_ = new_reader();
  std::exception_ptr error_;
  std::string name_;
};

template <class Filter>
void apply(Input& input, Index expected, const std::shared_ptr<Index>& packed_size) {
  std::string name = input.name;
  const auto filter = std::make_shared<Filter>(std::move(input));
  const auto more = [=, size = Index{0}](char* out, std::size_t room) mutable {
    const std::size_t got = filter->read(out, room);
    size += static_cast<Index>(got);
    const Index limit = std::max(kFreelyUnpackedBytes, kMostUnpackedRatio * *packed_size);
    if (size <= limit) return got;
    throw InputError(fmt::format(
        "{} unpacks to more than its limit of {} MiB; unpack it first, and pass the plain file",
        name, limit >> 20));
  };
  input = {.name = std::move(name), .more = more, .expected = expected};
}

}  // namespace

void unpack(Input& input) {
  input.fill(kStep);
  // Of a pipe, as much as has come so far.
  const auto packed_size = std::make_shared<Index>(std::ssize(input.text));
  if (input.more) {
    input.more = [packed_size, more = std::move(input.more)](char* out, std::size_t room) {
      const std::size_t got = more(out, room);
      *packed_size += static_cast<Index>(got);
      return got;
    };
  }
  if (input.text.starts_with("\x1F\x8B")) {
    apply<Gunzip>(input, gunzipped_size(input), packed_size);
    input.fill(kStep);
  }
  // Zeros alone would pass for an empty tar archive.
  if (input.text.find_first_not_of('\0') != std::string_view::npos && is_archive(input.text)) {
    apply<Unarchive>(input, 5 * std::ssize(input.text), packed_size);
    input.fill(kStep);
  }
}

}  // namespace ogive
