/* The clock behind timeGetTime and its kin. It starts at zero, because programs keep its readings in floats.
 *
 * In a captured run it is not the real one: each frame lasts a sixtieth of a second, or as long as the
 * program waited during it if that is more. So every run sees the same times, and one that waits for the
 * clock ends. */
#ifndef NF_WIN32_CLOCK_H
#define NF_WIN32_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

enum { NF_TICKS_PER_MILLISECOND = 6000, NF_TICKS_PER_SECOND = 1000 * NF_TICKS_PER_MILLISECOND };

bool nf_win32_clock_is_fixed(void);

/* The program has found nothing to do. From the second time in a frame, that moves the fixed clock on. */
void nf_win32_clock_idle(void);

#endif
