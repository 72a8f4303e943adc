#include "curvegp/core/formats/references.h"

#include "tests/core/formats/reading.h"

namespace curvegp {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

class References : public testing::Test {
 protected:
  // The samples' fat, as "id=fat id=fat ", or the error.
  std::string Join(std::string_view table) {
    std::string joined;
    const auto notes = ReadJoined(std::vector<std::string>{folder_.path()},
                                  folder_.Write("lab.csv", table), [&](Record record) {
                                    joined +=
                                        record.sample.id + "=" + record.Text("fat").value() + " ";
                                    return absl::OkStatus();
                                  });
    notes_ = notes.value_or(std::vector<std::string>());
    return notes.ok() ? joined : std::string(Message(notes.status()));
  }

  ScratchFolder folder_;
  std::vector<std::string> notes_;
};

TEST_F(References, JoinByIdWhateverItsCaseOrAccentsOrZeros) {
  folder_.Write("spectra.csv", "id,850,852\nA,1,2\ncafé,1,2\n007,1,2\n1.5,1,2\n");
  EXPECT_EQ(Join("Lab results\nFat;Sample\n3;7\n1;a\n2;CAFE\u0301\n4;1.5\n"),
            "A=1 café=2 007=3 1.5=4 ");
  EXPECT_THAT(notes_, ElementsAre());
}

TEST_F(References, JoinByFileNameOrTitle) {
  for (const char* name : {"a.txt", "b.txt", "c.txt"}) folder_.Write(name, "850,1\n852,2\n");
  folder_.Write("d.jdx", SampleFile("blocks.jdx"));
  EXPECT_EQ(Join("file,fat\na,1\nB.TXT,2\nC:\\runs\\c.spa,3\nd#1,4\nrape,5\n"),
            "a=1 b=2 c=3 d#1=4 d#2=5 ");
}

TEST_F(References, ReportUnmatchedAndRepeatedIds) {
  folder_.Write("spectra.csv", "id,fat,850,852\na,9,1,2\nb,,1,2\na,,1,2\n");
  EXPECT_EQ(Join("id,fat\na,1\nz,2\na,1.0\n"), "a=1 b= a=1 ");
  EXPECT_THAT(notes_,
              ElementsAre(EndsWith("no row here (1): \"b\""), EndsWith("no sample (1): \"z\""),
                          EndsWith("this table (1): \"a\""), EndsWith("a row (1): \"a\""),
                          EndsWith("replaced (1): \"a\"")));
}

TEST_F(References, RefuseConflictsAndTablesThatMatchNothing) {
  folder_.Write("spectra.csv", "id,850,852\na,1,2\n");
  EXPECT_THAT(Join("id,fat\na,1\nA,2\n"), HasSubstr("row 3: the id \"A\" is repeated"));
  EXPECT_THAT(Join("id,fat\nx,1\n"), HasSubstr("It has \"x\"; the samples are \"a\""));
}

}  // namespace
}  // namespace curvegp
