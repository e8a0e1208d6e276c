#include "d3d9/resources.h"

#include <string.h>

static const RECT CORNER = {0, 0, 4, 4};

TEST(update_texture_copies_only_what_changed_in_every_level)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DTexture9 *source = resources_texture(device, 2, 0, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *destination = resources_texture(device, 2, 0, D3DPOOL_DEFAULT);
    REFUSED(UpdateTexture, BASE(destination), BASE(source));
    CALL(UpdateTexture, BASE(source), BASE(destination));
    resources_fill(resources_level(source, 0), NULL, D3DLOCK_NO_DIRTY_UPDATE, RED);
    resources_fill(resources_level(source, 1), NULL, D3DLOCK_NO_DIRTY_UPDATE, BLUE);
    assert_ok(IDirect3DTexture9_AddDirtyRect(source, (&(RECT){1, 0, 5, 2})));
    CALL(UpdateTexture, BASE(source), BASE(destination));
    resources_show(device, destination, 0);
    assert_int_equal(canvas_count(device, RED), 4 * 2);
    resources_show(device, destination, 1);
    assert_int_equal(canvas_count(device, BLUE), 6 * 2);
    RELEASE(source, destination);
    test_device_release(device);
}

TEST(update_texture_skips_the_levels_that_are_too_large)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DTexture9 *source = resources_texture(device, 0, 0, D3DPOOL_SYSTEMMEM), *small;
    CALL(CreateTexture, 4, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, &small, NULL);
    resources_fill(resources_level(source, 2), NULL, 0, GREEN);
    CALL(UpdateTexture, BASE(source), BASE(small));
    resources_show(device, small, 0);
    assert_int_equal(canvas_count(device, GREEN), CANVAS * CANVAS);
    RELEASE(source, small);
    test_device_release(device);
}

TEST(update_surface_moves_whole_blocks_only)
{
    static const uint8_t red_block[8] = {0x00, 0xf8, 0x00, 0xf8};
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *source;
    IDirect3DTexture9 *texture;
    D3DLOCKED_RECT lock;
    REFUSED(CreateTexture, 6, 4, 1, 0, D3DFMT_DXT1, D3DPOOL_DEFAULT, &texture, NULL);
    CALL(CreateTexture, CANVAS, CANVAS, 1, 0, D3DFMT_DXT1, D3DPOOL_DEFAULT, &texture, NULL);
    CALL(CreateOffscreenPlainSurface, 4, 4, D3DFMT_DXT1, D3DPOOL_SYSTEMMEM, &source, NULL);
    assert_ok(IDirect3DSurface9_LockRect(source, &lock, NULL, 0));
    memcpy(lock.pBits, red_block, sizeof red_block);
    REFUSED(UpdateSurface, source, NULL, resources_level(texture, 0), NULL);
    assert_ok(IDirect3DSurface9_UnlockRect(source));
    REFUSED(UpdateSurface, source, NULL, resources_level(texture, 0), &(POINT){2, 0});
    REFUSED(UpdateSurface, source, NULL, resources_level(texture, 0), &(POINT){0x7fffffff, 0});
    CALL(UpdateSurface, source, NULL, resources_level(texture, 0), &(POINT){8, 4});
    resources_show(device, texture, 0);
    assert_int_equal(canvas_count(device, RED), 16);
    EXPECT(8, 4, RED);
    RELEASE(source, texture);
    test_device_release(device);
}

TEST(stretch_rect_scales_and_converts)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *source, *back = resources_back_buffer(device, 0);
    CALL(CreateOffscreenPlainSurface, 2, 1, D3DFMT_R5G6B5, D3DPOOL_DEFAULT, &source, NULL);
    CALL(ColorFill, source, &(RECT){1, 0, 2, 1}, GREEN);
    CALL(StretchRect, source, NULL, back, NULL, D3DTEXF_POINT);
    assert_int_equal(canvas_count(device, GREEN), CANVAS * CANVAS / 2);
    CALL(StretchRect, source, NULL, back, &(RECT){0, 0, 4, 1}, D3DTEXF_LINEAR);
    EXPECT(1, 0, 0xff004000);
    EXPECT(2, 0, 0xff00bf00);
    RELEASE(source);
    test_device_release(device);
}

TEST(stretch_rect_refuses_what_windows_refuses)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *target = resources_target(device), *plain = resources_plain(device, D3DPOOL_DEFAULT);
    IDirect3DSurface9 *other = resources_plain(device, D3DPOOL_DEFAULT),
                      *system = resources_plain(device, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *texture = resources_texture(device, 1, 0, D3DPOOL_DEFAULT);
    REFUSED(StretchRect, system, NULL, target, NULL, D3DTEXF_NONE);
    REFUSED(StretchRect, target, NULL, plain, NULL, D3DTEXF_NONE);
    REFUSED(StretchRect, target, NULL, resources_level(texture, 0), NULL, D3DTEXF_NONE);
    REFUSED(StretchRect, plain, &CORNER, other, NULL, D3DTEXF_NONE);
    REFUSED(StretchRect, plain, &(RECT){0, 4, 4, 0}, target, NULL, D3DTEXF_NONE);
    REFUSED(StretchRect, plain, NULL, target, NULL, D3DTEXF_ANISOTROPIC);
    REFUSED(StretchRect, target, &CORNER, target, NULL, D3DTEXF_NONE);
    REFUSED(ColorFill, system, NULL, RED);
    REFUSED(ColorFill, resources_level(texture, 0), NULL, RED);
    CALL(ColorFill, plain, NULL, RED);
    CALL(StretchRect, plain, &CORNER, other, &(RECT){4, 4, 8, 8}, D3DTEXF_NONE);
    assert_true(resources_peek(other, 7, 7) == RED && resources_peek(other, 8, 7) == 0);
    RELEASE(target, plain, other, system, texture);
    test_device_release(device);
}

TEST(depth_is_copied_whole_and_outside_a_scene)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *first, *second;
    CALL(GetDepthStencilSurface, &first);
    CALL(CreateDepthStencilSurface, CANVAS, CANVAS, D3DFMT_D24S8, D3DMULTISAMPLE_NONE, 0, FALSE, &second,
         NULL);
    CALL(Clear, 1, &(D3DRECT){0, 0, 4, 4}, D3DCLEAR_ZBUFFER, 0, 0, 0);
    REFUSED(StretchRect, first, NULL, second, NULL, D3DTEXF_NONE);
    assert_ok(IDirect3DDevice9_EndScene(device));
    REFUSED(StretchRect, first, &CORNER, second, &CORNER, D3DTEXF_NONE);
    CALL(StretchRect, first, NULL, second, NULL, D3DTEXF_NONE);
    assert_ok(IDirect3DDevice9_BeginScene(device));
    CALL(SetDepthStencilSurface, second);
    canvas_fill(device, 0.5f, RED);
    assert_int_equal(canvas_count(device, BLACK), 16);
    RELEASE(first, second);
    test_device_release(device);
}

TEST(a_lockable_depth_buffer_shows_its_values)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *depth;
    canvas_retarget(device, D3DFMT_D32F_LOCKABLE, D3DMULTISAMPLE_NONE);
    canvas_fill(device, 0.25f, RED);
    CALL(GetDepthStencilSurface, &depth);
    assert_in_range(resources_peek(depth, 3, 3), canvas_bits(0.249999f), canvas_bits(0.250001f));
    RELEASE(depth);
    test_device_release(device);
}

TEST(planar_video_surfaces_stretch_to_colour)
{
    /* Rec. 601 red is Y 81, U 90, V 240. */
    static const struct {
        D3DFORMAT format;
        uint8_t bytes[12];
    } cases[] = {
        {MAKEFOURCC('Y', 'V', '1', '2'), {81, 81, 16, 16, 81, 81, 16, 16, 240, 128, 90, 128}},
        {MAKEFOURCC('N', 'V', '1', '2'), {81, 81, 16, 16, 81, 81, 16, 16, 90, 240, 128, 128}},
    };
    IDirect3DDevice9 *device = canvas_open();
    for (size_t i = 0; i < NF_COUNT(cases); i++) {
        IDirect3DSurface9 *video, *plain = resources_plain(device, D3DPOOL_DEFAULT);
        D3DLOCKED_RECT lock;
        CALL(CreateOffscreenPlainSurface, 4, 2, cases[i].format, D3DPOOL_DEFAULT, &video, NULL);
        assert_ok(IDirect3DSurface9_LockRect(video, &lock, NULL, 0));
        memcpy(lock.pBits, cases[i].bytes, sizeof cases[i].bytes);
        assert_ok(IDirect3DSurface9_UnlockRect(video));
        canvas_clear(device, BLUE);
        CALL(StretchRect, video, NULL, resources_back_buffer(device, 0), NULL, D3DTEXF_POINT);
        EXPECT(0, 15, RED);
        EXPECT(15, 15, BLACK);
        CALL(StretchRect, video, NULL, plain, &(RECT){2, 2, 6, 4}, D3DTEXF_POINT);
        assert_color(resources_peek(plain, 3, 3), RED, 1);
        RELEASE(video, plain);
    }
    test_device_release(device);
}

TEST(render_target_data_needs_a_twin_in_system_memory)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *twin = resources_plain(device, D3DPOOL_SYSTEMMEM), *other, *multisampled;
    CALL(CreateOffscreenPlainSurface, CANVAS, CANVAS, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM, &other, NULL);
    CALL(CreateRenderTarget, CANVAS, CANVAS, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES, 0, FALSE,
         &multisampled, NULL);
    canvas_fill(device, 0, 0x12345678);
    REFUSED(GetRenderTargetData, resources_back_buffer(device, 0), other);
    REFUSED(GetRenderTargetData, multisampled, twin);
    CALL(GetRenderTargetData, resources_back_buffer(device, 0), twin);
    assert_int_equal(resources_peek(twin, 15, 15), 0x12345678);
    RELEASE(twin, other, multisampled);
    test_device_release(device);
}

TEST(an_extended_device_copies_whole_surfaces_into_any_texture)
{
    IDirect3DDevice9 *device = canvas_open_extended();
    IDirect3DTexture9 *fixed = resources_texture(device, 1, 0, D3DPOOL_DEFAULT);
    IDirect3DTexture9 *dynamic = resources_texture(device, 1, D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT), *blocks[3];
    IDirect3DSurface9 *back = resources_back_buffer(device, 0);
    canvas_clear(device, RED);
    REFUSED(StretchRect, back, &(RECT){0, 0, 1, 1}, resources_level(fixed, 0), &(RECT){0, 0, 1, 1}, 0);
    CALL(StretchRect, back, NULL, resources_level(fixed, 0), NULL, 0);
    CALL(StretchRect, resources_level(fixed, 0), NULL, resources_level(dynamic, 0), NULL, 0);
    assert_int_equal(resources_peek(resources_level(dynamic, 0), 5, 5), RED);

    const uint16_t green_block[4] = {0x07e0, 0x07e0};
    D3DLOCKED_RECT lock;
    for (int i = 0; i < 3; i++)
        CALL(CreateTexture, 4, 4, 1, i == 1 ? 0 : D3DUSAGE_DYNAMIC, D3DFMT_DXT1, D3DPOOL_DEFAULT, &blocks[i],
             NULL);
    assert_ok(IDirect3DTexture9_LockRect(blocks[0], 0, &lock, NULL, 0));
    memcpy(lock.pBits, green_block, sizeof green_block);
    assert_ok(IDirect3DTexture9_UnlockRect(blocks[0], 0));
    for (int i = 1; i < 3; i++) {
        CALL(StretchRect, resources_level(blocks[i - 1], 0), NULL, resources_level(blocks[i], 0), NULL, 0);
        canvas_clear(device, BLACK);
        resources_show(device, blocks[i], 0);
        EXPECT_MIDDLE(GREEN);
    }
    RELEASE(fixed, dynamic, blocks[0], blocks[1], blocks[2]);
    test_device_release(device);
}

TEST(an_extended_device_reads_and_writes_depth_and_stencil_apart)
{
    IDirect3DDevice9 *device = canvas_open_extended();
    IDirect3DSurface9 *buffer, *depths, *stencils;
    CALL(GetDepthStencilSurface, &buffer);
    CALL(CreateOffscreenPlainSurface, 1, 1, D3DFMT_D32F_LOCKABLE, D3DPOOL_SYSTEMMEM, &depths, NULL);
    CALL(CreateOffscreenPlainSurface, 4, 1, D3DFMT_S8_LOCKABLE, D3DPOOL_DEFAULT, &stencils, NULL);
    CALL(Clear, 1, &(D3DRECT){2, 3, 4, 4}, D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 0.25f, 0x9c);
    CALL(UpdateSurface, buffer, &(RECT){2, 3, 3, 4}, depths, NULL);
    assert_near(resources_peek(depths, 0, 0), canvas_bits(0.25f), 2);

    CALL(UpdateSurface, depths, NULL, buffer, &(POINT){1, 3});
    CALL(UpdateSurface, buffer, &(RECT){0, 3, 4, 4}, stencils, NULL);
    assert_int_equal(resources_peek(stencils, 0, 0), 0x9c9c0000);
    CALL(UpdateSurface, stencils, NULL, buffer, &(POINT){0, 9});
    canvas_fill(device, 0.5f, RED);
    assert_int_equal(canvas_count(device, BLACK), 3);
    RENDER(STENCILENABLE, TRUE);
    RENDER(STENCILFUNC, D3DCMP_EQUAL);
    RENDER(STENCILREF, 0x9c);
    canvas_fill(device, 0, GREEN);
    assert_int_equal(canvas_count(device, GREEN), 4);
    REFUSED(UpdateSurface, depths, NULL, stencils, NULL);
    REFUSED(UpdateSurface, buffer, NULL, buffer, NULL);
    RELEASE(buffer, depths, stencils);
    test_device_release(device);
}
