/* D3DXCreateTextureFromFileInMemoryEx, with all the mip levels, on the kinds of file that programs ship. */
#include "props.h"

#include "base/memory.h"
#include "codec/image.h"

typedef struct recipe {
    nf_image_type type;
    D3DFORMAT stored, wanted;
} recipe;

/* The file is made without D3DX, so that both sides load the same bytes. */
static void prepare(bench *run)
{
    const recipe *how = run->workload->data;
    UINT size = (UINT)run->workload->parameter;
    nf_pixels painted = {nf_format_find(D3DFMT_A8R8G8B8), bench_alloc(run, (size_t)size * size, 4), size * 4};
    bench_paint((D3DLOCKED_RECT){(INT)painted.pitch, painted.data}, size, bench_bricks);

    nf_error error;
    nf_bitmap image = nf_image_borrow((nf_pixels){nf_format_find(how->stored)}, size, size);
    if (!nf_image_allocate(&image, &error))
        bench_fail(error.message);
    nf_format_convert(nf_image_level(&image, 0, 0).pixels, painted, size, size);
    if (!nf_image_encode(&image, how->type, run->state, &error))
        bench_fail(error.message);
    nf_image_free(&image);
}

static void step(bench *run)
{
    const recipe *how = run->workload->data;
    const nf_bytes *file = run->state;
    IDirect3DTexture9 *texture;
    BENCH_CHECK(D3DXCreateTextureFromFileInMemoryEx(
        run->device, file->data, (UINT)file->size, D3DX_DEFAULT, D3DX_DEFAULT, D3DX_DEFAULT, 0, how->wanted,
        D3DPOOL_MANAGED, D3DX_DEFAULT, D3DX_DEFAULT, 0, NULL, NULL, &texture));
    IDirect3DTexture9_Release(texture);
}

static void finish(bench *run)
{
    nf_free((void *)((nf_bytes *)run->state)->data);
}

static const recipe BMP = {NF_IMAGE_BMP, D3DFMT_R8G8B8, D3DFMT_X8R8G8B8};
static const recipe TGA = {NF_IMAGE_TGA, D3DFMT_A8R8G8B8};
static const recipe PNG = {NF_IMAGE_PNG, D3DFMT_X8R8G8B8};
static const recipe JPEG = {NF_IMAGE_JPEG, D3DFMT_X8R8G8B8};
static const recipe DXT1 = {NF_IMAGE_DDS, D3DFMT_DXT1};

#define LOAD(name, what, how, size)                                                           \
    {                                                                                         \
        "load-" name "-" #size, what " of " #size "x" #size ", loaded with mips", BENCH_D3DX, \
            sizeof(nf_bytes), prepare, step, finish, size, .data = &(how)                     \
    }

const bench_workload bench_image_loading_workloads[] = {
    LOAD("bmp", "a 24-bit BMP", BMP, 512),
    LOAD("bmp", "a 24-bit BMP", BMP, 2048),
    LOAD("bmp", "a 24-bit BMP", BMP, 2000), /* is scaled to 2048 */
    LOAD("tga", "a 32-bit TGA", TGA, 2048),
    LOAD("png", "a PNG", PNG, 2048),
    LOAD("jpeg", "a JPEG", JPEG, 2048),
    LOAD("dxt1", "one level of DXT1", DXT1, 2048),
    {0},
};
