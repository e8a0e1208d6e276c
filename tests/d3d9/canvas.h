/* For tests that draw: a small device that is ready for it, and short ways to set state and see the result.
 * The macros act on a variable named `device`. */
#ifndef NF_TESTS_D3D9_CANVAS_H
#define NF_TESTS_D3D9_CANVAS_H

#include "base/checked.h"
#include "support/device.h"

enum { CANVAS = 16 };

#define BLACK 0xff000000u
#define WHITE 0xffffffffu
#define RED 0xffff0000u
#define GREEN 0xff00ff00u
#define BLUE 0xff0000ffu

#define CALL(method, ...) assert_ok(device->lpVtbl->method(device, __VA_ARGS__))
#define REFUSED(method, ...) assert_int_equal(device->lpVtbl->method(device, __VA_ARGS__), D3DERR_INVALIDCALL)
#define EXTENDED(method, ...) \
    ((IDirect3DDevice9Ex *)device)->lpVtbl->method((IDirect3DDevice9Ex *)device, __VA_ARGS__)
#define RENDER(name, value) CALL(SetRenderState, D3DRS_##name, value)
#define RENDER_FLOAT(name, value) RENDER(name, canvas_bits(value))
#define STAGE(stage, name, value) CALL(SetTextureStageState, stage, D3DTSS_##name, value)
#define SAMPLER(sampler, name, value) CALL(SetSamplerState, sampler, D3DSAMP_##name, value)
#define TRANSFORM(type, ...) CALL(SetTransform, type, &(D3DMATRIX){.m = {__VA_ARGS__}})
#define DRAW(type, count, fvf, vertices)                                           \
    do {                                                                           \
        CALL(SetFVF, fvf);                                                         \
        CALL(DrawPrimitiveUP, D3DPT_##type, count, vertices, sizeof(vertices)[0]); \
    } while (0)

/* Within one step in each channel. */
#define EXPECT(x, y, color) assert_color(test_device_pixel(device, x, y), color, 1)
#define EXPECT_MIDDLE(color) EXPECT(CANVAS / 2, CANVAS / 2, color)

#define SCREEN_FVF (D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1)
typedef struct screen_vertex {
    float x, y, z, rhw;
    D3DCOLOR color;
    float u, v;
} screen_vertex;

#define MODEL_FVF (D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX1)
typedef struct model_vertex {
    D3DVECTOR position, normal;
    D3DCOLOR diffuse, specular;
    float u, v;
} model_vertex;

typedef struct canvas_picture {
    D3DCOLOR at[CANVAS][CANVAS];
} canvas_picture;

/* A8R8G8B8 and D24S8, cleared, inside a scene, with lighting and culling off. */
IDirect3DDevice9 *canvas_open(void);

/* The same in Direct3D 9Ex. */
IDirect3DDevice9 *canvas_open_extended(void);

DWORD canvas_bits(float value);

/* Also sets depth to 1 and stencil to 0. */
void canvas_clear(IDirect3DDevice9 *device, D3DCOLOR color);

/* Covers the canvas with pre-transformed vertices, whose coordinates run from 0 to 1 between its edges. */
void canvas_fill(IDirect3DDevice9 *device, float depth, D3DCOLOR color);

/* Draws the square from -1 to 1 around the vertex, with all else the same at each corner. */
void canvas_square(IDirect3DDevice9 *device, model_vertex center);

/* Binds a new texture of one level, which only the device keeps. */
void canvas_texture(IDirect3DDevice9 *device, DWORD stage, D3DFORMAT format, UINT width, UINT height,
                    const void *texels);

/* Likewise, a 16x16 one whose red is 16 times the column and whose green is 16 times the row. */
void canvas_coordinate_texture(IDirect3DDevice9 *device, DWORD stage);

/* Replaces the targets with new ones of the canvas's size. */
void canvas_retarget(IDirect3DDevice9 *device, D3DFORMAT depth_format, D3DMULTISAMPLE_TYPE samples);

/* Near 1, far 1000, and 90 degrees wide. */
void canvas_perspective(IDirect3DDevice9 *device);

canvas_picture canvas_read(IDirect3DDevice9 *device);
int canvas_count(IDirect3DDevice9 *device, D3DCOLOR color);

#endif
