/* A device with no window, and the pixels that it drew. Anything that fails here fails the test. */
#ifndef NF_TESTS_SUPPORT_DEVICE_H
#define NF_TESTS_SUPPORT_DEVICE_H

#include "support/test.h"

#include <d3d9.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For an A8R8G8B8 back buffer. D3DFMT_UNKNOWN asks for no depth buffer. */
D3DPRESENT_PARAMETERS test_device_parameters(UINT width, UINT height, D3DFORMAT depth_format);

IDirect3DDevice9 *test_device_create(UINT width, UINT height, D3DFORMAT depth_format);
IDirect3DDevice9 *test_device_create_with(D3DPRESENT_PARAMETERS parameters, DWORD flags);

/* Of Direct3D 9Ex, with mixed vertex processing. */
HRESULT test_device_create_extended(D3DPRESENT_PARAMETERS parameters, IDirect3DDevice9 **out);

/* Checks that this was the last reference, and so that every resource was released. */
void test_device_release(IDirect3DDevice9 *device);

typedef struct test_picture {
    UINT width, height;
    uint32_t *pixels; /* 0xAARRGGBB, row after row */
} test_picture;

/* A render target of any format, resolved; or whichever is the device's first. */
test_picture test_surface_read(IDirect3DSurface9 *surface);
test_picture test_device_read(IDirect3DDevice9 *device);
void test_picture_free(test_picture *picture);

/* One pixel of the first render target, with its alpha. */
uint32_t test_device_pixel(IDirect3DDevice9 *device, UINT x, UINT y);

/* No channel differs by more than `tolerance`. assert_pixel leaves alpha out. */
#define assert_color(actual, expected, tolerance) \
    test_assert_color(actual, expected, tolerance, __FILE__, __LINE__)
#define assert_pixel(device, x, y, expected, tolerance) \
    assert_color(test_device_pixel(device, x, y) & 0xffffff, (expected)&0xffffff, tolerance)

void test_assert_color(uint32_t actual, uint32_t expected, int tolerance, const char *file, int line);

#ifdef __cplusplus
}
#endif

#endif
