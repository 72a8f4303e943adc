// While it is loaded, OpenBLAS starts a thread for each processor that the program may use. curvegp
// gives those no work, and they would spin for as long as a short command runs. So the program is
// held to one processor until its libraries have been loaded. OPENBLAS_NUM_THREADS would do the
// same, but a program cannot set it for itself in time.
#include <sched.h>

namespace curvegp::cli {
namespace {

cpu_set_t allowed;

void UseOneProcessor() {
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  cpu_set_t current = {};
  CPU_SET(sched_getcpu(), &current);
  sched_setaffinity(0, sizeof current, &current);
}

[[gnu::used, gnu::section(".preinit_array")]] void (*before_libraries)() = UseOneProcessor;

[[gnu::constructor]] void UseAllProcessors() { sched_setaffinity(0, sizeof allowed, &allowed); }

}  // namespace
}  // namespace curvegp::cli
