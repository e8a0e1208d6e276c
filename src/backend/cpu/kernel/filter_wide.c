/* Filters any texture in floats: float and sRGB texels, borders, volumes and shadow comparisons. */
#include "backend/cpu/kernel/texel.h"

/* One coordinate within one level. */
typedef struct axis {
    vint texel;
    vfloat fraction; /* the next texel's weight */
    vfloat inside;   /* the weight that does not fall on the border */
} axis;

/* Where the weight is 0, `b` may be anything, even NaN. */
INLINE vfloat blend(vfloat a, vfloat b, vfloat weight)
{
    return select_float(weight == 0, a, a + (b - a) * weight);
}

static axis locate(const nf_bound_texture *texture, int index, vfloat coordinate, vint extent, vint nearest)
{
    nf_address mode = texture->address[index];
    vint position = texel_position(fold_coordinate(coordinate, mode), to_float(extent), nearest);
    if (mode != NF_ADDRESS_WRAP)
        position = confine(position, extent);
    axis found = {position >> 8, to_float(position & 0xff) * (1.0f / 256), splat_float(1)};
    if (mode == NF_ADDRESS_BORDER)
        found.inside = to_float(share_inside(coordinate, extent, nearest)) * (1.0f / 256);
    return found;
}

INLINE void decode_words(const nf_bound_texture *texture, vint words, vfloat texel[4])
{
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        texel[i] = unpack_channel(words, i);
        if (texture->srgb && i != NF_ALPHA)
            texel[i] = srgb_to_linear(texel[i]);
    }
}

/* Mixes the texels at `offsets` with their right-hand neighbours. */
static void read_row(const nf_bound_texture *texture, const vfloat *depth, vint offsets, vfloat fraction,
                     vfloat out[4])
{
    uint32_t at[LANES];
    store_int(at, offsets);
    FORGET_MEMORY();
    vfloat texels[2][4];
    if (texture->floats) {
        UNROLLED_FOR (int side = 0; side < 2; side++)
            load_columns((const float *)texture->texels + 4 * side, at, 4 * sizeof(float),
                         (vint *)texels[side]);
    } else {
        vint first = load_pairs(texture->texels, at), second = load_pairs(texture->texels, at + 2);
        decode_words(texture, even_words(first, second), texels[0]);
        decode_words(texture, odd_words(first, second), texels[1]);
    }
    UNROLLED_FOR (int i = 0; i < 4; i++) {
        if (depth)
            out[i] = blend(keep_float(*depth <= texels[0][0], splat_float(1)),
                           keep_float(*depth <= texels[1][0], splat_float(1)), fraction);
        else
            out[i] = blend(texels[0][i], texels[1][i], fraction);
    }
}

INLINE void blend_texels(vfloat a[4], const vfloat b[4], vfloat weight)
{
    UNROLLED_FOR (int i = 0; i < 4; i++)
        a[i] = blend(a[i], b[i], weight);
}

static void read_sheet(const nf_bound_texture *texture, const vfloat *depth, vint offsets, const axis axes[2],
                       vfloat out[4])
{
    read_row(texture, depth, offsets, axes[0].fraction, out);
    if (!sign_bits(axes[1].fraction != 0))
        return;
    vfloat lower[4];
    read_row(texture, depth, offsets + texture->pitch, axes[0].fraction, lower);
    blend_texels(out, lower, axes[1].fraction);
}

static void read_level(const nf_bound_texture *texture, const nf_lookups *lookups, int vector, vint level,
                       vint nearest, vfloat out[4])
{
    axis axes[3];
    vint extent = {0};
    int axis_count = lookups->kind == NF_LOOKUP_VOLUME ? 3 : 2;
    vfloat inside = splat_float(1);
    for (int i = 0; i < axis_count; i++) {
        extent = level_extent(texture, i, level);
        axes[i] = locate(texture, i, lookups->coordinates[i][vector], extent, nearest);
        inside *= axes[i].inside;
    }
    vint offsets = level_start(texture, level) + axes[1].texel * texture->pitch + axes[0].texel;
    vfloat depth =
        lookups->kind == NF_LOOKUP_SHADOW ? saturate_float(lookups->coordinates[2][vector]) : splat_float(0);
    if (lookups->kind == NF_LOOKUP_VOLUME) {
        /* Slices have no seam, so they are wrapped here. */
        vint slices = extent >> 8, back = axes[2].texel - (slices & (axes[2].texel >= slices));
        vint front = back - 1 + (slices & (back == 0));
        vfloat behind[4];
        read_sheet(texture, NULL, offsets + front * texture->sheet_size, axes, out);
        read_sheet(texture, NULL, offsets + back * texture->sheet_size, axes, behind);
        blend_texels(out, behind, axes[2].fraction);
    } else {
        read_sheet(texture, lookups->kind == NF_LOOKUP_SHADOW ? &depth : NULL,
                   lookups->sheets ? offsets + lookups->sheets[vector] : offsets, axes, out);
    }
    if (!texture->has_border)
        return;

    vfloat border[4];
    decode_words(texture, splat_int((int32_t)texture->border), border);
    for (int i = 0; i < 4; i++) {
        vfloat outside =
            lookups->kind == NF_LOOKUP_SHADOW ? keep_float(depth <= border[0], splat_float(1)) : border[i];
        out[i] = select_float(inside == 0, outside, blend(out[i], outside, 1 - inside));
    }
}

void nf_filter_wide(const nf_bound_texture *texture, const nf_lookups *lookups, int vector, vfloat out[4])
{
    vint detail = lookups->details ? lookups->details[vector] : splat_int(0);
    level_choice choice = choose_levels(texture, detail);
    vint nearest = nearest_lanes(texture, detail);
    read_level(texture, lookups, vector, choice.level, nearest, out);
    if (!sign_bits(choice.weight > 0))
        return;
    vfloat coarser[4];
    read_level(texture, lookups, vector, choice.level - (choice.weight > 0), nearest, coarser);
    blend_texels(out, coarser, to_float(choice.weight) * (1.0f / 256));
}
