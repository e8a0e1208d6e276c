/* Finds the pixels that shapes cover, and makes fragments of those that pass the early tests.
 *
 * The unit of work is a band: one shape's part of eight rows, half a tile wide. In each row an edge is
 * crossed at one column, so a band's coverage is a shift for each edge, with a row in each lane. Bands,
 * blocks and rows are all put in lists first, so that no branch depends on the size of a shape. */
#include "backend/cpu/kernel/tile.h"

enum { BAND_BLOCKS = NF_BAND_WIDTH / NF_BLOCK };

typedef enum edge_kind { NO_EDGES, SHORT_EDGES, LONG_EDGES } edge_kind;

static size_t list_bands(nf_coverage *coverage, const nf_setups *setups)
{
    size_t count = 0;
    for (size_t i = 0, shapes = setups->count; i < shapes; i++) {
        short_row bands = (uint16_t)setups->first_bands[i] + (short_row){0, 2, 4, 6, 8, 10, 12, 14};
        UNROLLED_FOR (uint16_t side = 0; side < 2; side++) {
            *(short_row *)(coverage->bands + count) = bands + side;
            count += (size_t)setups->band_counts[side][i];
        }
    }
    return count;
}

INLINE vint inside_box(const nf_boxes *boxes, size_t i, size_t side, vint rows)
{
    return (rows < boxes->bottom[i]) & ~(rows < boxes->top[i]) & boxes->columns[side][i];
}

/* A float comes within half a column of the crossing, and the edge's exact value there says on which side. */
INLINE vfloat exact_crossing(const nf_setups *setups, size_t i, int edge, vint first_values)
{
    vint nearest = round_to_int(
        clamp_float(to_float(first_values) * setups->columns_per_value[edge][i], 0, NF_BAND_WIDTH));
    return to_float(nearest - ((first_values + nearest * setups->per_x[edge][i]) >> 31 ^
                               setups->crossings[edge].falling[i]));
}

/* Fills `masks` with a word for each half of each block, and returns a bit for each that is not empty. */
INLINE unsigned cover_band(const nf_setups *setups, unsigned band, edge_kind kind, bool trimmed, int samples,
                           unsigned sample_mask, int32_t (*masks)[NF_BLOCK])
{
    const size_t i = band / NF_TILE_BANDS, side = band % 2;
    const int edge_count = kind == NO_EDGES ? 0 : 3;
    unsigned covered = 0;
    UNROLLED_FOR (int first = 0; first < NF_BLOCK; first += LANES) {
        const vint rows = lane_numbers() + (int32_t)(band % NF_TILE_BANDS / 2 * NF_BLOCK + first);
        vint box = inside_box(&setups->boxes[0], i, side, rows);
        if (trimmed)
            UNROLLED_FOR (int k = 0; k < NF_OUTLINE_SIDES; k++)
                box &= setups->trims[k].falling[i] ^ bits_from(to_float(rows) * setups->trims[k].per_row[i] +
                                                               setups->trims[k].columns[0][side][i]);
        vfloat moves[3];
        vint rises[3], any = {0};
        UNROLLED_FOR (int k = 0; k < edge_count; k++) {
            moves[k] = to_float(rows) * setups->crossings[k].per_row[i];
            rises[k] = rows * setups->per_y[k][i] + setups->per_x[k][i] * (int32_t)side * NF_BAND_WIDTH;
        }
        for (int sample = 0; sample < samples; sample++) {
            const struct nf_sample_setups *own = &setups->samples[sample];
            vint inside =
                kind == NO_EDGES && sample ? inside_box(&setups->boxes[sample], i, side, rows) : box;
            UNROLLED_FOR (int k = 0; k < edge_count; k++)
                inside &= setups->crossings[k].falling[i] ^
                          bits_from(kind == SHORT_EDGES
                                        ? moves[k] + setups->crossings[k].columns[sample][side][i]
                                        : exact_crossing(setups, i, k, rises[k] + own->edges[k][i]));
            if (samples > 1)
                inside &= -(int32_t)(sample_mask >> sample & 1);
            inside = transpose_bytes(inside);
            store_int(&masks[sample][first], inside);
            any |= inside;
        }
        covered |= sign_bits(any == 0) << first;
    }
    return ~covered & 0xff;
}

INLINE void cover_bands(nf_tile *tile, size_t band_count, edge_kind kind, int samples)
{
    nf_coverage *coverage = &tile->bands;
    const nf_bit_tables *tables = &tile->worker->tables;
    const unsigned sample_mask = tile->setups.shapes[0]->command->sample_mask;
    const bool trimmed =
        samples == 1 && kind != NO_EDGES && tile->setups.shapes[0]->command->shading->outline;
    size_t count = 0;
    for (size_t band = 0; band < band_count; band++) {
        unsigned halves = cover_band(&tile->setups, coverage->bands[band], kind, trimmed, samples,
                                     sample_mask, coverage->masks + band * samples);
        count += list_bits(tables, coverage->blocks + count, (halves | halves >> BAND_BLOCKS) & 0xf,
                           (uint16_t)(band * BAND_BLOCKS) + (short_row){0});
    }
    coverage->block_count = count;
}

INLINE void cover_samples(nf_tile *tile, size_t band_count, edge_kind kind)
{
    if (tile->samples == 1)
        cover_bands(tile, band_count, kind, 1);
    else
        cover_bands(tile, band_count, kind, tile->samples);
}

size_t nf_cover(nf_tile *tile)
{
    size_t band_count = list_bands(&tile->bands, &tile->setups);
    if (tile->setups.shapes[0]->command->shape == NF_SHAPE_POINT)
        cover_samples(tile, band_count, NO_EDGES);
    else if (tile->setups.has_long_edges)
        cover_samples(tile, band_count, LONG_EDGES);
    else
        cover_samples(tile, band_count, SHORT_EDGES);
    return tile->bands.block_count;
}

INLINE void add_fragments(nf_tile *tile, size_t first, size_t count, int samples)
{
    const nf_coverage *bands = &tile->bands;
    const nf_shape *const *shapes = tile->setups.shapes;
    const bool hides = shapes[0]->command->hides;
    nf_fragment *fragment = tile->fragments + tile->fragment_count;
    uint64_t *coverage = tile->coverage + tile->fragment_count * samples;
    for (const uint16_t *entry = bands->blocks + first, *end = entry + count; entry < end; entry++) {
        const size_t band = *entry / BAND_BLOCKS, column = *entry % BAND_BLOCKS;
        const size_t code = bands->bands[band] * BAND_BLOCKS + column, i = code / NF_TILE_BLOCKS;
        uint64_t pixels = 0;
        for (int sample = 0; sample < samples; sample++) {
            const int32_t *halves = &bands->masks[band * samples + sample][column];
            pixels |= *coverage++ = (uint32_t)halves[0] | (uint64_t)halves[BAND_BLOCKS] << 32;
        }
        *fragment++ = (nf_fragment){shapes[i], pixels, (uint8_t)(code % NF_TILE_BLOCKS), hides, (uint8_t)i};
    }
}

/* Returns how many of the new fragments have a sample left. */
INLINE size_t keep_survivors(nf_tile *tile, size_t count, int samples)
{
    nf_fragment *const first = tile->fragments + tile->fragment_count, *kept = first;
    uint64_t *kept_coverage = tile->coverage + tile->fragment_count * samples;
    const uint64_t *coverage = kept_coverage;
    for (const nf_fragment *fragment = first; fragment < first + count; fragment++) {
        uint64_t pixels = 0;
        for (int sample = 0; sample < samples; sample++)
            pixels |= kept_coverage[sample] = *coverage++;
        *kept = *fragment;
        kept->pixels = pixels;
        kept += pixels != 0;
        kept_coverage += pixels ? samples : 0;
    }
    return (size_t)(kept - first);
}

INLINE void rasterise(nf_tile *tile, size_t first, size_t count, int samples)
{
    const nf_command *command = tile->setups.shapes[0]->command;
    const size_t start = tile->fragment_count;
    add_fragments(tile, first, count, samples);
    if (command->early_route != NF_DEPTH_NONE)
        nf_test_depth(tile, start, count, command->early_route, !command->late, NULL);
    for (size_t i = 0; command->counter && !command->late && i < count * samples; i++)
        tile->passed += (uint64_t)__builtin_popcountll(tile->coverage[start * samples + i]);
    if (command->shaded)
        tile->fragment_count +=
            command->early_route == NF_DEPTH_NONE ? count : keep_survivors(tile, count, samples);
}

void nf_rasterise(nf_tile *tile, size_t first, size_t count)
{
    if (tile->samples == 1)
        rasterise(tile, first, count, 1);
    else if (tile->samples == 2)
        rasterise(tile, first, count, 2);
    else
        rasterise(tile, first, count, NF_MAX_SAMPLES);
}
