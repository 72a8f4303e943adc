#pragma once

#include <cstddef>

namespace curvegp::wire {

// What answering a request will take, as far as can be told beforehand. Memory is never
// understated.
struct Demand {
  // In multiplications, of which a core does several billion a second.
  size_t work = 0;
  // The most memory in use, the response's message included.
  size_t working_bytes = 0;
  // The size of that message once it is serialised.
  size_t answer_bytes = 0;
};

}  // namespace curvegp::wire
