/* Writes a shaded batch in floats: float and deep targets, sRGB, and formats that are not plain colour. */
#include "backend/cpu/kernel/maths.h"
#include "backend/cpu/kernel/tile.h"

#define LARGEST_HALF 65504.0f

typedef struct colors {
    vfloat source[4], target[4];
    const vfloat *constant;
} colors;

INLINE vfloat factor_of(nf_blend_factor factor, const colors *c, int channel)
{
    vfloat value;
    switch (factor & ~1u) {
    case NF_FACTOR_ZERO: value = splat_float(0); break;
    case NF_FACTOR_SOURCE: value = c->source[channel]; break;
    case NF_FACTOR_SOURCE_ALPHA: value = c->source[NF_ALPHA]; break;
    case NF_FACTOR_TARGET_ALPHA: value = c->target[NF_ALPHA]; break;
    case NF_FACTOR_TARGET: value = c->target[channel]; break;
    case NF_FACTOR_CONSTANT: value = c->constant[channel]; break;
    default:
        return channel == NF_ALPHA ? splat_float(1) : min_float(c->source[NF_ALPHA], 1 - c->target[NF_ALPHA]);
    }
    return factor & 1 ? 1 - value : value;
}

/* A factor of 0 removes even an infinite term. */
INLINE vfloat weighted(vfloat value, vfloat factor)
{
    return keep_float(factor != 0, value * factor);
}

INLINE vfloat blend(nf_blend how, const colors *c, int channel)
{
    vfloat source = c->source[channel], target = c->target[channel];
    if (how.op == NF_BLEND_MIN || how.op == NF_BLEND_MAX)
        return how.op == NF_BLEND_MIN ? min_float(source, target) : max_float(source, target);
    source = weighted(source, factor_of(how.source, c, channel));
    target = weighted(target, factor_of(how.target, c, channel));
    return how.op == NF_BLEND_ADD        ? source + target
           : how.op == NF_BLEND_SUBTRACT ? source - target
                                         : target - source;
}

/* How one channel of the target is kept. */
typedef enum channel_kind { KEPT, ABSENT, FIXED, HALF, SINGLE } channel_kind;

typedef struct float_rule {
    nf_blend blends[4];
    channel_kind kinds[4];
    float steps[4]; /* of a fixed-point channel from 0 to 1; the value of an absent one */
    bool blending, bounded, srgb, gray, floats;
    vfloat constant[4];
} float_rule;

static void make_rule(float_rule *rule, const nf_shading *shading, int target, const nf_image *image)
{
    const nf_pipeline_state *state = &shading->pipeline->state;
    const nf_format *format = image->desc.format;
    rule->blending = state->blending;
    rule->bounded = format->kind != NF_KIND_FLOAT;
    rule->srgb = state->srgb_write && rule->bounded;
    rule->gray = format->kind == NF_KIND_LUMINANCE;
    rule->floats = image->storage == NF_STORAGE_FLOAT;
    for (int i = 0; i < 4; i++) {
        int bits = format->bits[i];
        rule->blends[i] = i == NF_ALPHA ? state->alpha_blend : state->color_blend;
        rule->constant[i] = unpack_channel(splat_int((int32_t)shading->blend_constant), i);
        rule->kinds[i] = !bits                                    ? ABSENT
                         : !(state->write_masks[target] >> i & 1) ? KEPT
                         : rule->bounded                          ? FIXED
                         : bits == 16                             ? HALF
                                                                  : SINGLE;
        rule->steps[i] = !bits ? format->bits[NF_RED] != 0 : rule->bounded ? (float)((1 << bits) - 1) : 0;
    }
}

/* Adding and taking away a number 13 bits larger leaves the 11 bits that a half has. */
INLINE vfloat round_to_half(vfloat value)
{
    vfloat magnitude = min_float(abs_float(value), splat_float(LARGEST_HALF));
    vfloat shifter = max_float((vfloat)((vint)magnitude & 0x7f800000) * 0x1p13f, splat_float(0.5f));
    return (vfloat)((vint)(magnitude + shifter - shifter) | ((vint)value & INT32_MIN));
}

/* Replaces `texels`, one vector of the target, with what the shaded `source` makes of them. */
INLINE void combine(const float_rule *rule, const vfloat source[4], vint covered, vfloat texels[4])
{
    colors c = {.constant = rule->constant};
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        c.source[i] = rule->bounded ? saturate_float(source[i]) : source[i];
        c.target[i] = rule->kinds[i] == ABSENT && i == NF_ALPHA       ? splat_float(1)
                      : rule->srgb && rule->blending && i != NF_ALPHA ? srgb_to_linear(texels[i])
                                                                      : texels[i];
    }
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        channel_kind kind = rule->kinds[i];
        if (kind == KEPT)
            continue;
        vfloat value = kind == ABSENT   ? splat_float(rule->steps[i])
                       : rule->blending ? blend(rule->blends[i], &c, i)
                                        : c.source[i];
        if (kind == FIXED) {
            value = saturate_float(value);
            if (rule->srgb && i != NF_ALPHA)
                value = linear_to_srgb(value);
            value = to_float(round_to_int(value * rule->steps[i]));
            value = rule->floats ? value / rule->steps[i] : value * (1 / rule->steps[i]);
        } else if (kind == HALF) {
            value = round_to_half(value);
        }
        texels[i] = select_float(covered, value, texels[i]);
    }
    if (rule->gray)
        texels[NF_GREEN] = texels[NF_BLUE] = texels[NF_RED];
}

INLINE void read_texels(const void *texels, bool floats, vfloat channels[4])
{
    static const uint32_t CONSECUTIVE[] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (floats)
        load_columns(texels, CONSECUTIVE, 4 * sizeof(float), (vint *)channels);
    UNROLLED_FOR (int i = 0; !floats && i < 4; i++)
        channels[i] = unpack_channel(load_int(texels), i);
}

INLINE void write_texels(void *texels, bool floats, vfloat channels[4])
{
    if (floats) {
        store_columns(texels, 4 * sizeof(float), (vint *)channels);
        return;
    }
    vuint words = {0};
    UNROLLED_FOR (int i = 0; i < 4; i++)
        words |= (vuint)round_to_int(channels[i] * 255) << channel_shift(i);
    store_int(texels, (vint)words);
}

void nf_write_floats(nf_tile *tile, int target)
{
    const nf_shading *shading = tile->batch.shading;
    const nf_bit_tables *tables = &tile->worker->tables;
    const nf_image *image = tile->pass->targets.color[target].image;
    const size_t size = nf_image_texel_size(image);
    float_rule rule;
    make_rule(&rule, shading, target, image);
    const uint32_t *channels[4];
    UNROLLED_FOR (int i = 0; i < 4; i++)
        channels[i] = output_of(&tile->machine, shading->variant->outputs[NF_SHADED_COLOR + target] + i);

    for (size_t index = tile->batch.first, pixel = 0; index < tile->batch.end; index++) {
        const nf_fragment fragment = tile->fragments[index];
        const block_texels block =
            open_block(tile, target, index, tile->samples, size, shading->pipeline->replaces_color);
        for (int at = rows_start(fragment.pixels), end = rows_end(fragment.pixels); at < end; at += LANES) {
            unsigned shaded = fragment.pixels >> at & NF_LANE_BITS;
            vfloat source[4];
            UNROLLED_FOR (int i = 0; i < 4; i++)
                source[i] = (vfloat)load_in_order(channels[i] + pixel, tables->ranks[shaded]);
            pixel += count_bits(tables, shaded);
            for (int sample = 0; sample < block.samples; sample++) {
                unsigned covered = tile->coverage[index * tile->samples + sample] >> at & NF_LANE_BITS;
                if (!covered)
                    continue;
                uint8_t *place = sample_texel(&block, sample, (size_t)at);
                vfloat texels[4];
                read_texels(place, rule.floats, texels);
                combine(&rule, source, load_signed_bytes(tables->ranks[covered]), texels);
                write_texels(place, rule.floats, texels);
            }
        }
    }
}
