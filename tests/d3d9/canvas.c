#include "d3d9/canvas.h"

#include "format/format.h"

#include <string.h>

static IDirect3DDevice9 *prepare(IDirect3DDevice9 *device)
{
    RENDER(LIGHTING, FALSE);
    RENDER(CULLMODE, D3DCULL_NONE);
    canvas_clear(device, BLACK);
    assert_ok(IDirect3DDevice9_BeginScene(device));
    return device;
}

IDirect3DDevice9 *canvas_open(void)
{
    return prepare(test_device_create(CANVAS, CANVAS, D3DFMT_D24S8));
}

IDirect3DDevice9 *canvas_open_extended(void)
{
    IDirect3DDevice9 *device;
    assert_ok(test_device_create_extended(test_device_parameters(CANVAS, CANVAS, D3DFMT_D24S8), &device));
    return prepare(device);
}

DWORD canvas_bits(float value)
{
    DWORD bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void clear_for(IDirect3DDevice9 *device, D3DFORMAT depth_format, D3DCOLOR color)
{
    DWORD stencil = depth_format == D3DFMT_D24S8 ? D3DCLEAR_STENCIL : 0;
    CALL(Clear, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | stencil, color, 1, 0);
}

void canvas_clear(IDirect3DDevice9 *device, D3DCOLOR color)
{
    IDirect3DSurface9 *depth;
    D3DSURFACE_DESC desc;
    CALL(GetDepthStencilSurface, &depth);
    assert_ok(IDirect3DSurface9_GetDesc(depth, &desc));
    IDirect3DSurface9_Release(depth);
    clear_for(device, desc.Format, color);
}

void canvas_fill(IDirect3DDevice9 *device, float depth, D3DCOLOR color)
{
    screen_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float u = i & 1, v = i >> 1;
        corners[i] = (screen_vertex){u * CANVAS - 0.5f, v * CANVAS - 0.5f, depth, 1, color, u, v};
    }
    DRAW(TRIANGLESTRIP, 2, SCREEN_FVF, corners);
}

void canvas_square(IDirect3DDevice9 *device, model_vertex center)
{
    model_vertex corners[4] = {center, center, center, center};
    for (int i = 0; i < 4; i++) {
        corners[i].position.x += i & 1 ? 1 : -1;
        corners[i].position.y += i >> 1 ? -1 : 1;
    }
    DRAW(TRIANGLESTRIP, 2, MODEL_FVF, corners);
}

void canvas_texture(IDirect3DDevice9 *device, DWORD stage, D3DFORMAT format, UINT width, UINT height,
                    const void *texels)
{
    IDirect3DTexture9 *texture;
    D3DLOCKED_RECT locked;
    CALL(CreateTexture, width, height, 1, 0, format, D3DPOOL_MANAGED, &texture, NULL);
    assert_ok(IDirect3DTexture9_LockRect(texture, 0, &locked, NULL, 0));
    const nf_format *layout = nf_format_find(format);
    nf_format_convert((nf_pixels){layout, locked.pBits, locked.Pitch},
                      (nf_pixels){layout, (void *)texels, nf_format_row_bytes(layout, width)}, width, height);
    assert_ok(IDirect3DTexture9_UnlockRect(texture, 0));
    CALL(SetTexture, stage, (IDirect3DBaseTexture9 *)texture);
    IDirect3DTexture9_Release(texture);
}

void canvas_coordinate_texture(IDirect3DDevice9 *device, DWORD stage)
{
    D3DCOLOR texels[16 * 16];
    for (uint32_t i = 0; i < NF_COUNT(texels); i++)
        texels[i] = BLACK | i % 16 << 20 | i / 16 << 12;
    canvas_texture(device, stage, D3DFMT_A8R8G8B8, 16, 16, texels);
}

void canvas_retarget(IDirect3DDevice9 *device, D3DFORMAT depth_format, D3DMULTISAMPLE_TYPE samples)
{
    IDirect3DSurface9 *color, *depth;
    CALL(CreateRenderTarget, CANVAS, CANVAS, D3DFMT_A8R8G8B8, samples, 0, FALSE, &color, NULL);
    CALL(CreateDepthStencilSurface, CANVAS, CANVAS, depth_format, samples, 0, FALSE, &depth, NULL);
    CALL(SetRenderTarget, 0, color);
    CALL(SetDepthStencilSurface, depth);
    IDirect3DSurface9_Release(color);
    IDirect3DSurface9_Release(depth);
    clear_for(device, depth_format, BLACK);
}

void canvas_perspective(IDirect3DDevice9 *device)
{
    const float scale = 1000.0f / 999;
    TRANSFORM(D3DTS_PROJECTION, {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, scale, 1}, {0, 0, -scale, 0});
}

canvas_picture canvas_read(IDirect3DDevice9 *device)
{
    canvas_picture copy;
    test_picture picture = test_device_read(device);
    memcpy(&copy, picture.pixels, sizeof copy);
    test_picture_free(&picture);
    return copy;
}

int canvas_count(IDirect3DDevice9 *device, D3DCOLOR color)
{
    canvas_picture picture = canvas_read(device);
    int count = 0;
    for (int i = 0; i < CANVAS * CANVAS; i++)
        count += picture.at[i / CANVAS][i % CANVAS] == color;
    return count;
}
