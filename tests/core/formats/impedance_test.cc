#include <algorithm>
#include <numeric>
#include <random>

#include "tests/core/formats/reading.h"

namespace curvegp {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kSweep[] =
    "id,re@1000,re@100,re@10,im@1000,im@100,im@10\ndata,0.5,1.5,2,0.25,-0.5,-1\n";
constexpr const char* kInstruments[] = {"gamry.dta", "biologic.mpt", "zplot.z", "autolab.txt"};

TEST(Potentiostats, EveryFormatGivesTheTrueSign) {
  for (const char* name : kInstruments) EXPECT_EQ(Converted(SampleFile(name)), kSweep) << name;
}

TEST(Potentiostats, ACutFileIsRefusedOrKeepsOnlyWholeRows) {
  for (const char* name : kInstruments) {
    const std::string whole = SampleFile(name);
    for (size_t size = 20; size < whole.size(); ++size) {
      const auto records = Read(whole.substr(0, size));
      if (!records.ok() || records->at(0).sample.curves[1].values.size() == 1) continue;
      std::vector<double> expected = {0.25, -0.5, -1};
      expected.resize(records->at(0).sample.curves[1].values.size());
      EXPECT_EQ(records->at(0).sample.curves[1].values, expected) << name << " cut at " << size;
    }
  }
}

TEST(Potentiostats, DamageIsNamed) {
  const std::string gamry = SampleFile("gamry.dta");
  EXPECT_THAT(Converted(With(gamry, "\t-0.5\t-18.4\t10", "")),
              HasSubstr("line 13: it has 3 values"));
  EXPECT_THAT(Converted(With(gamry, "\t1\t100", "garbage\n\t1\t100")), HasSubstr("damaged"));
  EXPECT_THAT(Converted(With(gamry, "\nZCURVE", "\nCURVE")), HasSubstr("no impedance table"));
  EXPECT_THAT(Converted(With(SampleFile("biologic.mpt"), "freq/Hz\t", "")), HasSubstr("freq/Hz"));
  EXPECT_THAT(Converted(With(SampleFile("zplot.z"), "1.5", "1.x")), HasSubstr("not a number"));
}

TEST(ImpedanceRows, ReadTheSameUnderAnyHeader) {
  for (const char* saved : {
           "1000,0.5,0.25\n100,1.5,-0.5\n10,2,-1\n",
           "# freq re im\n1000 0.5 0.25\n100 1.5 -0.5\n10 2 -1\n",
           "Freq (Hz)  Z' (Ohm)  -Z'' (Ohm)\n1000  0,5  -0,25\n100  1,5  0,5\n10  2  1\n",
           "Index;Frequency (Hz);Z' (Ω);-Z'' (Ω);Z (Ω)\n1;1000;0,5;-0,25;9\n2;100;1,5;0,5;9\n"
           "3;10;2;1;9\n",
           "A.C. Impedance\nInit E (V) = 0\n\nFreq/Hz, Z'/ohm, Z\"/ohm\n\n1e3, .5, .25\n"
           "1e2, 1.5, -.5\n10, 2, -1\n",
           "ZIMAG,Zreal,f\nmohm,mohm,kHz\n250,500,1\n-500,1500,0.1\n-1000,2000,0.01\n",
       }) {
    EXPECT_EQ(Converted(saved), kSweep) << saved;
  }
}

TEST(ImpedanceRows, ModulusAndPhaseBecomeParts) {
  ASSERT_OK_AND_ASSIGN(const auto records, Read("freq,|Z|,-Phase (°)\n100,2,30\n10,4,90\n"));
  EXPECT_THAT(records.at(0).sample.curves.at(1).values,
              ElementsAre(DoubleNear(-1, 1e-12), DoubleNear(-4, 1e-12)));
}

TEST(ImpedanceRows, AnUnlabelledPositiveColumnIsAmbiguous) {
  EXPECT_THAT(Converted("1000,1,1\n100,2,2\n10,3,4\n"), HasSubstr("freq,re,-im"));
}

TEST(ImpedanceRows, IdsAndConstantColumnsAreKept) {
  EXPECT_EQ(Converted(SampleFile("sweeps.csv")),
            "id,soh,re@1000,re@100,im@1000,im@100\na,91,0.5,1.5,0.25,-0.5\nb,80,0.6,0."
            "7000000000000001,-0.1,-0.2\n");
}

std::vector<std::vector<double>> SweepsOf(const std::vector<double>& frequencies) {
  std::string text = "freq,re,im\n";
  for (const double frequency : frequencies) text += fmt::format("{},1,-1\n", frequency);
  const std::vector<Record> records = Read(text).value();
  std::vector<std::vector<double>> sweeps;
  for (const Record& record : records) {
    const auto positions = record.sample.curves[0].grid.positions();
    sweeps.emplace_back(positions.begin(), positions.end());
  }
  return sweeps;
}

TEST(Sweeps, EndWhereTheFrequencyTurnsBack) {
  const std::vector<double> down = {100, 10, 1};
  EXPECT_THAT(SweepsOf({100, 10, 1, 100, 10, 1}), ElementsAre(down, down));
  EXPECT_THAT(SweepsOf({100, 10, 1, 1, 10, 100}), ElementsAre(down, ElementsAre(1, 10, 100)));
  EXPECT_THAT(SweepsOf({100, 10, 1, 1, 100, 10, 1}), ElementsAre(down, down));
  EXPECT_THAT(SweepsOf({100, 10, 10, 1}), ElementsAre(down));
}

TEST(Sweeps, ShuffledRowsAreOneSweep) {
  std::vector<double> frequencies(40);
  std::iota(frequencies.begin(), frequencies.end(), 1);
  std::shuffle(frequencies.begin(), frequencies.end(), std::mt19937(1));
  EXPECT_THAT(SweepsOf(frequencies), ElementsAre(frequencies));
}

TEST(Sweeps, RowsOfSeveralUnnamedSamplesAreRefused) {
  EXPECT_THAT(Converted("f,re,im\n10,1,-1\n10,2,-2\n1,3,-3\n1,4,-4\n"),
              HasSubstr("keep repeating"));
}

}  // namespace
}  // namespace curvegp
