// The table of numbers in one JCAMP-DX block.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "curvegp/core/curves/sample.h"

namespace curvegp {

// The values of the block's ##FIRSTX, ##LASTX, ##NPOINTS, ##XFACTOR and ##YFACTOR records.
struct JcampParameters {
  std::optional<double> first_x;
  std::optional<double> last_x;
  std::optional<double> points;
  std::optional<double> x_factor;
  std::optional<double> y_factor;
};

// Decodes line by line and applies the format's checks. Errors do not name the place.
class JcampTable {
 public:
  // `form` is "(X++(Y..Y))" or "(XY..XY)".
  static absl::StatusOr<JcampTable> Start(std::string_view form, const JcampParameters& parameters);

  // Decodes one line, from which the caller has removed any "$$" comment.
  absl::Status Add(std::string_view line);
  absl::StatusOr<Curve> Finish() &&;

 private:
  JcampTable(const JcampParameters& parameters, bool pairs)
      : parameters_(parameters), pairs_(pairs) {}

  absl::Status AddPairs(std::string_view line);
  absl::Status AddOrdinates(std::string_view line);
  absl::Status CheckAbscissa(double abscissa);
  absl::Status CheckOrdinate(double ordinate) const;
  absl::Status Append(double ordinate);
  double Position(size_t index) const;

  JcampParameters parameters_;
  bool pairs_;
  // The values as written, before ##XFACTOR and ##YFACTOR are applied. A missing ordinate is NaN.
  std::vector<double> abscissae_;
  std::vector<double> ordinates_;
  // The last line ended in a difference, so the next begins with the same ordinate again.
  bool check_due_ = false;
  // How far the last line's abscissa was from its position.
  double drift_ = 0;
};

}  // namespace curvegp
