/* Netpbm's grey maps: P2 in text, P5 in bytes or big-endian words. */
#include "base/log.h"
#include "codec/heightmap/text.h"

bool nf_is_pgm(nf_bytes file)
{
    nf_text text = nf_text_of(file), magic = nf_text_word(&text);
    double width;
    return (nf_text_is(magic, "P2") || nf_text_is(magic, "P5")) &&
           nf_text_number(nf_text_word(&text), &width);
}

static nf_heightmap *read_binary(nf_text rest, nf_raw_layout layout, const nf_progress *progress,
                                 nf_error *error)
{
    size_t needed = (size_t)layout.width * (size_t)layout.height * (layout.type == NF_RAW_U8 ? 1 : 2);
    size_t left = (size_t)(rest.end - rest.at);
    size_t gap = nf_text_header_gap(rest, needed, error);
    if (!gap)
        return NULL;
    if (left < needed + gap) {
        nf_error_set(error, "it is too short: the header promises %dx%d, or %zu bytes, and it holds %zu",
                     layout.width, layout.height, needed, left ? left - 1 : 0);
        return NULL;
    }
    return nf_heightmap_from_samples((const uint8_t *)rest.at + gap, layout, "PGM", progress, error);
}

nf_heightmap *nf_heightmap_read_pgm(nf_bytes file, const nf_progress *progress, nf_error *error)
{
    nf_text text = nf_text_of(file), magic = nf_text_word(&text);
    double width, height, largest;
    if (!(nf_text_is(magic, "P2") || nf_text_is(magic, "P5")) ||
        !nf_text_number(nf_text_word(&text), &width) || !nf_text_number(nf_text_word(&text), &height) ||
        !nf_text_number(nf_text_word(&text), &largest) || !(largest >= 1 && largest <= UINT16_MAX)) {
        nf_error_set(
            error, "a PGM file starts with P2 or P5, its width, its height and a largest value up to 65535");
        return NULL;
    }
    if (!nf_heightmap_size_allowed(width, height, error))
        return NULL;
    nf_raw_layout layout = {(int)width, (int)height, largest > UINT8_MAX ? NF_RAW_U16 : NF_RAW_U8,
                            NF_RAW_BIG_ENDIAN};
    nf_heightmap *map =
        nf_text_is(magic, "P5")
            ? read_binary(text, layout, progress, error)
            : nf_heightmap_from_text(file, text, layout.width, layout.height, NAN, "PGM", progress, error);
    if (map)
        map->info.eight_bit = largest == UINT8_MAX;
    return map;
}
