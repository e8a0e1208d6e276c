/* A planar shadow, as it is taught: the teapot again, flattened onto the floor in half-transparent black. */
#include "example.h"

int main(int argc, char **argv)
{
    example app;
    IDirect3DDevice9 *device = example_open(&app, argc, argv, D3DMULTISAMPLE_NONE);
    D3DXMATRIX flatten, world;
    const D3DXVECTOR4 towards_light = {-0.36f, 0.48f, -0.8f, 0};
    D3DXMatrixShadow(&flatten, &towards_light, &(D3DXPLANE){0, 1, 0, 3});

    /* A pixel passes while its stencil is 0 and then counts up, so overlapping triangles darken it once. */
    IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILFUNC, D3DCMP_EQUAL);
    IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILREF, 0);
    IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILPASS, D3DSTENCILOP_INCR);
    IDirect3DDevice9_SetRenderState(device, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    IDirect3DDevice9_SetRenderState(device, D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
    while (example_frame(&app)) {
        set_position(device, 0, 0, 0);
        set_material(device, D3DCOLOR_XRGB(250, 250, 250));
        draw_floor(device, -6, -3, 6, 8, -3);

        D3DXMatrixRotationY(&world, app.seconds);
        world._41 = -1;
        world._42 = -1.5f;
        world._43 = -1;
        IDirect3DDevice9_SetTransform(device, D3DTS_WORLD, &world);
        set_material(device, D3DCOLOR_XRGB(250, 170, 0));
        ID3DXMesh_DrawSubset(app.teapot, 0);

        /* The bias lifts the shadow just clear of the floor's own depth. */
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILENABLE, TRUE);
        IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, TRUE);
        IDirect3DDevice9_SetRenderState(device, D3DRS_DEPTHBIAS, float_bits(-0.0001f));
        IDirect3DDevice9_SetTransform(device, D3DTS_WORLD, D3DXMatrixMultiply(&world, &world, &flatten));
        set_material(device, D3DCOLOR_ARGB(128, 0, 0, 0));
        ID3DXMesh_DrawSubset(app.teapot, 0);
        IDirect3DDevice9_SetRenderState(device, D3DRS_DEPTHBIAS, 0);
        IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, FALSE);
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILENABLE, FALSE);
    }
    return example_close(&app);
}
