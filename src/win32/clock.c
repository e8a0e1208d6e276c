#include "win32/clock.h"

#include "base/log.h"
#include "base/thread.h"
#include "platform/capture.h"

#include <ninefold_crt.h>
#include <windows.h>

enum {
    FRAME_TICKS = NF_TICKS_PER_SECOND / 60,
    BUSY_READINGS = 100000, /* more than this in one frame, and the program is waiting for the clock */
    PATIENCE_SECONDS = 600,
    FIXED_DATE = 1000000000,
};

static struct {
    nf_mutex mutex;
    double origin;
    unsigned frame, readings, idles;
    int64_t frame_start, waited;
} state;

__attribute__((constructor(101))) static void start(void)
{
    state.origin = nf_clock_seconds();
}

bool nf_win32_clock_is_fixed(void)
{
    return nf_capture_last_frame() != 0;
}

/* Waits, and also for a millisecond if `counter` has passed `limit` in this frame. Returns the time. */
static int64_t advance(int64_t wait, unsigned *counter, unsigned limit)
{
    nf_mutex_lock(&state.mutex);
    for (unsigned presented = nf_capture_frames_presented(); state.frame < presented; state.frame++) {
        state.frame_start += NF_MAX(state.waited, FRAME_TICKS);
        state.waited = state.readings = state.idles = 0;
    }
    state.waited += wait + (counter && ++*counter > limit ? NF_TICKS_PER_MILLISECOND : 0);
    if (state.waited > (int64_t)PATIENCE_SECONDS * NF_TICKS_PER_SECOND) {
        nf_log(NF_LOG_ERROR, "the program keeps waiting and does not present frame %u", state.frame + 1);
        nf_capture_exit(1);
    }
    int64_t now = state.frame_start + state.waited;
    nf_mutex_unlock(&state.mutex);
    return now;
}

/* Each reading takes a tick, because programs divide by the time between two. */
static int64_t read_ticks(void)
{
    return nf_win32_clock_is_fixed() ? advance(1, &state.readings, BUSY_READINGS)
                                     : (int64_t)((nf_clock_seconds() - state.origin) * NF_TICKS_PER_SECOND);
}

void nf_win32_clock_idle(void)
{
    if (nf_win32_clock_is_fixed())
        advance(0, &state.idles, 1);
}

void Sleep(DWORD milliseconds)
{
    if (nf_win32_clock_is_fixed())
        advance((int64_t)milliseconds * NF_TICKS_PER_MILLISECOND, NULL, 0);
    else
        nf_thread_sleep(milliseconds / 1000.0);
}

ULONGLONG GetTickCount64(void)
{
    return read_ticks() / NF_TICKS_PER_MILLISECOND;
}

DWORD GetTickCount(void)
{
    return (DWORD)GetTickCount64();
}

DWORD timeGetTime(void)
{
    return GetTickCount();
}

/* The clock is already finer than any period that can be asked for. */
MMRESULT timeBeginPeriod(UINT milliseconds)
{
    (void)milliseconds;
    return TIMERR_NOERROR;
}

MMRESULT timeEndPeriod(UINT milliseconds)
{
    return timeBeginPeriod(milliseconds);
}

BOOL QueryPerformanceCounter(LARGE_INTEGER *count)
{
    count->QuadPart = read_ticks();
    return TRUE;
}

BOOL QueryPerformanceFrequency(LARGE_INTEGER *frequency)
{
    frequency->QuadPart = NF_TICKS_PER_SECOND;
    return TRUE;
}

clock_t ninefold_clock(void)
{
    return (clock_t)GetTickCount64();
}

/* Programs seed their random numbers with it. */
time_t ninefold_time(time_t *now)
{
    time_t seconds = nf_win32_clock_is_fixed() ? FIXED_DATE + read_ticks() / NF_TICKS_PER_SECOND : time(NULL);
    if (now)
        *now = seconds;
    return seconds;
}
