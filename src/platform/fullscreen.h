/* A window that has a monitor to itself.
 *
 * On Windows the monitor changes mode, and is given back while the program is in the background. Elsewhere
 * the window covers the desktop, the picture is scaled to it, and the monitor is never lost. */
#ifndef NF_PLATFORM_FULLSCREEN_H
#define NF_PLATFORM_FULLSCREEN_H

#include "platform/monitor.h"

typedef struct nf_fullscreen nf_fullscreen;

typedef struct nf_fullscreen_desc {
    unsigned monitor;
    void *focus_window; /* tells when the program goes to the background */
    bool keep_windows;  /* never move, show or minimise a window */
    bool resume;        /* take the monitor again on coming to the foreground */
    bool show_at_once;  /* show a hidden window even before the program is in the foreground */
} nf_fullscreen_desc;

typedef enum nf_fullscreen_state {
    NF_FULLSCREEN_ACTIVE,
    NF_FULLSCREEN_BACKGROUND,
    NF_FULLSCREEN_CHANGED, /* in the foreground, but the monitor has to be taken again */
} nf_fullscreen_state;

/* Null when memory runs out. */
nf_fullscreen *nf_fullscreen_create(const nf_fullscreen_desc *desc);

/* Takes the monitor for `window`, which may be null. A refresh rate of 0 is the monitor's default. */
bool nf_fullscreen_enter(nf_fullscreen *fullscreen, void *window, nf_monitor_mode mode);

nf_fullscreen_state nf_fullscreen_check(const nf_fullscreen *fullscreen);

/* Gives the monitor back. Takes null. */
void nf_fullscreen_destroy(nf_fullscreen *fullscreen);

#endif
