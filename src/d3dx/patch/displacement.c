#include "d3dx/patch/displacement.h"

#include "base/checked.h"
#include "base/float_bits.h"
#include "base/memory.h"
#include "d3dx/texture/level.h"

HRESULT nf_displacement_map_read(nf_displacement_map *self, const nf_displacement *settings, bool with_mips)
{
    *self = (nf_displacement_map){*settings};
    if (!settings->texture)
        return D3D_OK;
    UINT count = with_mips && settings->mip_filter != D3DTEXF_NONE
                     ? IDirect3DBaseTexture9_GetLevelCount(settings->texture)
                     : 1;
    HRESULT result = D3D_OK;
    while (SUCCEEDED(result) && self->count < NF_MIN(count, NF_COUNT(self->levels))) {
        nf_level level = nf_level_of_texture(settings->texture, 0, self->count);
        if (!level.format)
            return D3DERR_INVALIDCALL;
        if (!nf_voxels_allocate(&self->levels[self->count], D3DFMT_R32F, level.bounds))
            return E_OUTOFMEMORY;
        result = nf_level_read(level, level.bounds, NULL, self->levels[self->count++]);
    }
    return result;
}

void nf_displacement_map_free(nf_displacement_map *self)
{
    for (UINT i = 0; i < self->count; i++)
        nf_free(self->levels[i].pixels.data);
}

/* Negative for the border. */
static int address(D3DTEXTUREADDRESS wrap, int texel, int size)
{
    int mirrored = texel < 0 ? -1 - texel : texel;
    switch (wrap) {
    case D3DTADDRESS_WRAP: return (texel % size + size) % size;
    case D3DTADDRESS_MIRROR: return mirrored / size % 2 ? size - 1 - mirrored % size : mirrored % size;
    case D3DTADDRESS_MIRRORONCE: return NF_MIN(mirrored, size - 1);
    case D3DTADDRESS_BORDER: return texel < size ? texel : -1;
    default: return NF_CLAMP(texel, 0, size - 1);
    }
}

static float fetch(const nf_voxels *level, D3DTEXTUREADDRESS wrap, int x, int y)
{
    x = address(wrap, x, (int)level->width);
    y = address(wrap, y, (int)level->height);
    return x < 0 || y < 0 ? 0 : ((const float *)nf_voxels_row(level, (uint32_t)y, 0).data)[x];
}

static float mix(float from, float to, float amount)
{
    return from + (to - from) * amount;
}

/* fminf and fmaxf also turn a NaN into a number. */
static float to_texels(float coordinate, uint32_t size, bool linear)
{
    return fminf(fmaxf(coordinate * (float)size - (linear ? 0.5f : 0), -0x1p24f), 0x1p24f);
}

static float sample_level(const nf_voxels *level, D3DTEXTUREADDRESS wrap, bool linear, float u, float v)
{
    u = to_texels(u, level->width, linear);
    v = to_texels(v, level->height, linear);
    int x = (int)floorf(u), y = (int)floorf(v);
    if (!linear)
        return fetch(level, wrap, x, y);
    return mix(mix(fetch(level, wrap, x, y), fetch(level, wrap, x + 1, y), u - (float)x),
               mix(fetch(level, wrap, x, y + 1), fetch(level, wrap, x + 1, y + 1), u - (float)x),
               v - (float)y);
}

float nf_displacement_sample(const nf_displacement_map *self, float u, float v, float level)
{
    if (!self->count)
        return 0;
    const nf_displacement *settings = &self->settings;
    level += nf_float_from_bits(settings->bias);
    bool linear = (level > 0 ? settings->min_filter : settings->mag_filter) > D3DTEXF_POINT;
    level = fminf(fmaxf(level, 0), (float)(self->count - 1));
    int first = (int)(settings->mip_filter == D3DTEXF_POINT ? level + 0.5f : level);
    float value = sample_level(&self->levels[first], settings->wrap, linear, u, v);
    if (settings->mip_filter == D3DTEXF_POINT || level == (float)first)
        return value;
    return mix(value, sample_level(&self->levels[first + 1], settings->wrap, linear, u, v),
               level - (float)first);
}

float nf_displacement_texel(const nf_displacement_map *self, DWORD number)
{
    const nf_voxels *level = self->levels;
    return self->count
               ? fetch(level, D3DTADDRESS_WRAP, (int)(number % level->width), (int)(number / level->width))
               : 0;
}
