// Two years of weekly weather at stations on a hilly plain.
#pragma once

#include <cstdint>

#include "curvegp/core/simulation/simulation.h"

namespace curvegp {

// The curves "temp" (Celsius) and "humidity" (percent) over weeks 1 to 104, with the columns
// "longitude", "latitude" and "altitude" (metres). Both curves follow the season and the same few
// weather systems. Both also depend on how sheltered a station is, which no column tells.
Simulation SimulateWeather(size_t stations, uint64_t seed);

}  // namespace curvegp
