#include "curvegp/core/formats/class_labels.h"

#include "curvegp/core/formats/schema.h"
#include "tests/testing.h"

namespace curvegp {
namespace {

using std::nullopt;
using testing::ElementsAre;
using testing::HasSubstr;

absl::StatusOr<ClassLabels> Read(const std::vector<std::string>& texts) {
  std::vector<Field> cells;
  for (const std::string& text : texts) cells.push_back(MakeField("kind", text, {}));
  return ReadClassLabels(cells);
}

TEST(ClassLabels, MergeLetterCaseAndSpacingUnderTheCommonestSpelling) {
  ASSERT_OK_AND_ASSIGN(const ClassLabels labels, Read({"Olive oil", "OLIVE  OIL", "Olive oil",
                                                       "Äpfel", "äpfel", "Äpfel", ""}));
  EXPECT_THAT(labels.classes, ElementsAre("Olive oil", "Äpfel"));
  EXPECT_THAT(labels.values, ElementsAre(0, 0, 0, 1, 1, 1, nullopt));
  EXPECT_THAT(labels.notes, ElementsAre(HasSubstr("OLIVE  OIL"), HasSubstr("äpfel")));
}

TEST(ClassLabels, CompareAndSortNumbersByValue) {
  ASSERT_OK_AND_ASSIGN(const ClassLabels labels, Read({"10", "2", "2.0", "2", "other"}));
  EXPECT_THAT(labels.classes, ElementsAre("2", "10", "other"));
}

TEST(ClassLabels, TakeAMinusForAClassOnlyBesideAPlus) {
  EXPECT_THAT(Read({"+", "-", "NA"})->values, ElementsAre(0, 1, nullopt));
  ASSERT_OK_AND_ASSIGN(const ClassLabels labels, Read({"a", "-", "b"}));
  EXPECT_THAT(labels.values, ElementsAre(0, nullopt, 1));
  EXPECT_THAT(labels.notes, ElementsAre(HasSubstr("\"-\" is read as missing")));
}

TEST(ClassLabels, RefuseMeasurementsEvenWhenRepeatedButNotManyNumberedClasses) {
  std::vector<std::string> repeated;
  std::vector<std::string> ages;
  std::vector<std::string> numbered;
  for (int i = 0; i < 100; ++i) {
    repeated.push_back(std::to_string(80 + 0.37 * (i % 20)));
    ages.push_back(std::to_string(20 + i * i / 200));
    numbered.push_back(std::to_string(i % 20));
  }
  EXPECT_TRUE(Refused(Read(repeated), "looks like a measurement"));
  EXPECT_TRUE(Refused(Read(ages), "looks like a measurement"));
  EXPECT_EQ(Read(numbered)->classes.size(), 20);
  EXPECT_TRUE(Refused(Read({"", "NA"}), "has no labels"));
}

}  // namespace
}  // namespace curvegp
