/* The choices that bytes stand for, and the target that runs them as a program. */
#include "fuzz/program.h"

#include "base/random.h"
#include "support/device.h"

#include <float.h>
#include <math.h>

uint32_t fuzz_below(fuzz_program *program, uint32_t limit)
{
    if (program->input.size == 0)
        return 0;
    program->input.size--;
    return *program->input.data++ % limit;
}

uint32_t fuzz_word(fuzz_program *program)
{
    uint32_t word = 0;
    for (int i = 0; i < 4; i++)
        word = word << 8 | fuzz_below(program, 256);
    return word;
}

bool fuzz_rarely(fuzz_program *program)
{
    return fuzz_below(program, 16) == 15;
}

uint32_t fuzz_integer(fuzz_program *program, uint32_t limit)
{
    static const uint32_t EDGES[] = {0,          255,        256,        8193,       0xffff,    0x10000,
                                     0x40000000, 0x7fffffff, 0x80000000, 0xfffffff0, 0xffffffff};
    return fuzz_rarely(program) ? FUZZ_PICK(program, EDGES) : fuzz_below(program, limit);
}

static float float_from(uint32_t byte, float range)
{
    static const float EDGES[] = {NAN,    INFINITY, -INFINITY, 1e30f,    -1e30f, FLT_MAX, 0,   -0.0f,
                                  1e-42f, 1e-20f,   0x1p31f,   -0x1p31f, 8192,   -40000,  1e7f};
    return byte > 240 ? EDGES[byte - 241] : range * ((float)byte / 120 - 1);
}

float fuzz_float(fuzz_program *program, float range)
{
    return float_from(fuzz_below(program, 256), range);
}

RECT fuzz_rect(fuzz_program *program)
{
    uint32_t left = fuzz_integer(program, 4), top = fuzz_integer(program, 4);
    uint32_t right = left + fuzz_integer(program, 8) * fuzz_below(program, 9);
    return (RECT){(LONG)left, (LONG)top, (LONG)right, (LONG)(top + fuzz_integer(program, 20))};
}

void fuzz_fill_floats(fuzz_program *program, float *floats, size_t count, float range)
{
    nf_random random = {fuzz_word(program)};
    uint32_t kinds = fuzz_below(program, 2) ? 256 : 241;
    for (size_t i = 0; i < count; i++)
        floats[i] = float_from(nf_random_below(&random, kinds), range);
}

void fuzz_fill_bytes(fuzz_program *program, void *bytes, size_t size)
{
    nf_random random = {fuzz_below(program, 256)};
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)nf_random_next(&random);
}

static void present(fuzz_program *program)
{
    IDirect3DDevice9_EndScene(program->device);
    IDirect3DDevice9_Present(program->device, NULL, NULL, NULL, NULL);
    IDirect3DDevice9_BeginScene(program->device);
}

/* A step that is listed twice comes up twice as often. */
static fuzz_step *const STEPS[] = {
    fuzz_set_render_state,
    fuzz_set_render_state,
    fuzz_set_render_state,
    fuzz_set_render_state,
    fuzz_set_stage_state,
    fuzz_set_sampler_state,
    fuzz_set_sampler_state,
    fuzz_set_transform,
    fuzz_set_lighting,
    fuzz_set_window,
    fuzz_set_layout,
    fuzz_set_shader,
    fuzz_use_state_block,
    fuzz_create_texture,
    fuzz_create_texture,
    fuzz_create_surface,
    fuzz_create_buffer,
    fuzz_set_texture,
    fuzz_set_target,
    fuzz_set_target,
    fuzz_lock_surface,
    fuzz_copy,
    fuzz_release,
    fuzz_reset,
    fuzz_clear,
    fuzz_draw_memory,
    fuzz_draw_memory,
    fuzz_draw_memory,
    fuzz_draw_buffers,
    fuzz_draw_buffers,
    fuzz_draw_sprites,
    fuzz_draw_sprites,
    fuzz_use_query,
    present,
};

void fuzz_program_run(IDirect3DDevice9 *device, nf_bytes input)
{
    fuzz_program program = {input, device};
    IDirect3DDevice9_SetFVF(device, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1);
    IDirect3DDevice9_SetRenderState(device, D3DRS_CULLMODE, D3DCULL_NONE);
    IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
    IDirect3DDevice9_BeginScene(device);
    while (program.input.size)
        FUZZ_PICK(&program, STEPS)(&program);
    present(&program);
    fuzz_release_all(&program);
}

/* A draw that ran out of memory after it had returned fails the next read-back, whatever is read. */
static void take_late_error(IDirect3DDevice9 *device)
{
    IDirect3DSurface9 *surface;
    FUZZ_REQUIRE(SUCCEEDED(
        IDirect3DDevice9_CreateRenderTarget(device, 1, 1, D3DFMT_A8R8G8B8, 0, 0, TRUE, &surface, NULL)));
    IDirect3DDevice9_ColorFill(device, surface, NULL, 0);
    IDirect3DSurface9_LockRect(surface, &(D3DLOCKED_RECT){0}, NULL, D3DLOCK_READONLY);
    nf_com_drop(surface);
}

void fuzz_program_recover(IDirect3DDevice9 *device)
{
    D3DPRESENT_PARAMETERS parameters = test_device_parameters(2, 2, D3DFMT_UNKNOWN);
    FUZZ_REQUIRE(IDirect3DDevice9_Reset(device, &parameters) == D3D_OK);
    take_late_error(device);
    FUZZ_REQUIRE(IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET, 0x12345678, 1, 0) == D3D_OK);
    FUZZ_REQUIRE(test_device_pixel(device, 1, 1) == 0x12345678);
}

static bool run(nf_bytes input)
{
    IDirect3DDevice9 *device = fuzz_device_open();
    fuzz_program_run(device, input);
    fuzz_program_recover(device);
    fuzz_device_close(device);
    return true;
}

static void make_seeds(const fuzz_seeds *seeds)
{
    for (uint64_t seed = 0; seed < 16; seed++) {
        nf_random random = {seed};
        uint8_t bytes[1500];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)nf_random_next(&random);
        seeds->add(seeds->context, (nf_bytes){bytes, sizeof bytes});
    }
}

const fuzz_target fuzz_device_target = {"device", run, make_seeds};
