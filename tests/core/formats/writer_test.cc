#include <bit>
#include <cmath>
#include <random>

#include "tests/core/formats/reading.h"

namespace curvegp {
namespace {

using testing::HasSubstr;

TEST(CsvWriter, FormulasStayText) {
  const std::string row = Written([](std::FILE* out) {
    CsvWriter(out).Text("=1+1").Text("@x").Text("-5").Text("a;=b").Text("say \"x\"").EndRow();
  });
  EXPECT_EQ(row, "'=1+1,'@x,-5,\"a;=b\",\"say \"\"x\"\"\"\n");
}

TEST(WriteTable, TextAndNumbersReadBackExactly) {
  std::mt19937_64 random(1);
  std::vector<Record> records;
  for (const char* id : {"=cmd|x", "'=quoted", "+1 a", "two\nlines", "a,b", "#3", "007"}) {
    Curve curve{.grid = Grid({-1.5, 1e-7, 3, 1e21})};
    while (curve.values.size() < 4) {
      const auto value = std::bit_cast<double>(random());
      if (std::isfinite(value)) curve.values.push_back(value);
    }
    records.push_back({.sample = {.id = id, .curves = {curve}}});
  }
  ASSERT_OK_AND_ASSIGN(const std::vector<Record> read, Read(Clean(records)));
  ASSERT_EQ(read.size(), records.size());
  for (size_t i = 0; i < read.size(); ++i) {
    EXPECT_EQ(read[i].sample.id, records[i].sample.id);
    EXPECT_EQ(read[i].sample.curves.at(0).grid, records[i].sample.curves[0].grid);
    EXPECT_EQ(read[i].sample.curves.at(0).values, records[i].sample.curves[0].values);
  }
}

std::vector<Record> TwoGrids(const std::string& second_unit) {
  return {{.sample = {"a", {{"", Grid({3, 1}), {30, 10}, {"nm"}}}}},
          {.sample = {"b", {{"", Grid({2, 1}), {2, 1}, {second_unit}}}}}};
}

TEST(WriteTable, DifferingGridsBecomeTheirUnion) {
  EXPECT_EQ(Clean(TwoGrids("nm")), "id,3,2,1\na,30,,10\nb,,2,1\n");
}

TEST(WriteTable, DifferingUnitsAreRefused) {
  EXPECT_THAT(Clean(TwoGrids("1/cm")), HasSubstr("one table cannot hold both"));
}

}  // namespace
}  // namespace curvegp
