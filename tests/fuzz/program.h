/* A Direct3D program spelt out by bytes. Any bytes make one, and most choices come out valid, so that even
 * random bytes reach the renderer. Its pointers are always good; everything else may be wrong. */
#ifndef NF_TESTS_FUZZ_PROGRAM_H
#define NF_TESTS_FUZZ_PROGRAM_H

#include "base/checked.h"
#include "base/com.h"
#include "fuzz/targets.h"

enum { FUZZ_SLOTS = 4 };

typedef struct fuzz_program {
    nf_bytes input; /* what is left of it */
    IDirect3DDevice9 *device;
    IDirect3DBaseTexture9 *textures[FUZZ_SLOTS];
    IDirect3DSurface9 *surfaces[FUZZ_SLOTS];
    IDirect3DVertexBuffer9 *vertices[FUZZ_SLOTS];
    IDirect3DIndexBuffer9 *indices;
    IDirect3DQuery9 *query;
    IDirect3DStateBlock9 *block;
} fuzz_program;

/* Any allocation may fail while it runs. */
void fuzz_program_run(IDirect3DDevice9 *device, nf_bytes input);
/* Requires that, whatever went before, a Reset brings back a device that works. */
void fuzz_program_recover(IDirect3DDevice9 *device);

/* `limit` is at most 256. Past the input's end every choice is 0. */
uint32_t fuzz_below(fuzz_program *program, uint32_t limit);
uint32_t fuzz_word(fuzz_program *program);
bool fuzz_rarely(fuzz_program *program);

#define FUZZ_PICK(program, choices) ((choices)[fuzz_below(program, NF_COUNT(choices))])

/* Below `limit` as a rule, and otherwise at an edge of the integers. */
uint32_t fuzz_integer(fuzz_program *program, uint32_t limit);

/* From -range to range as a rule, and otherwise not a number, or vast, or tiny. */
float fuzz_float(fuzz_program *program, float range);

RECT fuzz_rect(fuzz_program *program);

/* Repeatable noise that costs few bytes of input: floats as fuzz_float makes them, or plain bytes. */
void fuzz_fill_floats(fuzz_program *program, float *floats, size_t count, float range);
void fuzz_fill_bytes(fuzz_program *program, void *bytes, size_t size);

/* Each makes a call or a few. */
typedef void fuzz_step(fuzz_program *program);
fuzz_step fuzz_set_render_state, fuzz_set_stage_state, fuzz_set_sampler_state, fuzz_set_transform,
    fuzz_set_lighting, fuzz_set_window, fuzz_set_layout, fuzz_set_shader, fuzz_use_state_block;
fuzz_step fuzz_create_texture, fuzz_create_surface, fuzz_create_buffer, fuzz_set_texture, fuzz_set_target,
    fuzz_lock_surface, fuzz_copy, fuzz_release, fuzz_reset;
fuzz_step fuzz_clear, fuzz_draw_memory, fuzz_draw_buffers, fuzz_draw_sprites, fuzz_use_query;

void fuzz_release_all(fuzz_program *program);

#endif
