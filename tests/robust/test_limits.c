/* The limits on resources and files in docs/limits.md: what is at one works, and what is one past it is
 * refused. Large resources are untouched until used, so the program stays far below their size. */
#include "base/checked.h"
#include "base/com.h"
#include "base/memory.h"
#include "codec/image.h"
#include "codec/xfile/xfile.h"
#include "kit/heights.h"
#include "robust/budget.h"
#include "support/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 8192, GIBIBYTE = 1 << 30 };

TEST(resources_reach_their_limits_and_go_no_further)
{
    test_budget_start();
    setenv("NINEFOLD_LOG", "off", true);
    IDirect3DDevice9 *device = test_device_create(1, 1, D3DFMT_UNKNOWN);
    for (UINT past = 0; past < 2; past++) {
        IDirect3DTexture9 *flat = NULL;
        IDirect3DCubeTexture9 *cube = NULL;
        IDirect3DVolumeTexture9 *volume = NULL;
        IDirect3DSurface9 *target = NULL;
        IDirect3DVertexBuffer9 *buffer = NULL;
        HRESULT results[] = {
            IDirect3DDevice9_CreateTexture(device, SIDE + past, SIDE, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &flat,
                                           NULL),
            IDirect3DDevice9_CreateCubeTexture(device, 4096 + past, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &cube,
                                               NULL),
            IDirect3DDevice9_CreateVolumeTexture(device, 512, 512, 512 + past, 1, 0, D3DFMT_L8,
                                                 D3DPOOL_MANAGED, &volume, NULL),
            IDirect3DDevice9_CreateRenderTarget(device, SIDE, SIDE + past, D3DFMT_X8R8G8B8, 0, 0, FALSE,
                                                &target, NULL),
            IDirect3DDevice9_CreateVertexBuffer(device, GIBIBYTE + past, 0, 0, D3DPOOL_MANAGED, &buffer,
                                                NULL),
        };
        void *made[] = {flat, cube, volume, target, buffer};
        for (size_t i = 0; i < NF_COUNT(made); i++) {
            assert_int_equal(FAILED(results[i]), past);
            assert_int_equal(made[i] == NULL, past);
            nf_com_drop(made[i]);
        }
    }
    test_device_release(device);
    test_budget_check();
}

TEST(a_heightmap_has_from_2_to_16385_samples_a_side)
{
    static const uint8_t ZEROS[2 * 16386];
    static const nf_raw_layout ALLOWED[] = {{2, 2, NF_RAW_U8}, {16385, 2, NF_RAW_U8}, {2, 16385, NF_RAW_U8}};
    static const nf_raw_layout REFUSED[] = {{1, 2, NF_RAW_U8}, {16386, 2, NF_RAW_U8}, {2, 16386, NF_RAW_U8}};
    for (size_t i = 0; i < NF_COUNT(ALLOWED); i++) {
        const nf_raw_layout *good = &ALLOWED[i], *bad = &REFUSED[i];
        nf_heightmap *map =
            heights_load(heights_write("good.raw", ZEROS, (size_t)good->width * good->height), good);
        assert_int_equal(nf_heightmap_describe(map).height, good->height);
        nf_heightmap_destroy(map);
        heights_assert_refused(heights_write("bad.raw", ZEROS, (size_t)bad->width * bad->height), bad,
                               "from 2 to 16385");
    }
    nf_heightmap *largest = nf_heightmap_create(16385, 16385, NULL, NULL);
    assert_true(largest && nf_heightmap_set(largest, 16384, 16384, 1));
    nf_heightmap_destroy(largest);
    test_budget_check();
}

/* Each file has only its header, so a size that is allowed goes on to be found cut short. */
TEST(an_image_has_up_to_65535_pixels_a_side_and_16385_squared_in_all)
{
    static const int SIZES[][2] = {{65535, 1}, {65536, 1},     {1, 65535},
                                   {1, 65536}, {16385, 16385}, {16385, 16386}};
    for (size_t i = 0; i < NF_COUNT(SIZES); i++) {
        char header[32];
        size_t size = (size_t)snprintf(header, sizeof header, "P6 %d %d 255\n", SIZES[i][0], SIZES[i][1]);
        nf_error error;
        assert_false(nf_image_decode((nf_bytes){(uint8_t *)header, size}, &(nf_bitmap){0}, &error));
        assert_non_null(strstr(error.message, i % 2 ? "past the limit" : "the file ends"));
    }
    test_budget_check();
}

/* Likewise. */
TEST(an_x_file_may_unpack_to_256_mebibytes)
{
    for (uint32_t past = 0; past < 2; past++) {
        struct {
            char header[NF_X_HEADER_SIZE];
            uint32_t size;
        } file = {"xof 0303bzip0032", (256 << 20) + past};
        nf_x_document *document = nf_x_create(NULL);
        nf_x_error error;
        assert_false(nf_x_read(document, (nf_bytes){(const uint8_t *)&file, sizeof file}, &error));
        assert_int_equal(error.fault, past ? NF_X_TOO_LARGE : NF_X_BAD_PACKING);
        nf_x_destroy(document);
    }
}
