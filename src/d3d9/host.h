/* The two habits of Direct3D that belong to Windows itself. */
#ifndef NF_D3D9_HOST_H
#define NF_D3D9_HOST_H

#include <stdint.h>

/* In a 32-bit Windows program, gives the calling thread's x87 unit single precision, rounding to nearest and
 * no exceptions. Old programs' physics and replays were tuned under that. */
void nf_host_set_up_x87(void);

/* A time of nf_clock_seconds, in the ticks of QueryPerformanceCounter on Windows and in nanoseconds
 * elsewhere. */
int64_t nf_host_ticks(double seconds);

#endif
