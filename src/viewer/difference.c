#include "viewer/difference.h"

#include "base/checked.h"
#include "base/log.h"

#include <math.h>
#include <stdlib.h>

static bool load(const char *path, nf_bitmap *picture, nf_error *error)
{
    nf_bytes file;
    nf_bitmap stored;
    if (!nf_file_map(path, &file, error))
        return false;
    bool loaded = nf_image_decode(file, &stored, error);
    if (loaded) {
        loaded = nf_image_convert(&stored, NF_FORMAT_XRGB8, picture, error);
        nf_image_free(&stored);
    }
    nf_file_unmap(file);
    return loaded || NF_FAIL(error, "%s: %s", path, error->message);
}

/* Draws the difference over the first picture. */
static nf_difference measure(const nf_bitmap *first, const nf_bitmap *second, int tolerance)
{
    nf_difference difference = {(size_t)first->width * first->height, .picture = *first};
    uint32_t *a = first->data;
    const uint32_t *b = second->data;
    uint64_t sum = 0, squares = 0;
    for (size_t index = 0; index < difference.pixels; index++) {
        int largest = 0, brightness = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            int value = (int)(a[index] >> shift & 0xff), apart = abs(value - (int)(b[index] >> shift & 0xff));
            largest = NF_MAX(largest, apart);
            brightness += value;
            sum += apart;
            squares += (uint64_t)apart * apart;
        }
        difference.largest = NF_MAX(difference.largest, largest);
        difference.differing += largest > tolerance;
        a[index] = largest > tolerance ? (128 + largest / 2) << 16 : brightness / 12 * 0x010101;
    }
    double channels = 3.0 * (double)difference.pixels;
    difference.mean = (double)sum / channels;
    difference.psnr = squares ? 10 * log10(255 * 255 * channels / (double)squares) : INFINITY;
    return difference;
}

bool nf_difference_measure(const char *first_path, const char *second_path, int tolerance,
                           nf_difference *difference, nf_error *error)
{
    nf_bitmap first = {0}, second = {0};
    bool comparable = load(first_path, &first, error) && load(second_path, &second, error) &&
                      ((first.width == second.width && first.height == second.height) ||
                       NF_FAIL(error, "the pictures differ in size: %s is %ux%u and %s is %ux%u", first_path,
                               first.width, first.height, second_path, second.width, second.height));
    if (comparable)
        *difference = measure(&first, &second, tolerance);
    else
        nf_image_free(&first);
    nf_image_free(&second);
    return comparable;
}
