#include "kit/tiffs.h"

#include "base/checked.h"
#include "support/test.h"

#include <sys/mman.h>

enum { TIFF_TILE = 16 };

typedef struct tiff_style {
    const char *mode; /* for byte order and BigTIFF */
    int compression;
    bool tiled, floats;
} tiff_style;

static float tiff_height(int row, int column)
{
    return row == 5 && column == 17 ? -500 : (float)(10 * row - column);
}

void tiffs_register_tags(TIFF *tiff)
{
    static const TIFFFieldInfo fields[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "ties"},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "void"},
    };
    TIFFMergeFieldInfo(tiff, fields, NF_COUNT(fields));
}

/* Cells of a thousandth of a degree about 60 north, with -500 for a void. */
static void write_geo_tags(TIFF *tiff)
{
    tiffs_register_tags(tiff);
    TIFFSetField(tiff, 33550, 3, (double[]){0.001, 0.001, 0});
    TIFFSetField(tiff, 33922, 6, (double[]){0, 0, 0, 7, 60.0105, 0});
    TIFFSetField(tiff, 34735, 8, (uint16_t[]){1, 1, 0, 1, 1024, 0, 1, 2});
    TIFFSetField(tiff, 42113, "-500");
}

static TIFF *start_tiff(tiff_style style, int width, int height)
{
    TIFF *tiff = TIFFFdOpen(memfd_create("map", 0), "map", style.mode);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, style.floats ? 32 : 16);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, style.floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_INT);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, style.compression);
    return tiff;
}

static nf_bytes finish_tiff(TIFF *tiff)
{
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", TIFFFileno(tiff));
    nf_bytes file = {0};
    assert_true(TIFFFlush(tiff) && nf_file_map(path, &file, NULL));
    TIFFClose(tiff);
    return file;
}

nf_bytes tiffs_make(int style_index)
{
    static const tiff_style STYLES[TIFF_STYLES] = {
        {"wl", COMPRESSION_NONE},
        {"wb", COMPRESSION_LZW, .floats = true},
        {"wb", COMPRESSION_ADOBE_DEFLATE, .tiled = true},
        {"w8", COMPRESSION_PACKBITS, .tiled = true, .floats = true},
    };
    tiff_style style = STYLES[style_index];
    TIFF *tiff = start_tiff(style, TIFF_WIDTH, TIFF_HEIGHT);
    int across = style.tiled ? TIFF_TILE : TIFF_WIDTH, chunk = 0;
    if (style.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TIFF_TILE);
    TIFFSetField(tiff, style.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TIFF_TILE);
    write_geo_tags(tiff);
    for (int top = 0; top < TIFF_HEIGHT; top += TIFF_TILE)
        for (int left = 0; left < TIFF_WIDTH; left += across) {
            float floats[TIFF_WIDTH * TIFF_TILE];
            int16_t words[TIFF_WIDTH * TIFF_TILE];
            int count = across * (style.tiled ? TIFF_TILE : NF_MIN(TIFF_TILE, TIFF_HEIGHT - top));
            for (int i = 0; i < count; i++)
                words[i] = (int16_t)(floats[i] = tiff_height(top + i / across, left + i % across));
            (style.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                tiff, (uint32_t)chunk++, style.floats ? (void *)floats : words,
                count * (style.floats ? 4 : 2));
        }
    return finish_tiff(tiff);
}

nf_bytes tiffs_make_sparse(bool declares_void)
{
    TIFF *tiff = start_tiff((tiff_style){"w", COMPRESSION_LZW}, 2 * TIFF_TILE, TIFF_TILE);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TIFF_TILE);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, TIFF_TILE);
    if (declares_void)
        write_geo_tags(tiff);
    int16_t words[TIFF_TILE * TIFF_TILE];
    for (size_t i = 0; i < NF_COUNT(words); i++)
        words[i] = 7;
    TIFFWriteEncodedTile(tiff, 1, words, sizeof words);
    return finish_tiff(tiff);
}

nf_bytes tiffs_make_hollow(int side, int compression)
{
    TIFF *tiff = start_tiff((tiff_style){"w", compression}, side, side);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, side);
    TIFFWriteRawStrip(tiff, 0, (char[16]){0}, 16);
    return finish_tiff(tiff);
}
