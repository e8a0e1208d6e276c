/* The alpha test. Pixels that fail it write no depth, so a teapot drawn later shows through the fence's
 * holes. */
#include "example.h"

static D3DCOLOR fence(float u, float v)
{
    bool hole = hypotf(fmodf(5 * u, 1) - 0.5f, fmodf(5 * v, 1) - 0.5f) < 0.42f;
    return D3DCOLOR_ARGB(hole ? 0 : 255, 240, 190, 70);
}

int main(int argc, char **argv)
{
    example app;
    IDirect3DDevice9 *device = example_open(&app, argc, argv, D3DMULTISAMPLE_NONE);
    IDirect3DTexture9 *texture = create_texture(device, fence);

    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHATESTENABLE, TRUE);
    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL);
    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHAREF, 128);
    while (example_frame(&app)) {
        set_material(device, D3DCOLOR_XRGB(255, 255, 255));
        IDirect3DDevice9_SetTexture(device, 0, (IDirect3DBaseTexture9 *)texture);
        draw_wall(device, -2, -2, 2, 2, -2);

        set_material(device, D3DCOLOR_XRGB(0, 190, 210));
        IDirect3DDevice9_SetTexture(device, 0, NULL);
        ID3DXMesh_DrawSubset(app.teapot, 0);
    }
    IDirect3DTexture9_Release(texture);
    return example_close(&app);
}
