/* Control over inlining, for the paths on which a call costs as much as the work. Part of the
 * prelude of generated C. */
#ifndef PLAIT_BASE_INLINE_H
#define PLAIT_BASE_INLINE_H

#define PL_INLINE static inline __attribute__((always_inline))
#define PL_APART static __attribute__((noinline))
#define PL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PL_RARELY(condition) __builtin_expect(!!(condition), 0)

#endif
