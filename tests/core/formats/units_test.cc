#include "curvegp/core/curves/units.h"

#include "tests/testing.h"

namespace curvegp {
namespace {

double Changed(double value, std::string_view from, std::string_view to) {
  return ChangeOfUnit(from, to).value()(value);
}

TEST(Units, ScaleWithinOneQuantity) {
  EXPECT_DOUBLE_EQ(Changed(2.5, "µm", "NANOMETERS"), 2500);
  EXPECT_DOUBLE_EQ(Changed(3, "kHz", "hz"), 3000);
  EXPECT_DOUBLE_EQ(Changed(25, "mΩ", "Ohms"), 0.025);
}

TEST(Units, LetterCaseTellsMilliFromMega) {
  EXPECT_DOUBLE_EQ(Changed(1, "MHz", "mHz"), 1e9);
  EXPECT_DOUBLE_EQ(Changed(1, "MOhm", "mOhm"), 1e9);
}

TEST(Units, WavelengthIsTheReciprocalOfWavenumber) {
  EXPECT_DOUBLE_EQ(Changed(2500, "nm", "cm⁻¹"), 4000);
  EXPECT_DOUBLE_EQ(Changed(4000, "1/CM", "um"), 2.5);
}

TEST(Units, UnstatedOrEqualUnitsChangeNothing) {
  EXPECT_TRUE(ChangeOfUnit("", "nm")->identity());
  EXPECT_TRUE(ChangeOfUnit("A", "ABSORBANCE")->identity());
  EXPECT_TRUE(ChangeOfUnit("Counts", "counts")->identity());
}

TEST(Units, DifferentQuantitiesAreRefused) {
  EXPECT_TRUE(Refused(ChangeOfUnit("%T", "absorbance"), R"("%T" cannot be converted to "abs)"));
  EXPECT_TRUE(Refused(ChangeOfUnit("counts", "nm"), "counts"));
}

}  // namespace
}  // namespace curvegp
