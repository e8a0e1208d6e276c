/* Shaders: light worked out for each pixel, and a shadow map. The scene is drawn twice: from the lamp, which
 * leaves in a depth texture what it can see, and then from the eye. */
#include "example.h"

enum { MAP_SIZE = 1024 };

static const char VERTEX_SHADER[] = "vs_2_0\n"
                                    "dcl_position v0\n"
                                    "dcl_normal v1\n"
                                    "m4x4 r0, v0, c0      ; into the world\n"
                                    "m4x4 oPos, r0, c4    ; onto the screen\n"
                                    "m4x4 oT0, r0, c8     ; onto the map\n"
                                    "m3x3 oT1.xyz, v1, c0 ; the normal\n"
                                    "sub oT2.xyz, c12, r0 ; the way to the lamp\n";

static const char PIXEL_SHADER[] = "ps_2_0\n"
                                   "def c1, 0.75, 0.25, 0, 0\n"
                                   "dcl t0\n"
                                   "dcl t1.xyz\n"
                                   "dcl t2.xyz\n"
                                   "dcl_2d s0\n"
                                   "texldp r0, t0, s0 ; 1 where the lamp sees this point\n"
                                   "nrm r1.xyz, t1\n"
                                   "nrm r2.xyz, t2\n"
                                   "dp3_sat r1.x, r1, r2\n"
                                   "mul r1.x, r1.x, r0.x\n"
                                   "mad r1.x, r1.x, c1.x, c1.y\n"
                                   "mul r0, r1.x, c0\n"
                                   "mov oC0, r0\n";

static void set_shaders(IDirect3DDevice9 *device)
{
    ID3DXBuffer *vertex_code, *pixel_code;
    IDirect3DVertexShader9 *vertex;
    IDirect3DPixelShader9 *pixel;
    CHECK(D3DXAssembleShader(VERTEX_SHADER, sizeof VERTEX_SHADER - 1, NULL, NULL, 0, &vertex_code, NULL));
    CHECK(D3DXAssembleShader(PIXEL_SHADER, sizeof PIXEL_SHADER - 1, NULL, NULL, 0, &pixel_code, NULL));
    CHECK(IDirect3DDevice9_CreateVertexShader(device, ID3DXBuffer_GetBufferPointer(vertex_code), &vertex));
    CHECK(IDirect3DDevice9_CreatePixelShader(device, ID3DXBuffer_GetBufferPointer(pixel_code), &pixel));
    IDirect3DDevice9_SetVertexShader(device, vertex);
    IDirect3DDevice9_SetPixelShader(device, pixel);
    IDirect3DVertexShader9_Release(vertex);
    IDirect3DPixelShader9_Release(pixel);
    ID3DXBuffer_Release(vertex_code);
    ID3DXBuffer_Release(pixel_code);
}

/* m4x4 wants a column in each register. */
static void set_matrix(IDirect3DDevice9 *device, UINT first, const D3DXMATRIX *matrix)
{
    D3DXMATRIX columns;
    IDirect3DDevice9_SetVertexShaderConstantF(device, first, D3DXMatrixTranspose(&columns, matrix)->m[0], 4);
}

static void draw_scene(const example *app, const D3DXMATRIX *to_screen)
{
    D3DXMATRIX world;
    set_matrix(app->device, 4, to_screen);
    set_matrix(app->device, 0, D3DXMatrixIdentity(&world));
    IDirect3DDevice9_SetPixelShaderConstantF(app->device, 0, ((float[4]){1, 1, 1, 1}), 1);
    draw_floor(app->device, -5, -3, 5, 5, -3);

    D3DXMatrixRotationY(&world, app->seconds);
    world._42 = -1;
    set_matrix(app->device, 0, &world);
    IDirect3DDevice9_SetPixelShaderConstantF(app->device, 0, ((float[4]){1, 0.65f, 0, 1}), 1);
    ID3DXMesh_DrawSubset(app->teapot, 0);
}

int main(int argc, char **argv)
{
    example app;
    IDirect3DDevice9 *device = example_open(&app, argc, argv, D3DMULTISAMPLE_NONE);
    set_shaders(device);

    /* Only depth is wanted from the lamp, so its colour target has the NULL format. */
    IDirect3DTexture9 *map;
    IDirect3DSurface9 *map_surface, *no_color, *back_buffer, *depth_buffer;
    CHECK(IDirect3DDevice9_CreateTexture(device, MAP_SIZE, MAP_SIZE, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_D24X8,
                                         D3DPOOL_DEFAULT, &map, NULL));
    CHECK(IDirect3DTexture9_GetSurfaceLevel(map, 0, &map_surface));
    CHECK(IDirect3DDevice9_CreateRenderTarget(device, MAP_SIZE, MAP_SIZE, MAKEFOURCC('N', 'U', 'L', 'L'),
                                              D3DMULTISAMPLE_NONE, 0, FALSE, &no_color, NULL));
    IDirect3DDevice9_GetRenderTarget(device, 0, &back_buffer);
    IDirect3DDevice9_GetDepthStencilSurface(device, &depth_buffer);

    const D3DXVECTOR3 lamp = {-3, 7, -4};
    const float middle = 0.5f + 0.5f / MAP_SIZE;
    D3DXMATRIX view, projection, to_eye, to_lamp,
        to_map = {.m = {{0.5f}, {0, -0.5f}, {0, 0, 1}, {middle, middle, 0, 1}}};
    IDirect3DDevice9_GetTransform(device, D3DTS_VIEW, &view);
    IDirect3DDevice9_GetTransform(device, D3DTS_PROJECTION, &projection);
    D3DXMatrixMultiply(&to_eye, &view, &projection);
    D3DXMatrixLookAtLH(&view, &lamp, &(D3DXVECTOR3){0, -3, 0}, &(D3DXVECTOR3){0, 0, 1});
    D3DXMatrixMultiply(&to_lamp, &view, D3DXMatrixPerspectiveFovLH(&projection, 1.2f, 1, 4, 30));
    set_matrix(device, 8, D3DXMatrixMultiply(&to_map, &to_lamp, &to_map));
    IDirect3DDevice9_SetVertexShaderConstantF(device, 12, ((float[4]){lamp.x, lamp.y, lamp.z, 1}), 1);

    IDirect3DDevice9_SetRenderState(device, D3DRS_CULLMODE, D3DCULL_NONE);
    while (example_frame(&app)) {
        /* The bias keeps a surface from shading itself. */
        IDirect3DDevice9_SetTexture(device, 0, NULL);
        IDirect3DDevice9_SetRenderTarget(device, 0, no_color);
        IDirect3DDevice9_SetDepthStencilSurface(device, map_surface);
        IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0);
        IDirect3DDevice9_SetRenderState(device, D3DRS_SLOPESCALEDEPTHBIAS, float_bits(3));
        draw_scene(&app, &to_lamp);

        IDirect3DDevice9_SetRenderState(device, D3DRS_SLOPESCALEDEPTHBIAS, 0);
        IDirect3DDevice9_SetRenderTarget(device, 0, back_buffer);
        IDirect3DDevice9_SetDepthStencilSurface(device, depth_buffer);
        IDirect3DDevice9_SetTexture(device, 0, (IDirect3DBaseTexture9 *)map);
        draw_scene(&app, &to_eye);
    }
    IDirect3DSurface9_Release(depth_buffer);
    IDirect3DSurface9_Release(back_buffer);
    IDirect3DSurface9_Release(no_color);
    IDirect3DSurface9_Release(map_surface);
    IDirect3DTexture9_Release(map);
    return example_close(&app);
}
