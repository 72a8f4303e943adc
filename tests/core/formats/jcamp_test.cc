#include "tests/core/formats/reading.h"

namespace curvegp {
namespace {

using testing::HasSubstr;

std::string Block(std::string_view table, std::string_view points = "7") {
  return fmt::format(
      "##TITLE=\n##FIRSTX=10\n##LASTX=16\n##NPOINTS={}\n##XYDATA=(X++(Y..Y))\n{}\n##END=\n", points,
      table);
}

TEST(Jcamp, EveryCompressionGivesTheSameOrdinates) {
  for (const char* table : {
           "10 -10 12 14, 16\n14 1.6E+01 16 15",
           "10-10+12+14+16+16+16+15",
           "10a0A2A4A6UA5",
           "10a0K2KT%Tj\n16A5",
           "10a0K2KT\n13A6U\n16A5",
           "10a0K2KT%Tj\n16@",
       }) {
    EXPECT_EQ(Converted(Block(table)), "id,10,11,12,13,14,15,16\ndata,-10,12,14,16,16,16,15\n")
        << table;
  }
}

TEST(Jcamp, EachBlockIsASampleWithItsOwnFactorsAndValues) {
  const auto records = Read(SampleFile("blocks.jdx"));
  EXPECT_EQ(Clean(records),
            "id,acid,10,11,12,13,14,15,16\ndata#1,0.4,5,6,7,8,8,8,7.5\ndata#2,,2.5,3,,,,,\n");
  EXPECT_EQ(records->at(0).sample.curves[0].units.axis, "nm");
}

TEST(Jcamp, APositionGivenTwiceInARowGetsTheMean) {
  EXPECT_EQ(Converted("##TITLE=\n##XYPOINTS=(XY..XY)\n1,5 2,1 2,2 2,6 3,7\n##END="),
            "id,1,2,3\ndata,5,3,7\n");
}

TEST(Jcamp, DamageIsNamed) {
  EXPECT_THAT(Converted(Block("10a0K2KT\n13A7U\n16A5")),
              HasSubstr("line 7: the check value is 17"));
  EXPECT_THAT(Converted(Block("10 1 2 3 4 5 6")), HasSubstr("6 whole points where 7"));
  EXPECT_THAT(Converted(Block("14 5 6 7\n10 1 2 3 4")), HasSubstr("starts at 14 where 10"));
  EXPECT_THAT(Converted(Block("10 1 2 3 4 5 6 !")), HasSubstr("not a number"));
  EXPECT_THAT(Converted(With(SampleFile("blocks.jdx"), "S= 2", "S= 3")),
              HasSubstr("##BLOCKS is 3"));
  EXPECT_THAT(Converted("##TITLE=\n##PEAK TABLE=(XY..XY)\n1,2\n##END="), HasSubstr("Peak tables"));
}

TEST(Jcamp, AFileCutAnywhereInItsBlocksIsRefused) {
  const std::string whole = SampleFile("blocks.jdx");
  for (size_t size = 0; size < whole.rfind("=\n##END="); ++size) {
    EXPECT_FALSE(Read(whole.substr(0, size)).ok()) << size;
  }
}

TEST(Jcamp, HugeCountsAreRefusedAtOnce) {
  EXPECT_THAT(Converted(Block("10As99999999999999")), HasSubstr("more than the 7 points"));
  EXPECT_THAT(Converted(Block("10As99999999999999", "1e12")), HasSubstr("limit of 1000000"));
}

}  // namespace
}  // namespace curvegp
