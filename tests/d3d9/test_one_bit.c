#include "base/random.h"
#include "d3d9/programs.h"
#include "d3d9/resources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct bitmap {
    uint16_t rows[CANVAS]; /* bit 0 is on the left */
} bitmap;

static bool is_set(const bitmap *bits, int x, int y)
{
    return x >= 0 && x < CANVAS && y >= 0 && y < CANVAS && bits->rows[y] >> x & 1;
}

static bitmap random_bitmap(nf_random *random)
{
    bitmap bits;
    for (int y = 0; y < CANVAS; y++)
        bits.rows[y] = (uint16_t)nf_random_next(random);
    return bits;
}

/* In the default pool, where it cannot be locked. */
static IDirect3DTexture9 *texture_of(IDirect3DDevice9 *device, const bitmap *bits, DWORD usage)
{
    IDirect3DTexture9 *source, *texture;
    D3DLOCKED_RECT lock;
    CALL(CreateTexture, CANVAS, CANVAS, 1, 0, D3DFMT_A1, D3DPOOL_SYSTEMMEM, &source, NULL);
    CALL(CreateTexture, CANVAS, CANVAS, 0, usage, D3DFMT_A1, D3DPOOL_DEFAULT, &texture, NULL);
    assert_ok(IDirect3DTexture9_LockRect(source, 0, &lock, NULL, 0));
    for (int y = 0; y < CANVAS; y++)
        memcpy((char *)lock.pBits + y * lock.Pitch, &bits->rows[y], sizeof *bits->rows);
    assert_ok(IDirect3DTexture9_UnlockRect(source, 0));
    CALL(UpdateTexture, BASE(source), BASE(texture));
    RELEASE(source);
    return texture;
}

static IDirect3DVertexBuffer9 *buffer_of(IDirect3DDevice9 *device, const void *bytes, UINT size)
{
    IDirect3DVertexBuffer9 *buffer;
    void *start;
    CALL(CreateVertexBuffer, size, D3DUSAGE_TEXTAPI, 0, D3DPOOL_DEFAULT, &buffer, NULL);
    assert_ok(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &start, 0));
    memcpy(start, bytes, size);
    assert_ok(IDirect3DVertexBuffer9_Unlock(buffer));
    return buffer;
}

static void expect_bitmap(IDirect3DDevice9 *device, IDirect3DTexture9 *texture, const bitmap *bits)
{
    resources_show(device, texture, 0);
    canvas_picture picture = canvas_read(device);
    for (int y = 0; y < CANVAS; y++)
        for (int x = 0; x < CANVAS; x++)
            assert_int_equal(picture.at[y][x], is_set(bits, x, y) ? WHITE : 0);
}

static void compose_by_pixel(bitmap *to, const bitmap *from, const int16_t glyph[4], int left, int top,
                             D3DCOMPOSERECTSOP operation)
{
    for (int y = NF_MAX(top, 0); y < NF_MIN(top + glyph[3], CANVAS); y++) {
        for (int x = NF_MAX(left, 0); x < NF_MIN(left + glyph[2], CANVAS); x++) {
            bool old = is_set(to, x, y), new = is_set(from, glyph[0] + x - left, glyph[1] + y - top);
            const bool results[] = {[D3DCOMPOSERECTS_COPY] = new,
                                    [D3DCOMPOSERECTS_OR] = old || new,
                                    [D3DCOMPOSERECTS_AND] = old &&new,
                                    [D3DCOMPOSERECTS_NEG] = old && !new};
            to->rows[y] ^= (uint16_t)((old != results[operation]) << x);
        }
    }
}

TEST(glyphs_are_composed_and_clipped_at_any_bit)
{
    IDirect3DDevice9 *device = canvas_open_extended();
    nf_random random = {1};
    for (int round = 0; round < 100; round++) {
        bitmap alphabet = random_bitmap(&random), text = random_bitmap(&random);
        IDirect3DTexture9 *from = texture_of(device, &alphabet, D3DUSAGE_TEXTAPI),
                          *to = texture_of(device, &text, 0);
        expect_bitmap(device, to, &text);
        int16_t glyphs[3][4], places[3][4];
        for (int i = 0; i < 3; i++) {
            for (int axis = 0; axis < 2; axis++) {
                glyphs[i][axis] = (int16_t)nf_random_below(&random, CANVAS);
                glyphs[i][2 + axis] = (int16_t)nf_random_below(&random, CANVAS + 1 - glyphs[i][axis]);
                places[i][axis] = (int16_t)nf_random_below(&random, 3);
                places[i][2 + axis] = (int16_t)(nf_random_below(&random, 22) - 6);
            }
        }
        D3DCOMPOSERECTSOP operation = D3DCOMPOSERECTS_COPY + round % 4;
        for (int i = 0; i < 3; i++)
            compose_by_pixel(&text, &alphabet, glyphs[places[i][0]], places[i][2] + 1, places[i][3] - 2,
                             operation);
        IDirect3DVertexBuffer9 *shapes = buffer_of(device, glyphs, sizeof glyphs);
        IDirect3DVertexBuffer9 *spots = buffer_of(device, places, sizeof places);
        assert_ok(EXTENDED(ComposeRects, resources_level(from, 0), resources_level(to, 0), shapes, 3, spots,
                           operation, 1, -2));
        expect_bitmap(device, to, &text);
        RELEASE(from, to, shapes, spots);
    }
    test_device_release(device);
}

TEST(a_wrong_composition_changes_nothing)
{
    IDirect3DDevice9 *device = canvas_open_extended();
    const bitmap dot = {{1}}, blank = {{0}};
    const int16_t glyphs[][4] = {{0, 0, 1, 1}, {9, 0, 8, 1}}, places[][4] = {{0, 0, 5, 5}, {1}};
    IDirect3DTexture9 *alphabet = texture_of(device, &dot, D3DUSAGE_TEXTAPI),
                      *text = texture_of(device, &blank, 0);
    IDirect3DSurface9 *from = resources_level(alphabet, 0), *to = resources_level(text, 0);
    IDirect3DVertexBuffer9 *shapes = buffer_of(device, glyphs, sizeof glyphs);
    IDirect3DVertexBuffer9 *spots = buffer_of(device, places, sizeof places);
    assert_invalid(EXTENDED(ComposeRects, from, to, shapes, 2, spots, D3DCOMPOSERECTS_OR, 0, 0));
    assert_invalid(EXTENDED(ComposeRects, from, to, shapes, 3, spots, D3DCOMPOSERECTS_OR, 0, 0));
    assert_invalid(EXTENDED(ComposeRects, from, to, shapes, 2, shapes, D3DCOMPOSERECTS_OR, 0, 0));
    assert_invalid(EXTENDED(ComposeRects, from, to, shapes, 1, spots, 0, 0, 0));
    assert_invalid(EXTENDED(ComposeRects, from, from, shapes, 1, spots, D3DCOMPOSERECTS_OR, 0, 0));
    assert_invalid(EXTENDED(ComposeRects, to, from, shapes, 1, spots, D3DCOMPOSERECTS_OR, 0, 0));
    assert_invalid(EXTENDED(ComposeRects, from, resources_back_buffer(device, 0), shapes, 1, spots,
                            D3DCOMPOSERECTS_OR, 0, 0));
    assert_ok(EXTENDED(ComposeRects, from, to, shapes, 1, spots, D3DCOMPOSERECTS_OR, INT32_MAX, INT32_MIN));
    expect_bitmap(device, text, &blank);
    RELEASE(alphabet, text, shapes, spots);
    test_device_release(device);
}

TEST(fills_and_updates_need_not_lie_on_bytes)
{
    IDirect3DDevice9 *device = canvas_open_extended();
    IDirect3DTexture9 *texture = texture_of(device, &(bitmap){{0}}, 0), *other;
    IDirect3DSurface9 *level = resources_level(texture, 0), *zeros;
    CALL(CreateOffscreenPlainSurface, 3, 1, D3DFMT_A1, D3DPOOL_SYSTEMMEM, &zeros, NULL);
    CALL(ColorFill, level, &(RECT){3, 0, 13, 2}, WHITE);
    CALL(ColorFill, level, &(RECT){4, 0, 5, 1}, 0);
    CALL(UpdateSurface, zeros, &(RECT){1, 0, 3, 1}, level, &(POINT){7, 1});
    expect_bitmap(device, texture, &(bitmap){{0x1fe8, 0x1e78}});
    REFUSED(StretchRect, level, NULL, resources_back_buffer(device, 0), NULL, D3DTEXF_NONE);
    REFUSED(CreateTexture, 8, 8, 2, 0, D3DFMT_A1, D3DPOOL_DEFAULT, &other, NULL);
    RELEASE(texture, zeros);
    test_device_release(device);

    device = canvas_open();
    REFUSED(CreateTexture, 8, 8, 1, 0, D3DFMT_A1, D3DPOOL_DEFAULT, &other, NULL);
    test_device_release(device);
}

/* The share of a box around a pixel's centre that lies on set texels. */
static double coverage(const bitmap *bits, int x, int y, int width, int height)
{
    double sum = 0;
    for (int down = -height / 2; down <= height / 2; down++)
        for (int across = -width / 2; across <= width / 2; across++)
            sum += is_set(bits, x + across, y + down) * (2 * abs(across) == width ? 0.5 : 1) *
                   (2 * abs(down) == height ? 0.5 : 1);
    return sum / (width * height);
}

static void expect_convolved(IDirect3DDevice9 *device, const bitmap *bits, int width, int height)
{
    canvas_fill(device, 0, WHITE);
    canvas_picture picture = canvas_read(device);
    for (int y = 0; y < CANVAS; y++)
        for (int x = 0; x < CANVAS; x++)
            assert_color(picture.at[y][x],
                         0x01010101u * (uint32_t)lround(255 * coverage(bits, x, y, width, height)), 2);
}

TEST(convolution_is_the_mean_of_a_box_with_nothing_past_the_edges)
{
    IDirect3DDevice9 *device = canvas_open_extended();
    bitmap bits = random_bitmap(&(nf_random){2});
    IDirect3DTexture9 *texture = texture_of(device, &bits, 0);
    IDirect3DStateBlock9 *block;
    CALL(SetTexture, 0, BASE(texture));
    assert_ok(EXTENDED(SetConvolutionMonoKernel, 3, 2, NULL, NULL));
    expect_convolved(device, &bits, 1, 1);
    SAMPLER(0, MINFILTER, D3DTEXF_CONVOLUTIONMONO);
    expect_convolved(device, &bits, 3, 2);
    CALL(CreateStateBlock, D3DSBT_PIXELSTATE, &block);

    program_use(device, "ps_1_1\n tex t0\n mov r0, t0");
    for (int size = 1; size <= 7; size += 3) {
        assert_ok(EXTENDED(SetConvolutionMonoKernel, size, size, NULL, NULL));
        expect_convolved(device, &bits, size, size);
    }
    assert_ok(IDirect3DStateBlock9_Apply(block));
    assert_invalid(EXTENDED(SetConvolutionMonoKernel, 8, 1, NULL, NULL));
    assert_invalid(EXTENDED(SetConvolutionMonoKernel, 1, 1, &(float){1}, NULL));
    expect_convolved(device, &bits, 3, 2);
    SAMPLER(0, MINFILTER, D3DTEXF_POINT);
    expect_convolved(device, &bits, 1, 1);
    RELEASE(texture, block);
    test_device_release(device);
}
