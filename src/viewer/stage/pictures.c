#include "viewer/stage/pictures.h"

#include "base/noise.h"
#include "base/random.h"
#include "base/saturate.h"

#include <d3dx9.h>
#include <math.h>

/* u runs from 0 to 1 to the right, v downwards. */
typedef D3DXCOLOR painter(const nf_noise *noise, float u, float v);

static D3DXCOLOR rgb(D3DCOLOR color)
{
    D3DCOLORVALUE value = nf_color_value(color);
    return (D3DXCOLOR){value.r, value.g, value.b, 1};
}

static D3DXCOLOR mix(D3DXCOLOR from, D3DXCOLOR to, float share)
{
    return *D3DXColorLerp(&from, &from, &to, share);
}

static D3DXCOLOR lit(D3DXCOLOR color, float light)
{
    return (D3DXCOLOR){color.r * light, color.g * light, color.b * light, color.a};
}

static D3DXCOLOR with_alpha(D3DXCOLOR color, float alpha)
{
    color.a = alpha;
    return color;
}

/* Rises smoothly from 0 to 1 as `value` goes from `from` to `to`. */
static float ramp(float from, float to, float value)
{
    float t = nf_saturate((value - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static float fraction(float value)
{
    return value - floorf(value);
}

/* From the nearest whole number. */
static float from_edge(float value)
{
    return 0.5f - fabsf(fraction(value) - 0.5f);
}

static float from_centre(float u, float v)
{
    return 2 * hypotf(u - 0.5f, v - 0.5f);
}

static float chance(int x, int y)
{
    nf_random random = {(uint64_t)(uint32_t)x << 32 | (uint32_t)y};
    return nf_random_between(&random, 0, 1);
}

/* About 0.5, and seldom beyond 0 or 1. It tiles. */
static float mottle(const nf_noise *noise, float u, float v)
{
    return 0.5f + 0.13f * nf_noise_sample(noise, u, v);
}

static D3DXCOLOR tiles(const nf_noise *noise, float u, float v)
{
    int column = (int)(4 * u), row = (int)(4 * v);
    float own = chance(column, row), cloud = mottle(noise, u + own, v + 3 * own);
    float vein = ramp(0.035f, 0, fabsf(cloud - 0.5f));
    D3DXCOLOR stone = (column + row) % 2 ? mix(rgb(0xded8cc), rgb(0xb8b0a4), 0.35f * vein)
                                         : mix(rgb(0x8894a2), rgb(0xb0b8c0), 0.35f * vein);
    float joint = ramp(0.016f, 0.004f, fminf(from_edge(4 * u), from_edge(4 * v)));
    return mix(lit(stone, 0.88f + 0.18f * cloud + 0.05f * own), rgb(0x585a60), joint);
}

static D3DXCOLOR bricks(const nf_noise *noise, float u, float v)
{
    float y = 8 * v, x = 4 * u + 0.5f * ((int)y % 2), rough = mottle(noise, u, v);
    float inside = fminf(2 * from_edge(x), from_edge(y)) + 0.05f * (rough - 0.5f);
    D3DXCOLOR clay = mix(rgb(0x9a4a34), rgb(0xc47a52), chance((int)x % 4, (int)y));
    float relief = 1 + 0.22f * ramp(0.16f, 0.06f, inside) * (fraction(y) < 0.5f ? 0.6f : -1);
    return lit(mix(rgb(0xb8ac9c), lit(clay, relief), ramp(0.04f, 0.075f, inside)), 0.8f + 0.4f * rough);
}

static D3DXCOLOR grass(const nf_noise *noise, float u, float v)
{
    D3DXCOLOR green = mix(rgb(0x4e8838), rgb(0x98b050), ramp(0.25f, 0.75f, mottle(noise, u, v)));
    return lit(green, 0.8f + 0.4f * mottle(noise, 2 * v, 2 * u));
}

static D3DXCOLOR grain(const nf_noise *noise, float u, float v)
{
    return lit(rgb(0xffffff), 0.5f + 0.55f * (mottle(noise, u, v) - 0.5f));
}

static D3DXCOLOR veins(const nf_noise *noise, float u, float v)
{
    float away = fabsf(mottle(noise, u, v) - 0.5f);
    return lit(mix(rgb(0x0870d0), rgb(0x70f8ff), ramp(0.02f, 0, away)), ramp(0.05f, 0, away));
}

static D3DXCOLOR lattice(const nf_noise *noise, float u, float v)
{
    (void)noise;
    float away = powf(powf(fabsf(2 * u - 1), 3) + powf(fabsf(2 * v - 1), 3), 1 / 3.f) * 0.8f;
    return with_alpha(mix(rgb(0xc88030), rgb(0xffd070), ramp(0.5f, 0.85f, away)), away);
}

static D3DXCOLOR crate(const nf_noise *noise, float u, float v)
{
    float rim = fminf(from_edge(u), from_edge(v)), brace = fabsf(u + v - 1) - 0.1f;
    float from_frame = fminf(rim - 0.12f, brace * 0.7f), along = u, across = v, light;
    if (from_frame > 0) {
        light =
            (0.5f + 0.3f * ramp(0, 0.05f, from_frame)) * (0.55f + 0.45f * ramp(0, 0.05f, from_edge(6 * v)));
        along += chance((int)(6 * v), 0);
    } else {
        light = 0.6f + 0.4f * ramp(0, 0.012f, fminf(fabsf(rim - 0.12f), fminf(rim, -from_frame)));
        if (rim > 0.12f)
            along = u - v, across = u + v;
        else if (from_edge(u) < from_edge(v))
            along = v, across = u;
    }
    return lit(mix(rgb(0xb07c44), rgb(0xecc488), mottle(noise, along / 8, 2 * across)), light);
}

static D3DXCOLOR spotlight(const nf_noise *noise, float u, float v)
{
    (void)noise;
    return mix(rgb(0x1c2238), rgb(0xffe8b0), ramp(0.9f, 0.1f, from_centre(u, v)));
}

static D3DXCOLOR star(const nf_noise *noise, float u, float v)
{
    (void)noise;
    float sector = 2 * D3DX_PI * from_edge(atan2f(u - 0.5f, 0.53f - v) * 5 / (2 * D3DX_PI)) / 5;
    float outside = from_centre(u, v - 0.03f) * sinf(sector + 0.42f) - 0.35f;
    return with_alpha(mix(rgb(0xffd040), rgb(0xffffff), ramp(-0.06f, -0.045f, outside)),
                      ramp(0.015f, 0, outside));
}

static D3DXCOLOR glow(const nf_noise *noise, float u, float v)
{
    (void)noise;
    float away = from_centre(u, v);
    return with_alpha(rgb(0xffffff), ramp(1, 0.3f, away) * 0.03f / (0.012f + away * away));
}

static D3DXCOLOR bubble(const nf_noise *noise, float u, float v)
{
    (void)noise;
    float away = from_centre(u, v), glint = ramp(0.26f, 0.04f, from_centre(u + 0.17f, v + 0.2f));
    float alpha = fmaxf(0.45f + 0.5f * ramp(0.4f, 1, away), glint) * ramp(0.99f, 0.95f, away);
    return with_alpha(lit(rgb(0xffffff), fmaxf(0.72f + 0.28f * ramp(0.5f, 1, away), glint)), alpha);
}

static D3DXCOLOR horizon(const nf_noise *noise, float u, float v)
{
    float land = v - 0.47f + 0.1f * (mottle(noise, u, 0) - 0.5f);
    D3DXCOLOR sky = mix(rgb(0xffe8c8), rgb(0x3070d8), ramp(0, -0.3f, land));
    sky = mix(sky, rgb(0xffffff),
              fmaxf(ramp(0.2f, 0.05f, from_centre(u + 0.2f, v + 0.27f)),
                    0.7f * ramp(0.52f, 0.75f, mottle(noise, u, 3 * v))));
    return mix(sky, mix(rgb(0x281c18), rgb(0xc08850), ramp(0, 0.4f, land)), ramp(-0.004f, 0.004f, land));
}

/* A crown over a trunk. Clear texels take the crown's colour, which filtering bleeds into the edge. */
static D3DXCOLOR tree(D3DXCOLOR crown, float from_trunk, float v)
{
    float trunk =
        ramp(0.004f, -0.004f, fabsf(from_trunk) - 0.022f - 0.02f * ramp(0.9f, 1.05f, v)) * (v > 0.6f);
    D3DXCOLOR bark = lit(rgb(0x6a4a30), 0.9f - 12 * from_trunk);
    return with_alpha(mix(crown, bark, trunk * (1 - crown.a)), fmaxf(crown.a, trunk));
}

static D3DXCOLOR fir(const nf_noise *noise, float u, float v)
{
    float x = u - 0.5f, needles = mottle(noise, u, v / 2) - 0.5f;
    float height = v - 0.02f + 0.16f * fabsf(x) * (1 - v) + 0.07f * needles, tier = fraction(height * 7);
    float outside =
        fmaxf(fabsf(x) - height * (0.24f + 0.17f * tier) - 0.02f * tier * (height > 0), height - 0.855f);
    float light = 0.2f + 0.55f * tier - 0.9f * x / (v + 0.2f) + 0.7f * needles;
    return tree(with_alpha(mix(rgb(0x143c28), rgb(0x58984c), ramp(-0.2f, 1.2f, light)),
                           ramp(0.005f, -0.005f, outside)),
                x, v);
}

static D3DXCOLOR broadleaf(const nf_noise *noise, float u, float v)
{
    float leaves = mottle(noise, u, v) - 0.5f, alpha = 0, light = 0.3f;
    for (int i = 15; i >= 0; i--) {
        float reach = 0.075f * sqrtf(i), x = u - 0.5f - reach * cosf(2.4f * i),
              y = v - 0.44f - 0.9f * reach * sinf(2.4f * i);
        float cover = ramp(0.006f, -0.006f, hypotf(x, y) - 0.14f + 0.09f * leaves);
        light += cover * (0.45f - 1.3f * x - 2.2f * y - light);
        alpha = fmaxf(alpha, cover);
    }
    light += 0.8f * leaves - 0.4f * (u - 0.5f) - 0.5f * (v - 0.45f);
    return tree(with_alpha(mix(rgb(0x28582a), rgb(0xa8cc58), ramp(-0.1f, 1.1f, light)), alpha), u - 0.5f, v);
}

static D3DXCOLOR trees(const nf_noise *noise, float u, float v)
{
    return u < 0.5f ? fir(noise, 2 * u, v) : broadleaf(noise, 2 * u - 1, v);
}

static const struct {
    painter *paint;
    UINT width, height;
    int features; /* of the painter's noise, as nf_noise_create takes them; 0 for none */
    float roughness;
} PICTURES[NF_PICTURE_COUNT] = {
    [NF_PICTURE_TILES] = {tiles, 512, 512, 4, 0.4f},
    [NF_PICTURE_BRICKS] = {bricks, 256, 256, 32, 0.5f},
    [NF_PICTURE_GRASS] = {grass, 256, 256, 4, 0.7f},
    [NF_PICTURE_GRAIN] = {grain, 128, 128, 16, 0.5f},
    [NF_PICTURE_VEINS] = {veins, 256, 256, 4, 0.45f},
    [NF_PICTURE_LATTICE] = {lattice, 64, 64},
    [NF_PICTURE_CRATE] = {crate, 256, 256, 16, 0.5f},
    [NF_PICTURE_SPOTLIGHT] = {spotlight, 64, 64},
    [NF_PICTURE_STAR] = {star, 128, 128},
    [NF_PICTURE_GLOW] = {glow, 64, 64},
    [NF_PICTURE_BUBBLE] = {bubble, 128, 128},
    [NF_PICTURE_HORIZON] = {horizon, 256, 256, 4, 0.4f},
    [NF_PICTURE_TREES] = {trees, 512, 256, 32, 0.5f},
};

static D3DCOLOR packed(D3DXCOLOR color)
{
    const float channels[] = {color.a, color.r, color.g, color.b};
    D3DCOLOR bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 8 | (D3DCOLOR)(nf_saturate(channels[i]) * 255 + 0.5f);
    return bits;
}

static HRESULT paint(IDirect3DTexture9 *texture, nf_picture picture, const nf_noise *noise)
{
    D3DLOCKED_RECT locked;
    HRESULT result = IDirect3DTexture9_LockRect(texture, 0, &locked, NULL, 0);
    if (FAILED(result))
        return result;
    UINT width = PICTURES[picture].width, height = PICTURES[picture].height;
    for (UINT y = 0; y < height; y++) {
        D3DCOLOR *row = (D3DCOLOR *)((BYTE *)locked.pBits + y * locked.Pitch);
        for (UINT x = 0; x < width; x++)
            row[x] = packed(PICTURES[picture].paint(noise, (x + 0.5f) / width, (y + 0.5f) / height));
    }
    IDirect3DTexture9_UnlockRect(texture, 0);
    return D3DXFilterTexture((IDirect3DBaseTexture9 *)texture, NULL, 0, D3DX_FILTER_BOX);
}

HRESULT nf_picture_create(IDirect3DDevice9 *device, nf_picture picture, IDirect3DTexture9 **texture)
{
    enum { NOISE_SIDE = 256 };
    nf_noise noise = {0};
    if (PICTURES[picture].features && !nf_noise_create(&noise, NOISE_SIDE, PICTURES[picture].features,
                                                       PICTURES[picture].roughness, picture))
        return E_OUTOFMEMORY;
    HRESULT result = IDirect3DDevice9_CreateTexture(device, PICTURES[picture].width, PICTURES[picture].height,
                                                    0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, texture, NULL);
    if (SUCCEEDED(result) && FAILED(result = paint(*texture, picture, &noise))) {
        IDirect3DTexture9_Release(*texture);
        *texture = NULL;
    }
    nf_noise_destroy(&noise);
    return result;
}
