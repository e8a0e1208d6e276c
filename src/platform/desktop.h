/* What the Win32 layer needs of the desktop beyond platform/window.h, in native builds: placing windows, the
 * pointer, message boxes and sound. Call nf_display_open first, and use one thread. */
#ifndef NF_PLATFORM_DESKTOP_H
#define NF_PLATFORM_DESKTOP_H

#include "platform/window.h"

/* Before nf_display_open: with `off_screen` the display is left alone. */
void nf_desktop_prepare(bool off_screen);

void nf_window_show(nf_window *window, bool shown);
void nf_window_raise(nf_window *window);
void nf_window_move(nf_window *window, int left, int top);
void nf_window_resize(nf_window *window, int width, int height);

/* On the desktop. */
void nf_pointer_position(int *x, int *y);
void nf_pointer_show(bool shown);

/* Keeps reporting the pointer when it leaves the window. */
void nf_pointer_follow(bool followed);
void nf_pointer_confine(nf_window *window, bool confined);

/* Hides the pointer and reports its movement without any edge. */
void nf_pointer_take(bool taken);

/* Shows up to three buttons and waits. Returns the index of the one chosen, or -1. Texts are UTF-8. */
int nf_message_box(const char *title, const char *text, const char *const *buttons, int count);

typedef struct nf_sound nf_sound;

/* Starts a WAV file. With `silent`, or where there is nothing to play it on, the file is only read. */
nf_sound *nf_sound_play(const char *path, bool loops, bool silent, nf_error *error);
bool nf_sound_is_playing(nf_sound *sound);
void nf_sound_stop(nf_sound *sound);

#endif
