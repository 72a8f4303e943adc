#include "curvegp/core/formats/line_reader.h"

#include "curvegp/core/formats/limits.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

using testing::ElementsAre;

absl::StatusOr<std::vector<std::string>> LinesOf(std::string_view bytes) {
  CURVEGP_ASSIGN_OR_RETURN(LineReader reader, LineReader::FromBytes(bytes, "file"));
  std::vector<std::string> lines;
  for (std::string_view line;; lines.emplace_back(line)) {
    CURVEGP_ASSIGN_OR_RETURN(const bool more, reader.Next(line));
    if (!more) return lines;
  }
}

std::string BytesOf(std::u16string_view text) {
  return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

TEST(LineReader, TakesAnyLineEnd) {
  EXPECT_THAT(LinesOf("a\r\nb\rc\n\r\nd").value(), ElementsAre("a", "b", "c", "", "d"));
}

TEST(LineReader, DecodesUtf16AndWindows1252) {
  EXPECT_THAT(LinesOf(BytesOf(u"\ufeffid\r\nKäse 侧")).value(), ElementsAre("id", "Käse 侧"));
  EXPECT_THAT(LinesOf("id\ncaf\xe9 cr\xe8me 4 \xb0").value(), ElementsAre("id", "café crème 4 °"));
  EXPECT_TRUE(Refused(LinesOf(BytesOf(u"\ufeffid\r\nKäse") + "x"), "cut short"));
}

TEST(LineReader, ALoneAccentInUtf8StaysItself) {
  for (const std::string word : {"Müller", "blé", "µm", "Gruyère", "🧀"}) {
    EXPECT_THAT(LinesOf("id,fat,water\n" + word).value(), ElementsAre("id,fat,water", word));
  }
}

TEST(LineReader, BlockBoundariesLeaveNoTrace) {
  for (size_t length = 65530; length < 65540; ++length) {
    const std::string padding(length, '1');
    EXPECT_THAT(LinesOf(padding + "€\r\nb").value(), ElementsAre(padding + "€", "b"));
  }
}

TEST(LineReader, RefusesALinePastTheLimit) {
  EXPECT_TRUE(Refused(LinesOf(std::string(kMaxRowBytes + 200'000, 'x')), "limit of 32 MiB"));
}

}  // namespace
}  // namespace curvegp
