#include "curvegp/core/arc/segmentation.h"

#include <algorithm>
#include <cmath>

#include "curvegp/core/arc/track_filter.h"
#include "curvegp/core/gp/optimizer.h"
#include "curvegp/core/status.h"

namespace curvegp::arc {
namespace {

constexpr int kMaxRounds = 8;
// A priori, the pace changes once in this many legs, or once in a shorter track.
constexpr size_t kLegsInSpell = 100;
// A logger's usual step seldom hides a pause. One this many times as long often does.
constexpr double kStepsInGap = 20;

// Zero, and powers of two from `highest` down.
std::vector<double> Ladder(double highest, int rungs_per_octave, int octaves) {
  std::vector<double> ladder = {0};
  for (int i = 0; i < rungs_per_octave * octaves; ++i) {
    ladder.push_back(highest * std::exp2(-static_cast<double>(i) / rungs_per_octave));
  }
  return ladder;
}

// Alternates between the track's model and its legs, each the most probable given the other.
class Segmentation {
 public:
  Segmentation(std::span<const Observation> fixes, std::vector<double> rates)
      : fixes_(fixes), rates_(std::move(rates)) {
    std::vector<double> steps;
    for (size_t i = 0; i + 1 < fixes.size(); ++i) steps.push_back(Duration(i));
    usual_step_ = OrderStatistic(steps, 0.5);
  }

  // A track that is first taken to move throughout may stay so, with its receiver's drift for
  // movement. So the search also starts from a guess at the stops.
  absl::StatusOr<std::vector<Leg>> Run(const Cancelled& cancelled) const {
    CURVEGP_ASSIGN_OR_RETURN(const Solution moving,
                             Descend(std::vector<Leg>(fixes_.size() - 1), cancelled));
    CURVEGP_ASSIGN_OR_RETURN(const Solution stopping, Descend(GuessStops(), cancelled));
    return stopping.cost < moving.cost ? stopping.legs : moving.legs;
  }

 private:
  struct Solution {
    std::vector<Leg> legs;
    // The negative log probability of the legs and the fixes, less a constant.
    double cost = 0;
  };

  absl::StatusOr<Solution> Descend(std::vector<Leg> legs, const Cancelled& cancelled) const {
    const std::vector<Parameter> priors = Priors();
    Vector point = Starts(priors);
    for (int round = 1;; ++round) {
      CURVEGP_ASSIGN_OR_RETURN(
          const Minimum minimum,
          Minimize(Likelihood(legs, cancelled), priors, {.starts = {point}, .tolerance = 0.01}));
      point = minimum.point;
      Solution next = Viterbi(ModelAt(point));
      if (next.legs == legs || round == kMaxRounds) return next;
      legs = std::move(next.legs);
    }
  }

  // Stops where the track gets nowhere in the time of several fixes, compared with its usual best.
  std::vector<Leg> GuessStops() const {
    constexpr size_t kReach = 5;
    constexpr double kSlowShare = 0.3;
    std::vector<double> speeds;
    for (size_t i = 0; i + 1 < fixes_.size(); ++i) {
      const Observation& from = fixes_[i - std::min(i, kReach)];
      const Observation& to = fixes_[std::min(i + 1 + kReach, fixes_.size() - 1)];
      speeds.push_back((to.values - from.values).norm() / (to.time - from.time));
    }
    const double slow = kSlowShare * OrderStatistic(speeds, 0.9);
    std::vector<Leg> legs;
    for (const double speed : speeds) legs.push_back({.rate = speed < slow ? 0.0 : 1.0});
    return legs;
  }

  double Duration(size_t leg) const { return fixes_[leg + 1].time - fixes_[leg].time; }

  double Advance(const TrackModel& model, size_t i, const Leg& leg, TrackFilter& filter) const {
    if (leg.turns) filter.ForgetVelocity(model);
    return filter.Advance(model, fixes_[i + 1], leg.rate * leg.moving_share * Duration(i));
  }

  static TrackModel ModelAt(const Vector& point) {
    const Vector values = point.array().exp();
    return {values[0], values[1], values[2], values[3], values[4]};
  }

  // Weak priors on the logarithms of the model's values, about scales that the fixes give.
  std::vector<Parameter> Priors() const {
    double squares = 0;
    for (size_t i = 0; i + 1 < fixes_.size(); ++i) {
      const double share = std::min(usual_step_ / Duration(i), 1.0);
      squares += share * share * (fixes_[i + 1].values - fixes_[i].values).array().square().mean();
    }
    const double step_variance = squares / static_cast<double>(fixes_.size() - 1);
    const auto around = [](double value, double reach, double stddev) {
      return Parameter{std::log(value), std::log(value) - reach, std::log(value) + reach, stddev};
    };
    return {around(step_variance / (usual_step_ * usual_step_), 12, 3),
            around(20 * usual_step_, 8, 2), around(1e-2 * step_variance, 14, 4),
            around(1e-2 * step_variance, 14, 4), around(10 * usual_step_, 4, 1)};
  }

  Objective Likelihood(std::span<const Leg> legs, const Cancelled& cancelled) const {
    const auto value = [this, legs](const Vector& point) {
      const TrackModel model = ModelAt(point);
      TrackFilter filter(model, fixes_.front());
      double sum = 0;
      for (size_t i = 0; i < legs.size(); ++i) sum += Advance(model, i, legs[i], filter);
      return sum;
    };
    return [value, &cancelled](const Vector& point, Vector& gradient) -> absl::StatusOr<double> {
      constexpr double kStep = 1e-3;
      CURVEGP_RETURN_IF_ERROR(CheckCancelled(cancelled));
      for (Index i = 0; i < gradient.size(); ++i) {
        const Vector step = kStep * Vector::Unit(point.size(), i);
        gradient[i] = (value(point + step) - value(point - step)) / (2 * kStep);
      }
      return value(point);
    };
  }

  // Viterbi's algorithm, with a filter for each rate's best path so far. Half of the changes of
  // rate are stops, a priori. Apart from those, any one leg may hold a pause.
  Solution Viterbi(const TrackModel& model) const {
    struct Survivor {
      TrackFilter filter;
      double cost = 0;
    };
    struct Link {
      size_t previous = 0;
      Leg leg = {};
    };
    static const std::vector<double> kShares = Ladder(std::sqrt(0.5), 2, 14);
    const size_t count = fixes_.size() - 1;
    const auto change_cost = [&](size_t to) {
      return std::log(static_cast<double>(2 * std::min(count, kLegsInSpell) *
                                          (rates_[to] == 0 ? 1 : rates_.size() - 1)));
    };
    std::vector<Survivor> survivors(rates_.size(), {TrackFilter(model, fixes_.front())});
    std::vector<std::vector<Link>> links(count, std::vector<Link>(rates_.size()));
    const auto cheapest = [&]() -> size_t {
      return std::ranges::min_element(survivors, {}, &Survivor::cost) - survivors.begin();
    };
    for (size_t i = 0; i < count; ++i) {
      const std::vector<Survivor> before = survivors;
      const size_t best = cheapest();
      const auto consider = [&](size_t from, size_t to, double prior_cost, double share,
                                bool turns) {
        const Leg leg{rates_[to], share, turns};
        Survivor next = before[from];
        next.cost += prior_cost + Advance(model, i, leg, next.filter);
        if (!(next.cost < survivors[to].cost)) return;
        survivors[to] = next;
        links[i][to] = {from, leg};
      };
      for (size_t to = 0; to < rates_.size(); ++to) {
        survivors[to].cost = HUGE_VAL;
        consider(to, to, 0, 1, false);
        if (to == best) continue;
        consider(best, to, change_cost(to), 1, false);
        if (rates_[best] == 0) consider(best, to, change_cost(to), 1, true);
      }
      const double pause_odds = -std::expm1(-Duration(i) / (kStepsInGap * usual_step_));
      const bool is_gap = Duration(i) > 2 * usual_step_;
      // A track slows before it pauses, so the path that wins across a gap need not lead before it.
      for (size_t state = 0; state < rates_.size(); ++state) {
        if (state != best && !is_gap) continue;
        for (const double share : kShares) {
          // Pauses that fill a gap but for one step are all alike, so they pool their probability.
          const bool fills_gap = is_gap && share * Duration(i) <= usual_step_;
          const double choices = fills_gap ? 2 : static_cast<double>(kShares.size());
          // Held to its old direction, a track that stood for most of a gap would lose to a detour.
          consider(state, state, std::log(choices / pause_odds), share, is_gap && share < 0.4);
        }
      }
    }
    std::vector<Leg> legs(count);
    for (size_t i = count, state = cheapest(); i-- > 0; state = links[i][state].previous) {
      legs[i] = links[i][state].leg;
    }
    return {legs, survivors[cheapest()].cost};
  }

  std::span<const Observation> fixes_;
  std::vector<double> rates_;
  double usual_step_ = 0;
};

}  // namespace

double OrderStatistic(std::vector<double> values, double level) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(level * static_cast<double>(values.size()))];
}

absl::StatusOr<std::vector<Leg>> FindLegs(std::span<const Observation> fixes, bool one_pace,
                                          const Cancelled& cancelled) {
  return Segmentation(fixes, one_pace ? Ladder(1, 1, 1) : Ladder(8, 1, 12)).Run(cancelled);
}

}  // namespace curvegp::arc
