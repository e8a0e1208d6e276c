/* A float as its 32 bits and back, as render states, file formats and sort keys hold one. */
#ifndef NF_BASE_FLOAT_BITS_H
#define NF_BASE_FLOAT_BITS_H

#include <stdint.h>
#include <string.h>

static inline uint32_t nf_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float nf_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
