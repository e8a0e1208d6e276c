/* Reading a texture, for any front end: what follows from its format, AMD's Fetch4, and convolution. */
#ifndef NF_SHADER_SAMPLING_H
#define NF_SHADER_SAMPLING_H

#include "shader/ir.h"

typedef enum nf_reading {
    NF_READ_NOTHING, /* there is no texture, which reads as opaque black */
    NF_READ_PLAIN,
    NF_READ_RED,      /* DF16 and DF24 give their depth in red alone */
    NF_READ_FOUR_RED, /* Fetch4: one channel of the nearest texel and of three neighbours */
    NF_READ_FOUR_ALPHA,
    NF_READ_BOX, /* the mean alpha in a box of texels, in every channel */
} nf_reading;

/* Textures that agree on this share pipelines. */
typedef struct nf_sampler_key {
    uint8_t reading : 3, lookup : 2;
    uint8_t unbounded : 1; /* texels may lie outside 0..1 */
    uint8_t unused : 2;
} nf_sampler_key;

/* The texels that a box has beyond its first, across and down. */
typedef struct nf_box_key {
    uint8_t extra[2];
} nf_box_key;

/* `sample` has its sampler, detail and arguments. Fetch4 needs a sampler that takes the nearest texel, and a
 * box one that is linear. Both find a texel's width and height in the two constants at `texel_size`. */
void nf_build_sample(nf_ir_builder *ir, nf_sampler_key key, nf_box_key box, nf_ir_node sample,
                     uint32_t texel_size, nf_ir_value texel[4]);

#endif
