#include "engine/io/json.h"

#include <gmock/gmock.h>
#include <ogive/errors.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "engine/runtime/random.h"

namespace ogive {
namespace {

using Limits = std::numeric_limits<double>;

std::string text_of(const Json& document, int threads = 1) {
  std::string text;
  const TextSink sink = [&](std::string_view piece) { return !text.append(piece).empty(); };
  write_json(sink, document, Executor({.threads = threads}));
  return text;
}

bool same_bits(const std::vector<double>& first, const std::vector<double>& second) {
  return first.size() == second.size() &&
         std::memcmp(first.data(), second.data(), first.size() * sizeof(double)) == 0;
}

TEST(Json, KeepsEveryBit) {
  for (const Index count : {8, 300, 70'001}) {
    for (const double special : {0.1, -Limits::infinity()}) {
      std::vector<double> values = {special, -0.0, Limits::denorm_min(), Limits::max(), 1e15, 0};
      for (Random random(count); std::ssize(values) < count;) {
        const auto value = std::bit_cast<double>(random());
        if (std::isfinite(value)) values.push_back(value);
      }
      const Json document = {{"tricky", "[1,\\\"]"}, {"values", pack_numbers(values)}};
      const std::string text = text_of(document);
      EXPECT_EQ(text_of(document, 3), text);
      // Both our own parser and the plain one read it.
      for (const Json& parsed : {parse_json(text, Executor()), Json::parse(text)}) {
        EXPECT_TRUE(same_bits(read_numbers(parsed.at("values")), values));
        EXPECT_EQ(parsed.at("tricky"), document.at("tricky"));
      }
    }
  }
}

TEST(Json, RefusesFaultsInsideALongArray) {
  std::string numbers;
  for (int number = 0; number < 50'000; ++number) numbers += "1.5,";
  for (const char* ending : {"]", ",1]", "1 2]", "1x]", "nan]", "1e999]", "1"}) {
    EXPECT_THROW(parse_json('[' + numbers + ending, Executor()), InputError) << ending;
  }
  EXPECT_EQ(read_numbers(parse_json('[' + numbers + "\n 2 ]", Executor())).size(), 50'001);
}

TEST(Json, RefusesTextThatIsNotUtf8) { EXPECT_THROW(text_of("\xff"), InputError); }

}  // namespace
}  // namespace ogive
