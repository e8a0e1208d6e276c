/* Copies out of colour images that have several samples. */
#ifndef NF_BACKEND_CPU_SAMPLES_H
#define NF_BACKEND_CPU_SAMPLES_H

#include "backend/cpu/worker.h"

/* `to` holds the first samples of `rect`, and is given the mean of them all wherever they may differ. */
void nf_resolve_split_blocks(const nf_kernels *kernels, nf_image *image, nf_rect rect, nf_pixels to);

/* Between images with the same storage and samples, at the same size. */
void nf_copy_samples(const nf_blit *blit);

#endif
