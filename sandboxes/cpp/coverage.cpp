// Linked into a coverage build. The compiler calls the first function in each basic block, and when the program exits
// the second writes a number for each block that ran, which also tells once from a few times and from many.

#include <cstdint>
#include <cstdio>

#if !__has_attribute(no_sanitize_coverage)
#error "a coverage build needs g++ 12 or later"
#endif

static const unsigned SLOTS = 1 << 18;
static unsigned char hits[SLOTS];

extern "C" __attribute__((no_sanitize_coverage)) void __sanitizer_cov_trace_pc() {
  // The distance from this function is the same wherever the program is loaded.
  std::uintptr_t place = (std::uintptr_t)__builtin_return_address(0) - (std::uintptr_t)__sanitizer_cov_trace_pc;
  unsigned char& count = hits[place / 4 % SLOTS];
  count += count < 255;
}

__attribute__((destructor, no_sanitize_coverage)) static void report() {
  std::FILE* file = std::fopen("nearmiss.coverage", "w");
  if (!file) return;
  for (unsigned slot = 0; slot < SLOTS; slot++) {
    if (hits[slot]) std::fprintf(file, "%u\n", 4 * slot + (hits[slot] > 1) + (hits[slot] > 3) + (hits[slot] > 15));
  }
  std::fclose(file);
}
