#include "props.h"

#include <string.h>

void bench_render_states(bench *run, const bench_setting *settings)
{
    for (; settings->name; settings++)
        BENCH_CHECK(IDirect3DDevice9_SetRenderState(run->device, settings->name, settings->value));
}

void bench_stage_states(bench *run, DWORD stage, const bench_setting *settings)
{
    for (; settings->name; settings++)
        BENCH_CHECK(
            IDirect3DDevice9_SetTextureStageState(run->device, stage, settings->name, settings->value));
}

void bench_sampler_states(bench *run, DWORD stage, const bench_setting *settings)
{
    for (; settings->name; settings++)
        BENCH_CHECK(IDirect3DDevice9_SetSamplerState(run->device, stage, settings->name, settings->value));
}

IDirect3DSurface9 *bench_back_buffer(bench *run)
{
    IDirect3DSurface9 *surface;
    BENCH_CHECK(IDirect3DDevice9_GetBackBuffer(run->device, 0, 0, D3DBACKBUFFER_TYPE_MONO, &surface));
    bench_keep(run, surface);
    return surface;
}

void bench_clear(bench *run, D3DCOLOR color)
{
    DWORD everything = D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL;
    BENCH_CHECK(IDirect3DDevice9_Clear(run->device, 0, NULL, everything, color, 1, 0));
}

void bench_fog(bench *run, D3DCOLOR color, float start, float end)
{
    BENCH_RENDER_STATES(run, {D3DRS_FOGENABLE, TRUE}, {D3DRS_FOGTABLEMODE, D3DFOG_LINEAR},
                        {D3DRS_FOGCOLOR, color}, {D3DRS_FOGSTART, nf_float_bits(start)},
                        {D3DRS_FOGEND, nf_float_bits(end)});
}

void bench_material(bench *run, D3DCOLOR color, float shine)
{
    D3DCOLORVALUE value = {(color >> 16 & 255) / 255.0f, (color >> 8 & 255) / 255.0f, (color & 255) / 255.0f,
                           (color >> 24) / 255.0f};
    D3DMATERIAL9 material = {
        .Diffuse = value, .Ambient = value, .Specular = {shine, shine, shine}, .Power = 24};
    BENCH_CHECK(IDirect3DDevice9_SetMaterial(run->device, &material));
}

void bench_look(bench *run, D3DXVECTOR3 eye, D3DXVECTOR3 target, float far_plane)
{
    D3DXMATRIX view, projection;
    D3DXMatrixLookAtLH(&view, &eye, &target, &(D3DXVECTOR3){0, 1, 0});
    D3DXMatrixPerspectiveFovLH(&projection, D3DX_PI / 4, (float)run->width / (float)run->height, 1,
                               far_plane);
    BENCH_CHECK(IDirect3DDevice9_SetTransform(run->device, D3DTS_VIEW, &view));
    BENCH_CHECK(IDirect3DDevice9_SetTransform(run->device, D3DTS_PROJECTION, &projection));
}

void bench_orbit(bench *run, float radius, float height)
{
    float angle = run->phase * BENCH_TURN + 0.3f;
    bench_look(run, (D3DXVECTOR3){radius * sinf(angle), height, -radius * cosf(angle)}, (D3DXVECTOR3){0},
               1000);
}

D3DXMATRIX bench_placement(D3DXVECTOR3 position, float scale, float angle)
{
    D3DXMATRIX world;
    D3DXMatrixRotationYawPitchRoll(&world, angle, angle * 0.7f, 0);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            world.m[row][column] *= scale;
    memcpy(world.m[3], &position, sizeof position);
    return world;
}
