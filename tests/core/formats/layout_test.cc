#include "tests/core/formats/reading.h"

namespace curvegp {
namespace {

using testing::HasSubstr;

TEST(TwoColumns, AreOneSampleNamedAfterTheFile) {
  for (const char* saved : {
           "850,1.5\n852,2\n854,2.5\n",
           "850 1,5\n852 2\n854 2,5\n",
           "Wavelength (nm);Absorbance\n850;1,5\n852;2\n854;2,5\n",
           "TITLE,oil\nNPOINTS,3\nXYDATA\n850,1.5\n852,2\n854,2.5\n\nOperator,me\n",
           ">>>>>Begin Spectral Data<<<<<\n850\t1.5\n852\t2\n854\t2.5\n>>>>>End<<<<<\n",
           "Pixel,Wavelength,Counts\n0,850,1.5\n1,852,2\n2,854,2.5\n",
           "nm,y,note\n850,1.5,ok\n852,2,\n854,2.5,ok\n",
           "abs,nm\n1.5,850\n2,852\n2.5,854\n",
       }) {
    EXPECT_EQ(Converted(saved, "oil 1.txt"), "id,850,852,854\noil 1,1.5,2,2.5\n") << saved;
  }
}

TEST(TwoColumns, StateTheirUnits) {
  ASSERT_OK_AND_ASSIGN(const auto records, Read("cm-1,%T\n4000,99\n3998,98\n"));
  EXPECT_EQ(records.at(0).sample.curves.at(0).units, (Units{"1/cm", "transmittance"}));
}

TEST(TwoColumns, DamageIsRefusedNotSkipped) {
  EXPECT_THAT(Converted("850,x\n852,2\n854,3\n"), HasSubstr(R"(row 1, column 2: "x" is not a)"));
  EXPECT_THAT(Converted("850,1\n852,2\nxx,3\n856,4\n858,5\n"), HasSubstr("row 3: \"xx\" is not a"));
  EXPECT_THAT(Converted("850,1\n852,2\n854,3\n85"), HasSubstr("cut short"));
  EXPECT_THAT(Converted("850,1\n852,2\n852,3\n"), HasSubstr("twice"));
}

TEST(SampleRows, WithEmptyCellsAreNeverTakenForTheHeaderOrTheAxis) {
  EXPECT_EQ(Converted("a@1,a@2,a@3,a@4,a@5\n,7,2,9,4\n5,3,8,1,6\n2,6,1,7,\n"),
            "id,a@1,a@2,a@3,a@4,a@5\n1,,7,2,9,4\n2,5,3,8,1,6\n3,2,6,1,7,\n");
  ASSERT_OK_AND_ASSIGN(const auto sparse, Read("850,852,854,856\n,,5,\n,7,,\n3,,,\n,,,4\n,2,,1\n"));
  ASSERT_EQ(sparse.size(), 5);
  EXPECT_EQ(sparse[4].sample.curves.at(0).grid, Grid({852, 856}));
}

TEST(SampleColumns, GiveTheTransposedTable) {
  constexpr char kClean[] = "id,acid,850,852\na,0.4,1,3\nb,0.5,2,4\n";
  EXPECT_EQ(Converted(SampleFile("columns.tsv")), kClean);
  EXPECT_EQ(Converted("id,a,b\nacid,0.4,0.5\n850,1,2\n852,3,4\n"), kClean);
  EXPECT_EQ(Converted(",a,b\nacid,0.4,0.5\nX850,1,2\nX852,3,4\n"), kClean);
  EXPECT_EQ(Converted("nm,a,b\n850,1,2\n852,3,4\nacid,0.4,0.5\n"), kClean);
}

TEST(SampleColumns, KeepNamesThatEndLikeAUnit) {
  EXPECT_EQ(Converted("nm,Oil A,A\n850,1,2\n852,3,4\n"), "id,850,852\nOil A,1,3\nA,2,4\n");
}

TEST(SampleColumns, MayBeNumbered) {
  EXPECT_EQ(Converted("wavelength,1,2\n850,1,2\n851,3,4\n"), "id,850,851\n1,1,3\n2,2,4\n");
  EXPECT_EQ(Converted("id,1,2\nfat,7,8\n850,1,2\n851,3,4\n"), "id,fat,850,851\n1,7,1,3\n2,8,2,4\n");
  EXPECT_EQ(Converted("id,1,2\nre@1,1,2\nre@10,3,4\n"), "id,re@1,re@10\n1,1,3\n2,2,4\n");
  EXPECT_EQ(Converted(",S1,S2,S3\n850,1,2,3\n852,4,5,6\n"), "id,850,852\nS1,1,4\nS2,2,5\nS3,3,6\n");
}

TEST(SampleColumns, MayEachHaveTheirOwnAxis) {
  EXPECT_EQ(Converted("a,,b,\nWavelength (nm),Abs,Wavelength (nm),Abs\n850,1,850,2\n852,3,854,4\n"),
            "id,850,852,854\na,1,3,\nb,2,,4\n");
}

TEST(SampleRows, AreNotMistakenForColumns) {
  for (const char* clean : {"id,1,2,3\n101,4,5,6\n102,7,8,9\n", "id,850,852\n10,1,2\n20,3,4\n",
                            "id,1,2,3\n10,4,5,6\n20,7,8,9\n", "id,x1,850,852\n1,9,1,2\n"}) {
    EXPECT_EQ(Converted(clean), clean);
  }
  EXPECT_EQ(Converted("850,852,854\n1,2,3\n4,5,6\n"), "id,850,852,854\n1,1,2,3\n2,4,5,6\n");
}

TEST(SampleRows, StayRowsWhenAnySubsetOfIdsIsTaken) {
  for (const bool every_fifth : {false, true}) {
    std::string table = "id,1,2,3\n";
    for (int id = 200; id < 500; ++id) {
      if ((id % 5 == 0) == every_fifth) table += fmt::format("{},0.5,1,2\n", id);
    }
    EXPECT_EQ(Converted(table), table);
  }
}

TEST(Layout, WhatCannotBeToldIsRefused) {
  EXPECT_THAT(Converted("850,1,9\n852,3,4\n854,5,6\n"), HasSubstr("no header"));
  EXPECT_THAT(Converted("f,Z1,Z2\n1,1,1\n10,2,2\n100,3,3\n"), HasSubstr("looks like impedance"));
  EXPECT_THAT(Converted("id,fat\n1,20\n2,30\n"), HasSubstr("no curves"));
  EXPECT_THAT(Converted("id,nm,y\na,850,1\na,852,2\nb,850,3\nb,852,4\n"), HasSubstr("Pivot"));
}

TEST(Folders, AreReadInNumericalOrderWithoutWhatIsNotData) {
  const ScratchFolder folder;
  for (const char* name : {"s10.csv", "s2.csv", "more/s2.csv"})
    folder.Write(name, "850,1\n852,2\n");
  for (const char* name : {".DS_Store", "README.txt", "s2.spa", "plot.PNG"})
    folder.Write(name, "?");
  folder.Write("lab.csv", "file,fat\ns2.csv,20\n");
  const std::vector<std::string> paths = {folder.path()};
  EXPECT_EQ(Clean(ReadAllRecords(paths)), "id,850,852\nmore/s2,1,2\ns2,1,2\ns10,1,2\n");
  folder.Write("s3.mpr", "BIO-LOGIC MODULAR FILE");
  EXPECT_THAT(Clean(ReadAllRecords(paths)), HasSubstr("s3.mpr: it is a binary BioLogic file"));
}

}  // namespace
}  // namespace curvegp
