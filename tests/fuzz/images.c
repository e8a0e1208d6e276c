/* Image files of every type, through the decoder and on into textures. */
#include "base/checked.h"
#include "base/com.h"
#include "base/memory.h"
#include "codec/image/types.h"
#include "fuzz/targets.h"

#include <d3dx9.h>

/* Larger images only make the fuzzer slow. */
enum { MOST_PIXELS = 1 << 14 };

static void make_texture(nf_bytes file, nf_image_shape shape)
{
    IDirect3DDevice9 *device = fuzz_device_open();
    void *texture = NULL;
    if (shape == NF_IMAGE_CUBE)
        D3DXCreateCubeTextureFromFileInMemory(device, file.data, (UINT)file.size,
                                              (IDirect3DCubeTexture9 **)&texture);
    else if (shape == NF_IMAGE_VOLUME)
        D3DXCreateVolumeTextureFromFileInMemory(device, file.data, (UINT)file.size,
                                                (IDirect3DVolumeTexture9 **)&texture);
    else
        D3DXCreateTextureFromFileInMemory(device, file.data, (UINT)file.size, (IDirect3DTexture9 **)&texture);
    nf_com_drop(texture);
    fuzz_device_close(device);
}

static bool run(nf_bytes file)
{
    nf_bitmap described, image;
    nf_error error = {""};
    if (!nf_image_describe(file, &described, &error)) {
        FUZZ_REQUIRE(error.message[0]);
        return false;
    }
    if ((uint64_t)described.width * described.height * described.depth > MOST_PIXELS ||
        !nf_image_decode(file, &image, NULL))
        return false;
    FUZZ_REQUIRE(image.width == described.width && image.height == described.height &&
                 image.levels == described.levels);
    make_texture(file, image.shape);
    nf_image_free(&image);
    return true;
}

static void add_encoded(const fuzz_seeds *seeds, nf_bitmap image, nf_image_type type)
{
    nf_bytes file;
    FUZZ_REQUIRE(nf_image_allocate(&image, NULL));
    for (size_t i = 0; i < nf_image_face_bytes(&image, image.levels); i++)
        ((uint8_t *)image.data)[i] = (uint8_t)(i / 8 * 5);
    FUZZ_REQUIRE(nf_image_encode(&image, type, &file, NULL));
    seeds->add(seeds->context, file);
    nf_free((void *)file.data);
    nf_image_free(&image);
}

#define TEXT_SEED(text)                           \
    {                                             \
        (const uint8_t *)(text), sizeof(text) - 1 \
    }

static void make_seeds(const fuzz_seeds *seeds)
{
    static const D3DFORMAT FORMATS[] = {D3DFMT_A8R8G8B8, D3DFMT_R5G6B5, D3DFMT_P8, D3DFMT_L16, D3DFMT_DXT1};
    /* What our writers never make: run-length TGA and DIB, and text PPM. */
    static const nf_bytes OTHERS[] = {
        TEXT_SEED("\0\0\x0a\0\0\0\0\0\0\0\0\0\2\0\2\0\x18\0"
                  "\x82rgb\0xyz"),
        TEXT_SEED("\x28\0\0\0\4\0\0\0\2\0\0\0\1\0\x08\0\1\0\0\0\x0c\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0"
                  "rgb\0xyz\0"
                  "\4\1\0\0\0\4\1\0\1\0\0\1"),
        TEXT_SEED("P3\n# note\n2 1\n255\n1 2 3 4 5 6\n"),
    };
    for (size_t i = 0; i < NF_COUNT(FORMATS); i++) {
        nf_bitmap image = nf_image_borrow((nf_pixels){nf_format_find(FORMATS[i])}, 8, 8);
        for (nf_image_type type = 0; type < NF_IMAGE_UNKNOWN; type++)
            add_encoded(seeds, image, type);
        image.levels = 3;
        image.shape = i % 2 ? NF_IMAGE_CUBE : NF_IMAGE_VOLUME;
        image.depth = i % 2 ? 1 : 2;
        add_encoded(seeds, image, NF_IMAGE_DDS);
    }
    for (size_t i = 0; i < NF_COUNT(OTHERS); i++)
        seeds->add(seeds->context, OTHERS[i]);
}

const fuzz_target fuzz_image_target = {"image", run, make_seeds};
