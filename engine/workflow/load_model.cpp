#include <fmt/core.h>
#include <ogive/errors.h>
#include <ogive/model_file.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "engine/io/safe_text.h"
#include "engine/runtime/buffer.h"

namespace ogive {
namespace {

constexpr std::size_t kFirstBytes = 1 << 16;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

// Stops early at a file that is no JSON object, such as data given in the model's place.
Buffer<char> read_json_text(const std::string& path) {
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rbe"));
  std::error_code unknown_size;
  Buffer<char> text;
  for (std::size_t wanted = kFirstBytes; file;) {
    const std::size_t had = text.size();
    text.resize(wanted);
    text.resize(had + std::fread(&text[had], 1, wanted - had, file.get()));
    if (std::ferror(file.get()) != 0) break;
    const std::string_view start(text.data(), text.size());
    const std::size_t first = start.find_first_not_of(" \t\r\n\xef\xbb\xbf");
    if (text.size() < wanted || first >= start.size() || start[first] != '{') return text;
    const std::size_t size = std::filesystem::file_size(path, unknown_size);
    wanted = unknown_size || size < wanted ? 2 * wanted : size + 1;
  }
  const std::string cause = std::generic_category().message(errno);
  throw FileError(fmt::format("cannot read {}: {}", printable(path), cause));
}

}  // namespace

TrainedModel load_model(const std::string& path, const RuntimeOptions& runtime) {
  const Buffer<char> text = read_json_text(path);
  try {
    return parse_model({text.data(), text.size()}, runtime);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", printable(path), error.what()));
  }
}

}  // namespace ogive
