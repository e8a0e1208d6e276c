/* How far two pictures differ in red, green and blue, at 8 bits each. Alpha does not count. */
#ifndef NF_VIEWER_DIFFERENCE_H
#define NF_VIEWER_DIFFERENCE_H

#include "codec/image.h"

typedef struct nf_difference {
    size_t pixels, differing; /* a pixel differs if any channel is further off than the tolerance */
    int largest;
    double mean; /* over all channels of all pixels */
    double psnr; /* in dB; infinite if the pictures agree */

    /* The first picture, dim and grey, with differing pixels in red: the brighter, the further off. XRGB8. */
    nf_bitmap picture;
} nf_difference;

/* The files may be of any kind that codec/image.h reads, and must be of one size. After a success, release
 * the picture with nf_image_free. */
bool nf_difference_measure(const char *first_path, const char *second_path, int tolerance,
                           nf_difference *difference, nf_error *error);

#endif
