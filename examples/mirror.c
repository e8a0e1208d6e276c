/* A mirror by the stencil buffer, as it is taught. Clearing all depth means that it must be drawn last, and
 * the light is not reflected; kit.c has neither flaw. */
#include "example.h"

static void draw_glass(IDirect3DDevice9 *device, D3DCOLOR color)
{
    set_position(device, 0, 0, 0);
    set_material(device, color);
    draw_wall(device, -1.5f, -2.5f, 4.5f, 2.5f, 2);
}

static void draw_teapot(IDirect3DDevice9 *device, ID3DXMesh *teapot, const D3DXMATRIX *world)
{
    IDirect3DDevice9_SetTransform(device, D3DTS_WORLD, world);
    set_material(device, D3DCOLOR_XRGB(250, 170, 0));
    ID3DXMesh_DrawSubset(teapot, 0);
}

int main(int argc, char **argv)
{
    example app;
    IDirect3DDevice9 *device = example_open(&app, argc, argv, D3DMULTISAMPLE_NONE);
    IDirect3DDevice9_SetRenderState(device, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    IDirect3DDevice9_SetRenderState(device, D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
    IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILREF, 1);
    while (example_frame(&app)) {
        D3DXMATRIX world, reflection;
        D3DXMatrixTranslation(&world, 2 * cosf(app.seconds), -1.7f, -1.5f);
        draw_teapot(device, app.teapot, &world);

        /* Mark where the glass shows. */
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILENABLE, TRUE);
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILFUNC, D3DCMP_ALWAYS);
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILPASS, D3DSTENCILOP_REPLACE);
        IDirect3DDevice9_SetRenderState(device, D3DRS_ZWRITEENABLE, FALSE);
        draw_glass(device, D3DCOLOR_XRGB(60, 80, 110));
        IDirect3DDevice9_SetRenderState(device, D3DRS_ZWRITEENABLE, TRUE);

        /* Draw the reflected teapot there only. Reflecting reverses the winding. */
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILFUNC, D3DCMP_EQUAL);
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILPASS, D3DSTENCILOP_KEEP);
        IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
        D3DXMatrixReflect(&reflection, &(D3DXPLANE){0, 0, -1, 2});
        IDirect3DDevice9_SetRenderState(device, D3DRS_CULLMODE, D3DCULL_CW);
        draw_teapot(device, app.teapot, D3DXMatrixMultiply(&world, &world, &reflection));
        IDirect3DDevice9_SetRenderState(device, D3DRS_CULLMODE, D3DCULL_CCW);

        IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, TRUE);
        draw_glass(device, D3DCOLOR_ARGB(64, 160, 200, 255));
        IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, FALSE);
        IDirect3DDevice9_SetRenderState(device, D3DRS_STENCILENABLE, FALSE);
    }
    return example_close(&app);
}
