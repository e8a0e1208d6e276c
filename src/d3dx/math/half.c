/* D3DX's 16-bit floats. Unlike IEEE's they have no infinity or NaN: exponent 31 is one more binade. */
#include "base/float_bits.h"

#include <d3dx9.h>
#include <stdint.h>

enum { REBIAS = (127 - 15) << 23, SMALLEST_NORMAL = REBIAS + (1 << 23), LARGEST = 0x7fff };

static WORD to_half(float value)
{
    uint32_t bits = nf_float_bits(value);
    uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;
    if (magnitude >= SMALLEST_NORMAL) {
        magnitude -= REBIAS;
    } else {
        uint32_t shift = (SMALLEST_NORMAL >> 23) - (magnitude >> 23);
        magnitude = shift < 24 ? ((magnitude & 0x7fffff) | 0x800000) >> shift : 0;
    }
    magnitude = (magnitude + 0xfff + (magnitude >> 13 & 1)) >> 13;
    return (WORD)(sign | (magnitude < LARGEST ? magnitude : LARGEST));
}

static float from_half(WORD half)
{
    uint32_t magnitude = half & 0x7fffu, bits = (magnitude << 13) + REBIAS;
    float value = nf_float_from_bits(bits);
    if (magnitude < 0x400)
        value = (float)magnitude * 0x1p-24f;
    return half & 0x8000 ? -value : value;
}

D3DXFLOAT16 *WINAPI D3DXFloat32To16Array(D3DXFLOAT16 *out, const FLOAT *in, UINT count)
{
    for (UINT i = 0; i < count; i++)
        out[i].value = to_half(in[i]);
    return out;
}

FLOAT *WINAPI D3DXFloat16To32Array(FLOAT *out, const D3DXFLOAT16 *in, UINT count)
{
    for (UINT i = 0; i < count; i++)
        out[i] = from_half(in[i].value);
    return out;
}
