/* An image in memory. */
#include "base/memory.h"
#include "codec/image/types.h"

static uint32_t shrink(uint32_t size, uint32_t level)
{
    return level < 32 ? NF_MAX(size >> level, 1) : size > 0;
}

uint64_t nf_image_face_bytes(const nf_bitmap *image, uint32_t levels)
{
    uint64_t total = 0;
    for (uint32_t level = 0; level < levels && image->width && image->height; level++)
        total += (uint64_t)nf_format_row_bytes(image->format, shrink(image->width, level)) *
                 nf_format_rows(image->format, shrink(image->height, level)) * shrink(image->depth, level);
    return total;
}

uint32_t nf_image_faces(const nf_bitmap *image)
{
    return image->shape == NF_IMAGE_CUBE ? 6 : 1;
}

nf_voxels nf_image_level(const nf_bitmap *image, uint32_t face, uint32_t level)
{
    nf_voxels voxels = {{image->format, image->data, image->pitch, image->palette},
                        .width = image->width,
                        .height = image->height,
                        .depth = image->depth};
    if (level > 0) {
        voxels.width = shrink(image->width, level);
        voxels.height = shrink(image->height, level);
        voxels.depth = shrink(image->depth, level);
        voxels.pixels.pitch = (ptrdiff_t)nf_format_row_bytes(image->format, voxels.width);
    }
    voxels.pixels.data = (uint8_t *)image->data + face * nf_image_face_bytes(image, image->levels) +
                         nf_image_face_bytes(image, level);
    voxels.slice_pitch = voxels.pixels.pitch * nf_format_rows(image->format, voxels.height);
    return voxels;
}

bool nf_image_allocate(nf_bitmap *image, nf_error *error)
{
    uint64_t size = nf_image_face_bytes(image, image->levels);
    image->pitch = (ptrdiff_t)nf_format_row_bytes(image->format, image->width);
    image->data = image->storage = nf_alloc_array(nf_image_faces(image), (size_t)NF_MIN(size, SIZE_MAX));
    image->out_of_memory = !image->data;
    return image->data || NF_FAIL(error, "out of memory for %ux%u pixels", image->width, image->height);
}

void nf_image_free(nf_bitmap *image)
{
    nf_free(image->storage);
    image->data = image->storage = NULL;
}

nf_bitmap nf_image_borrow(nf_pixels pixels, uint32_t width, uint32_t height)
{
    nf_bitmap image = {NF_IMAGE_UNKNOWN, NF_IMAGE_FLAT, pixels.format, width, height, 1, 1,
                       pixels.data,      pixels.pitch};
    if (pixels.palette)
        memcpy(image.palette, pixels.palette, sizeof image.palette);
    else
        memset(image.palette, 0xff, sizeof image.palette);
    return image;
}

void nf_image_flip(nf_bitmap *image)
{
    image->data = (uint8_t *)image->data + image->pitch * (image->height - 1);
    image->pitch = -image->pitch;
}

void nf_image_export(const nf_bitmap *image, uint32_t format, void *rows, ptrdiff_t pitch, bool bottom_first)
{
    nf_pixels destination = {nf_format_find(format), rows, pitch, image->palette};
    if (bottom_first && image->height > 0) {
        destination.data = (uint8_t *)rows + pitch * (image->height - 1);
        destination.pitch = -pitch;
    }
    nf_format_convert(destination, nf_image_level(image, 0, 0).pixels, image->width, image->height);
}

bool nf_image_convert(const nf_bitmap *image, uint32_t format, nf_bitmap *converted, nf_error *error)
{
    *converted = nf_image_borrow((nf_pixels){nf_format_find(format)}, image->width, image->height);
    if (!nf_image_allocate(converted, error))
        return false;
    nf_image_export(image, format, converted->data, converted->pitch, false);
    return true;
}

bool nf_image_has_alpha(const nf_bitmap *image)
{
    if (image->format->code != NF_FORMAT_P8)
        return image->format->bits[NF_ALPHA] > 0;
    for (size_t i = 0; i < NF_COUNT(image->palette); i++)
        if (image->palette[i] >> 24 != 0xff)
            return true;
    return false;
}
