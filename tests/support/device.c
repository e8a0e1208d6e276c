#include "support/device.h"

#include "base/memory.h"

#include <stdlib.h>

D3DPRESENT_PARAMETERS test_device_parameters(UINT width, UINT height, D3DFORMAT depth_format)
{
    return (D3DPRESENT_PARAMETERS){.BackBufferWidth = width,
                                   .BackBufferHeight = height,
                                   .BackBufferFormat = D3DFMT_A8R8G8B8,
                                   .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                   .Windowed = TRUE,
                                   .EnableAutoDepthStencil = depth_format != D3DFMT_UNKNOWN,
                                   .AutoDepthStencilFormat = depth_format};
}

IDirect3DDevice9 *test_device_create_with(D3DPRESENT_PARAMETERS parameters, DWORD flags)
{
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    assert_non_null(direct3d);
    IDirect3DDevice9 *device;
    assert_ok(IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, NULL, flags, &parameters,
                                      &device));
    IDirect3D9_Release(direct3d);
    return device;
}

IDirect3DDevice9 *test_device_create(UINT width, UINT height, D3DFORMAT depth_format)
{
    return test_device_create_with(test_device_parameters(width, height, depth_format),
                                   D3DCREATE_HARDWARE_VERTEXPROCESSING);
}

HRESULT test_device_create_extended(D3DPRESENT_PARAMETERS parameters, IDirect3DDevice9 **out)
{
    IDirect3D9Ex *direct3d;
    assert_ok(Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d));
    HRESULT result =
        IDirect3D9Ex_CreateDeviceEx(direct3d, 0, D3DDEVTYPE_HAL, NULL, D3DCREATE_MIXED_VERTEXPROCESSING,
                                    &parameters, NULL, (IDirect3DDevice9Ex **)out);
    IDirect3D9Ex_Release(direct3d);
    return result;
}

void test_device_release(IDirect3DDevice9 *device)
{
    assert_int_equal(IDirect3DDevice9_Release(device), 0);
}

static test_picture read_rect(IDirect3DSurface9 *surface, RECT rect)
{
    test_picture picture = {rect.right - rect.left, rect.bottom - rect.top};
    IDirect3DDevice9 *device;
    IDirect3DSurface9 *copy;
    D3DLOCKED_RECT lock;
    assert_ok(IDirect3DSurface9_GetDevice(surface, &device));
    assert_ok(IDirect3DDevice9_CreateRenderTarget(device, picture.width, picture.height, D3DFMT_A8R8G8B8,
                                                  D3DMULTISAMPLE_NONE, 0, TRUE, &copy, NULL));
    assert_ok(IDirect3DDevice9_StretchRect(device, surface, &rect, copy, NULL, D3DTEXF_NONE));
    assert_ok(IDirect3DSurface9_LockRect(copy, &lock, NULL, D3DLOCK_READONLY));
    assert_int_equal(lock.Pitch, 4 * picture.width);
    picture.pixels = nf_duplicate(lock.pBits, (size_t)lock.Pitch * picture.height);
    assert_non_null(picture.pixels);
    IDirect3DSurface9_Release(copy);
    IDirect3DDevice9_Release(device);
    return picture;
}

test_picture test_surface_read(IDirect3DSurface9 *surface)
{
    D3DSURFACE_DESC desc;
    assert_ok(IDirect3DSurface9_GetDesc(surface, &desc));
    return read_rect(surface, (RECT){0, 0, desc.Width, desc.Height});
}

/* The device keeps its target alive. */
static IDirect3DSurface9 *first_target(IDirect3DDevice9 *device)
{
    IDirect3DSurface9 *target;
    assert_ok(IDirect3DDevice9_GetRenderTarget(device, 0, &target));
    IDirect3DSurface9_Release(target);
    return target;
}

test_picture test_device_read(IDirect3DDevice9 *device)
{
    return test_surface_read(first_target(device));
}

void test_picture_free(test_picture *picture)
{
    nf_free(picture->pixels);
    picture->pixels = NULL;
}

uint32_t test_device_pixel(IDirect3DDevice9 *device, UINT x, UINT y)
{
    test_picture picture = read_rect(first_target(device), (RECT){x, y, x + 1, y + 1});
    uint32_t pixel = picture.pixels[0];
    test_picture_free(&picture);
    return pixel;
}

void test_assert_color(uint32_t actual, uint32_t expected, int tolerance, const char *file, int line)
{
    for (int shift = 0; shift < 32; shift += 8) {
        if (abs((int)(actual >> shift & 0xff) - (int)(expected >> shift & 0xff)) > tolerance) {
            print_error("the colour is %08x, not within %d of %08x\n", actual, tolerance, expected);
            _fail(file, line);
        }
    }
}
