#include <fmt/core.h>
#include <ogive/errors.h>

#include "engine/io/readers.h"

namespace ogive {
namespace {

struct Signature {
  std::string_view start;
  std::string_view what;
};

constexpr std::string_view kJson = "JSON; save the data as CSV";
constexpr std::string_view kMarkup = "a web page or XML; save the data as CSV";

// Files that are often given by mistake.
constexpr auto kSignatures = std::to_array<Signature>({
    {"\xD0\xCF\x11\xE0", "an Excel workbook or another Office file; save the sheet as CSV"},
    {"\x93NUMPY", "a NumPy array; save it as CSV, or fit it from Python"},
    {"SQLite format 3", "an SQLite database; export the table as CSV"},
    {"%PDF-", "a PDF document; save the data as CSV"},
    {"\x1F\x8B", "compressed twice; unpack it once"},
    {"version https://git-lfs", "a pointer of Git LFS; fetch the data with git lfs pull"},
    {"{\"", kJson},
    {"{\n", kJson},
    {"[{", kJson},
    {"[\n", kJson},
    {"<?xml", kMarkup},
    {"<!DOCTYPE", kMarkup},
    {"<!doctype", kMarkup},
    {"<html", kMarkup},
});

bool is_arff(std::string_view head) {
  const auto has = [&](std::string_view word) { return head.find(word) != std::string_view::npos; };
  return (head.starts_with('%') || head.starts_with('@')) &&
         (has("\n@attribute") || has("\n@ATTRIBUTE"));
}

}  // namespace

void refuse_other_formats(const Input& input, const ReadOptions& options) {
  if (options.format != FileFormat::automatic || options.skip_lines) return;
  const auto refuse = [&](std::string_view what) {
    throw InputError(fmt::format("{} is {}", input.name, what));
  };
  for (const Signature& signature : kSignatures) {
    if (input.text.starts_with(signature.start)) refuse(signature.what);
  }
  constexpr std::size_t kLongestComments = 64 << 10;
  if (is_arff(input.text.substr(0, kLongestComments))) {
    refuse("in Weka's ARFF format; pass --skip-lines to start below its @data line");
  }
}

}  // namespace ogive
