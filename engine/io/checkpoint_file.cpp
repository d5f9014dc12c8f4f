#include "engine/io/checkpoint_file.h"

#include <fmt/core.h>
#include <ogive/errors.h>

#include <cerrno>
#include <fstream>

#include "engine/io/output_file.h"
#include "engine/runtime/checksum.h"
#include "engine/runtime/packing.h"

namespace ogive {
namespace {

constexpr std::string_view kCheckpointMagic = "OGIVECKP";
constexpr std::uint64_t kCheckpointVersion = 1;
constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

template <class Value>
void pack_entries(Packer& pack, const std::map<std::string, Value>& entries) {
  pack(std::uint64_t{entries.size()});
  for (const auto& [name, value] : entries) pack(name, value);
}

template <class Value>
void unpack_entries(Unpacker& unpack, std::map<std::string, Value>& entries) {
  std::uint64_t count = 0;
  for (unpack(count); count > 0; --count) {
    std::string name;
    unpack(name);
    unpack(entries[name]);
  }
}

}  // namespace

void write_checkpoint(const std::string& path, const JobIdentity& job,
                      const Journal::Records& records) {
  Packer pack{std::string(kCheckpointMagic)};
  pack(kCheckpointVersion, job.data);
  pack_entries(pack, job.options);
  pack_entries(pack, records);
  pack(checksum(pack.bytes));
  OutputFile file(path);
  file.write(pack.bytes);
  file.commit();
}

std::string checkpoint_bytes(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory && path != "-") return "";
  if (error) throw FileError(fmt::format("{}: a checkpoint must be a plain file", path));
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  // The start is read first, since a mistaken path may name something huge.
  for (const std::uintmax_t end : {std::min<std::uintmax_t>(size, kCheckpointMagic.size()), size}) {
    const std::size_t begin = bytes.size();
    bytes.resize(end);
    if (!file.read(bytes.data() + begin, static_cast<std::streamsize>(end - begin))) {
      throw FileError(
          fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
    }
    if (size > 0 && !bytes.starts_with(kCheckpointMagic)) {
      throw InputError(fmt::format("{} is not a checkpoint, and is left as it is", path));
    }
  }
  return bytes;
}

Checkpoint parse_checkpoint(std::string_view bytes, const std::string& path) {
  const bool has_version = bytes.size() >= kCheckpointMagic.size() + 2 * kWordBytes;
  Unpacker unpack{bytes.substr(kCheckpointMagic.size())};
  std::uint64_t version = kCheckpointVersion;
  if (has_version) unpack(version);
  if (version != kCheckpointVersion) {
    throw InputError(
        fmt::format("{}: the checkpoint has version {}, and this Ogive reads version {}", path,
                    version, kCheckpointVersion));
  }
  const auto damaged = [&] {
    return InputError(fmt::format("{}: the checkpoint is damaged; delete it to start again", path));
  };
  const std::size_t end = bytes.size() - kWordBytes;
  if (!has_version ||
      unpacked<std::uint64_t>(bytes.substr(end)) != checksum(bytes.substr(0, end))) {
    throw damaged();
  }
  Checkpoint checkpoint;
  try {
    unpack(checkpoint.job.data);
    unpack_entries(unpack, checkpoint.job.options);
    unpack_entries(unpack, checkpoint.records);
  } catch (const InputError&) {
    throw damaged();
  }
  return checkpoint;
}

}  // namespace ogive
