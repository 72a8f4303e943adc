#include "curvegp/core/formats/table.h"

#include "tests/core/formats/reading.h"

namespace curvegp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kClean[] = "id,fat,850,852.5,854\nA 1,22.5,2.617,1234.5,-0.5\nB,,2.5,,3\n";

TEST(SampleRows, GiveIdsFieldsAndCurves) {
  ASSERT_OK_AND_ASSIGN(const std::vector<Record> records, Read(kClean));
  ASSERT_EQ(records.size(), 2);
  EXPECT_EQ(records[0].sample.id, "A 1");
  EXPECT_EQ(records[0].Number("FAT").value(), 22.5);
  EXPECT_EQ(records[1].Number("fat").value(), std::nullopt);
  EXPECT_TRUE(Fails(records[0].Number("oil"), absl::StatusCode::kNotFound, R"(there are "fat")"));
  EXPECT_THAT(records[0].sample.curves.at(0).values, ElementsAre(2.617, 1234.5, -0.5));
  EXPECT_EQ(records[1].sample.curves.at(0).grid, Grid({850, 854}));
}

TEST(SampleRows, CompleteRowsShareOneGridAndAreNumbered) {
  ASSERT_OK_AND_ASSIGN(const auto records, Read("y,RE@1,re@10,-im@1,-im@10\n1,1,2,3,4\n2,5,6,7,8"));
  EXPECT_EQ(records.at(0).sample.curves.at(1).grid.positions().data(),
            records.at(1).sample.curves.at(1).grid.positions().data());
  EXPECT_EQ(Clean(records), "id,y,re@1,re@10,im@1,im@10\n1,1,1,2,-3,-4\n2,2,5,6,-7,-8\n");
}

TEST(SampleRows, ReadTheSameHoweverTheyWereSaved) {
  for (const char* saved : {
           kClean,
           "\ufeffID;fat;850;852,5;854\r\nA 1;22,5;2,617;1234,5;-0,5\r\nB;;2,5;NA;3",
           "id\tfat\t850\t852.5\t854\rA 1\t22,5\t2,617\t1.234,5\t−0,5\rB\t\t2,5\t\t3\r",
           "Report,,,,\n\nBy,me\nid,fat,X850,X852.5,X854\n-,%,,,\nA "
           "1,22.5,2.617,1234.5,-.5\nB,,2.5,,3",
           "id,fat,850,852.5,854,\nA 1, 22.5, 2.617,\"1,234.5\",-.5,\n,,,\nB,n/a,+2.5,,3E+000,\n# "
           "end",
           "sep=;\n;fat;850 nm;852.5nm;854 (nm)\n\"A 1\";22.5;2.617;1234.5;-0.5\nB;;2.5;;3\n",
           "fat X850 X852.5 X854\n\"A 1\" 22.5 2.617 1234.5 -0.5\n\"B\" NA 2.5 NA 3\n",
       }) {
    EXPECT_EQ(Converted(saved), kClean) << saved;
  }
}

TEST(SampleRows, TheOrderOfPositionsTellsThousandsFromDecimals) {
  EXPECT_EQ(Converted("id,990,\"1,000\",\"1,010\"\na,0.5,0.25,2\n"),
            "id,990,1000,1010\na,0.5,0.25,2\n");
  EXPECT_EQ(Converted("id;re@1.000;re@100;re@10\na;0,5;0,25;2\n"),
            "id,re@1000,re@100,re@10\na,0.5,0.25,2\n");
  EXPECT_EQ(Converted("id;1;1.125;2\na;0,5;0,25;2\n"), "id,1,1.125,2\na,0.5,0.25,2\n");
  EXPECT_TRUE(Refused(Read("id;1.100;1.102;1.104\na;0,5;0,25;2\n"), "\"1.100\" is ambiguous"));
}

TEST(SampleRows, ABadRowFailsAlone) {
  ASSERT_OK_AND_ASSIGN(const auto records,
                       Read("id,1,2,3\na,n/a?,1,2\nb,1,2,3\nc,1,2\nd,1,5,2,3\ne,NaN,1,2\n"
                            "f,\"1,234\",1.5,2\nTotal,1,2,3\n"));
  ASSERT_EQ(records.size(), 7);
  EXPECT_TRUE(Refused(records[0].status, R"(data.csv, row 2, column "1": "n/a?" is not a number)"));
  EXPECT_OK(records[1].status);
  EXPECT_TRUE(Refused(records[2].status, "cut short"));
  EXPECT_TRUE(Refused(records[3].status, "decimal comma needs quotes"));
  EXPECT_TRUE(Refused(records[4].status, "not a number"));
  EXPECT_TRUE(Refused(records[5].status, "ambiguous"));
  EXPECT_TRUE(Refused(records[6].status, "sums other rows"));
}

TEST(SampleRows, FaultsOfTheWholeFileNameTheirCause) {
  EXPECT_THAT(Converted(""), HasSubstr("empty"));
  EXPECT_THAT(Converted("id,fat,850,852\n"), HasSubstr("no samples"));
  EXPECT_THAT(Converted("id,850,850.0,1\na,1,2,3\n"), HasSubstr(R"("850.0" is there twice)"));
  EXPECT_THAT(Converted("id,850,852\n\"a,1,2\nb,3,4\n"), HasSubstr("row 2: a quotation mark"));
  EXPECT_THAT(Converted("PK\x03\x04 and so on"), HasSubstr("Save the sheet as CSV"));
  EXPECT_THAT(Converted(std::string(100, '\x01')), HasSubstr("binary file"));
}

TEST(ReadRow, UndoesQuotes) {
  const auto cells = [](std::string_view text, char separator) {
    LineReader lines = LineReader::FromBytes(text, "t.csv").value();
    Row row;
    EXPECT_OK(ReadRow(lines, separator, row));
    return std::vector<std::string>(row.cells.begin(), row.cells.end());
  };
  using testing::ElementsAre;
  EXPECT_THAT(cells(R"("a,b", "c ""d""" ,,"",5" disc)", ','),
              ElementsAre("a,b", "c \"d\"", "", "", "5\" disc"));
  EXPECT_THAT(cells("\"two\nlines\"\t\t\"a \"b\" c\"\t", '\t'),
              ElementsAre("two\nlines", "", "a \"b\" c", ""));
  EXPECT_THAT(cells(" \"a b\"  1\t\"c\"", kBlanks), ElementsAre("a b", "1", "c"));
}

TEST(Table, FindsColumnsOfNumbersByName) {
  ASSERT_OK_AND_ASSIGN(LineReader lines,
                       LineReader::FromBytes("Run;7\nY;T (s)\n1,5;0\n2;0,5\n", "y.csv"));
  ASSERT_OK_AND_ASSIGN(Table table, Table::Open(std::move(lines)));
  EXPECT_TRUE(Fails(table.Column("order"), absl::StatusCode::kNotFound, "\"Y\", \"T (s)\""));
  ASSERT_OK_AND_ASSIGN(const size_t t, table.Column("t"));
  std::vector<double> times;
  EXPECT_OK(table.ForEachRow([&](const Row& row) -> absl::Status {
    CURVEGP_ASSIGN_OR_RETURN(times.emplace_back(), table.RequiredNumber(row, t));
    return absl::OkStatus();
  }));
  EXPECT_THAT(times, ElementsAre(0, 0.5));
}

}  // namespace
}  // namespace curvegp
