#include "d3d9/resources.h"

#include <SDL.h>

#define PRESENT() CALL(Present, NULL, NULL, NULL, NULL)

static D3DCOLOR front_pixel(IDirect3DDevice9 *device)
{
    IDirect3DSurface9 *copy = resources_plain(device, D3DPOOL_SYSTEMMEM);
    CALL(GetFrontBufferData, 0, copy);
    D3DCOLOR color = resources_peek(copy, 9, 9);
    RELEASE(copy);
    return color;
}

TEST(the_front_buffer_stays_while_the_next_frame_is_drawn)
{
    IDirect3DDevice9 *device = canvas_open();
    assert_int_equal(front_pixel(device), BLACK);
    canvas_clear(device, RED);
    PRESENT();
    EXPECT_MIDDLE(RED);
    CALL(Clear, 1, &(D3DRECT){9, 9, 10, 10}, D3DCLEAR_TARGET, GREEN, 1, 0);
    assert_int_equal(front_pixel(device), RED);
    assert_int_equal(canvas_count(device, RED), 255);
    PRESENT();
    canvas_clear(device, BLUE);
    assert_int_equal(front_pixel(device), GREEN);
    assert_int_equal(canvas_count(device, BLUE), 256);
    test_device_release(device);
}

TEST(back_buffers_rotate_under_the_same_pointers)
{
    D3DPRESENT_PARAMETERS parameters = test_device_parameters(CANVAS, CANVAS, D3DFMT_UNKNOWN);
    parameters.BackBufferCount = 2;
    parameters.SwapEffect = D3DSWAPEFFECT_FLIP;
    parameters.Flags = D3DPRESENTFLAG_LOCKABLE_BACKBUFFER;
    IDirect3DDevice9 *device = test_device_create_with(parameters, D3DCREATE_HARDWARE_VERTEXPROCESSING);
    IDirect3DSurface9 *first = resources_back_buffer(device, 0), *second = resources_back_buffer(device, 1);
    resources_fill(first, NULL, 0, RED);
    resources_fill(second, NULL, 0, GREEN);
    PRESENT();
    assert_int_equal(front_pixel(device), RED);
    assert_int_equal(resources_peek(first, 0, 0), GREEN);
    PRESENT();
    assert_int_equal(front_pixel(device), GREEN);
    assert_int_equal(resources_peek(second, 0, 0), RED);
    test_device_release(device);
}

TEST(an_additional_swap_chain_has_its_own_buffers_and_blocks_reset)
{
    IDirect3DDevice9 *device = canvas_open();
    D3DPRESENT_PARAMETERS parameters = test_device_parameters(CANVAS, CANVAS, D3DFMT_UNKNOWN);
    parameters.MultiSampleType = D3DMULTISAMPLE_4_SAMPLES;
    IDirect3DSwapChain9 *chain;
    IDirect3DSurface9 *back, *copy = resources_plain(device, D3DPOOL_SYSTEMMEM);
    CALL(CreateAdditionalSwapChain, &parameters, &chain);
    REFUSED(Reset, &parameters);
    RELEASE(chain);
    CALL(Reset, &parameters);

    CALL(CreateAdditionalSwapChain, &parameters, &chain);
    assert_ok(IDirect3DSwapChain9_GetBackBuffer(chain, 0, D3DBACKBUFFER_TYPE_MONO, &back));
    CALL(ColorFill, back, NULL, 0x00123456);
    assert_ok(IDirect3DSwapChain9_Present(chain, NULL, NULL, NULL, NULL, 0));
    assert_ok(IDirect3DSwapChain9_GetFrontBufferData(chain, copy));
    assert_int_equal(resources_peek(copy, 1, 1), 0xff123456);
    assert_int_equal(front_pixel(device), BLACK);
    RELEASE(chain, back, copy);
    test_device_release(device);
}

static D3DCOLOR window_pixel(SDL_Window *window, int x, int y)
{
    const SDL_Surface *surface = SDL_GetWindowSurface(window);
    return ((const uint32_t *)surface->pixels)[y * surface->pitch / 4 + x] | BLACK;
}

static SDL_Window *open_window(void)
{
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    assert_int_equal(SDL_Init(SDL_INIT_VIDEO), 0);
    return SDL_CreateWindow("", 0, 0, 40, 30, 0);
}

TEST(a_window_gives_the_size_and_gamma_applies_only_in_full_screen)
{
    SDL_Window *window = open_window();
    D3DPRESENT_PARAMETERS parameters = {
        .SwapEffect = D3DSWAPEFFECT_COPY, .hDeviceWindow = window, .Windowed = TRUE};
    IDirect3DDevice9 *device = test_device_create_with(parameters, D3DCREATE_HARDWARE_VERTEXPROCESSING);
    D3DSURFACE_DESC desc;
    assert_ok(IDirect3DSurface9_GetDesc(resources_back_buffer(device, 0), &desc));
    assert_true(desc.Width == 40 && desc.Height == 30 && desc.Format == D3DFMT_X8R8G8B8);

    D3DGAMMARAMP ramp;
    IDirect3DDevice9_GetGammaRamp(device, 0, &ramp);
    ramp.red[0x10] = 0x8000;
    IDirect3DDevice9_SetGammaRamp(device, 0, 0, &ramp);
    CALL(Clear, 1, &(D3DRECT){0, 0, 1, 1}, D3DCLEAR_TARGET, 0x102030, 1, 0);
    CALL(Present, &(RECT){0, 0, 1, 1}, &(RECT){10, 10, 20, 20}, NULL, NULL);
    assert_int_equal(window_pixel(window, 19, 19), 0xff102030);
    assert_int_equal(window_pixel(window, 20, 19), BLACK);

    parameters =
        (D3DPRESENT_PARAMETERS){640, 480, D3DFMT_X8R8G8B8, .SwapEffect = D3DSWAPEFFECT_DISCARD, window};
    CALL(Reset, &parameters);
    assert_true(SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN);
    CALL(Clear, 0, NULL, D3DCLEAR_TARGET, 0x102030, 1, 0);
    PRESENT();
    assert_int_equal(window_pixel(window, 20, 19), 0xff802030);
    test_device_release(device);
    assert_false(SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN);
    SDL_DestroyWindow(window);
    SDL_Quit();
}

TEST(linear_content_is_shown_as_srgb)
{
    SDL_Window *window = open_window();
    D3DPRESENT_PARAMETERS parameters = {CANVAS, CANVAS, .SwapEffect = D3DSWAPEFFECT_COPY, window, TRUE};
    IDirect3DDevice9 *device = test_device_create_with(parameters, D3DCREATE_HARDWARE_VERTEXPROCESSING);
    IDirect3DSwapChain9 *chain;
    CALL(GetSwapChain, 0, &chain);
    CALL(Clear, 0, NULL, D3DCLEAR_TARGET, 0x8001ff, 1, 0);
    assert_ok(IDirect3DSwapChain9_Present(chain, NULL, NULL, NULL, NULL, D3DPRESENT_LINEAR_CONTENT));
    assert_int_equal(window_pixel(window, 5, 5), 0xffbc0dff);
    assert_int_equal(front_pixel(device), 0xffbc0dff);
    PRESENT();
    assert_int_equal(window_pixel(window, 5, 5), 0xff8001ff);
    RELEASE(chain);
    test_device_release(device);
    SDL_DestroyWindow(window);
    SDL_Quit();
}

enum { DO_NOT_FLIP = 0x4, HIDE_OVERLAY = 0x40, FORCE_IMMEDIATE = 0x100 };

TEST(frames_that_do_not_wait_fill_a_queue_and_are_counted)
{
    SDL_Window *window = open_window();
    D3DPRESENT_PARAMETERS parameters = {CANVAS, CANVAS, .SwapEffect = D3DSWAPEFFECT_FLIPEX,
                                        window, TRUE,   .PresentationInterval = D3DPRESENT_INTERVAL_FOUR};
    IDirect3DDevice9 *device;
    IDirect3DSwapChain9Ex *chain;
    D3DPRESENTSTATS statistics;
    assert_ok(test_device_create_extended(parameters, &device));
    CALL(GetSwapChain, 0, (IDirect3DSwapChain9 **)&chain);
    assert_ok(EXTENDED(SetMaximumFrameLatency, 5));
    UINT accepted = 0;
    while (accepted < 1000 && EXTENDED(PresentEx, NULL, NULL, NULL, NULL, D3DPRESENT_DONOTWAIT) == D3D_OK)
        accepted++;
    assert_in_range(accepted, 6, 999);
    assert_int_equal(IDirect3DSwapChain9Ex_GetPresentStats(chain, &statistics),
                     D3DERR_PRESENT_STATISTICS_DISJOINT);

    assert_ok(EXTENDED(PresentEx, NULL, NULL, NULL, NULL, D3DPRESENT_DONOTWAIT | FORCE_IMMEDIATE));
    assert_ok(EXTENDED(PresentEx, NULL, NULL, NULL, NULL, DO_NOT_FLIP | FORCE_IMMEDIATE));
    assert_ok(IDirect3DSwapChain9Ex_GetPresentStats(chain, &statistics));
    assert_int_equal(statistics.PresentCount, accepted + 1);
    D3DDISPLAYMODE mode;
    CALL(GetDisplayMode, 0, &mode);
    assert_near((double)statistics.SyncQPCTime.QuadPart / 1e9 * mode.RefreshRate, statistics.SyncRefreshCount,
                0.01);

    parameters.SwapEffect = D3DSWAPEFFECT_DISCARD;
    CALL(Reset, &parameters);
    assert_invalid(EXTENDED(PresentEx, NULL, NULL, NULL, NULL, FORCE_IMMEDIATE));
    assert_ok(IDirect3DSwapChain9Ex_GetPresentStats(chain, &statistics));
    assert_int_equal(statistics.PresentCount, 0);
    RELEASE(chain);
    test_device_release(device);
    SDL_DestroyWindow(window);
    SDL_Quit();
}

TEST(overlays_are_refused_as_by_a_card_that_has_none)
{
    static const GUID id = {0x187aeb13, 0xaaf5, 0x4c59, {0x87, 0x6d, 0xe0, 0x59, 0x08, 0x8c, 0x0d, 0xf8}};
    struct {
        struct {
            void *unknown[3];
            HRESULT(*check)
            (void *, UINT, D3DDEVTYPE, UINT, UINT, D3DFORMAT, D3DDISPLAYMODEEX *, D3DDISPLAYROTATION,
             D3DOVERLAYCAPS *);
        } * vtable;
    } * extension;
    IDirect3DDevice9 *device = canvas_open_extended(), *other;
    IDirect3D9 *direct3d;
    CALL(GetDirect3D, &direct3d);
    assert_ok(IDirect3D9_QueryInterface(direct3d, &id, (void **)&extension));
    assert_int_equal(resources_count(extension), 3);
    assert_int_equal(extension->vtable->check(extension, 0, D3DDEVTYPE_HAL, 64, 64, D3DFMT_X8R8G8B8, NULL,
                                              D3DDISPLAYROTATION_IDENTITY, &(D3DOVERLAYCAPS){0}),
                     D3DERR_UNSUPPORTEDOVERLAY);
    D3DPRESENT_PARAMETERS parameters = {64, 64, .SwapEffect = D3DSWAPEFFECT_OVERLAY, .Windowed = TRUE};
    assert_int_equal(test_device_create_extended(parameters, &other), D3DERR_UNSUPPORTEDOVERLAY);
    assert_invalid(EXTENDED(PresentEx, NULL, NULL, NULL, NULL, HIDE_OVERLAY));
    RELEASE(extension, direct3d);
    test_device_release(device);
}

TEST(the_cursor_shows_once_it_has_a_picture)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *picture = resources_plain(device, D3DPOOL_SCRATCH), *odd;
    CALL(CreateOffscreenPlainSurface, 3, 2, D3DFMT_A8R8G8B8, D3DPOOL_SCRATCH, &odd, NULL);
    REFUSED(SetCursorProperties, 0, 0, odd);
    IDirect3DDevice9_ShowCursor(device, TRUE);
    CALL(SetCursorProperties, 0, 0, picture);
    assert_false(IDirect3DDevice9_ShowCursor(device, TRUE));
    assert_true(IDirect3DDevice9_ShowCursor(device, FALSE));
    RELEASE(picture, odd);
    test_device_release(device);
}
