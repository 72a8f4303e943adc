// What a model has learned, as functions to plot.
#pragma once

#include <string>
#include <vector>

namespace curvegp {

// A function of one variable.
struct Profile {
  enum class Kind {
    // How far the prediction moves when the curve moves by its usual spread at one position.
    kSensitivity,
    // GP-IND's beta(t), over the curve's axis.
    kCoefficient,
    // GP-IND's link, over the index.
    kLink,
    // One of GP-FAM's additive functions, over a principal component's score.
    kComponent,
  };

  Kind kind = Kind::kSensitivity;
  // The name of the input curve that the profile belongs to.
  std::string curve = {};
  // For kComponent, the principal component, counted from 1.
  int component = 0;
  std::vector<double> x = {};
  std::vector<double> mean = {};
  // Empty for kSensitivity.
  std::vector<double> stddev = {};
};

// GP-FGAM's f(x, t), whose mean along a preprocessed curve x(t) is that curve's contribution.
struct Surface {
  std::string curve = {};
  std::vector<double> x = {};
  std::vector<double> t = {};
  // f(x[i], t[j]) is at i * t.size() + j.
  std::vector<double> mean = {};
  std::vector<double> stddev = {};
};

// What one member of the model average has learned. Values are in the units of the transformed
// target or of its score, about its mean. For classes, positive values favour the first side of the
// member's binary classifier.
struct MemberExplanation {
  std::string family = {};
  std::string preprocessing = {};
  double weight = 0;
  std::vector<Profile> profiles = {};
  std::vector<Surface> surfaces = {};
  // The name of the binary classifier, or of the response curve's score, that the member predicts.
  // Empty if the target is a number.
  std::string latent = {};
};

struct Explanation {
  std::string target = {};
  // One profile per input curve, for the whole model average, in the target's units or in
  // probability.
  std::vector<Profile> sensitivities = {};
  // Grouped by latent, and sorted by descending weight within each. A family with nothing to draw
  // has no profiles and no surfaces.
  std::vector<MemberExplanation> members = {};
};

}  // namespace curvegp
