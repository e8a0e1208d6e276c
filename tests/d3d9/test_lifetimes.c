#include "base/thread.h"
#include "d3d9/resources.h"

static const GUID KEY = {1, 2, 3, {4}};

TEST(a_child_keeps_its_device_and_a_binding_is_not_counted)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DTexture9 *texture = resources_texture(device, 2, 0, D3DPOOL_MANAGED);
    assert_int_equal(resources_count(device), 2);
    IDirect3DSurface9 *level;
    assert_ok(IDirect3DTexture9_GetSurfaceLevel(texture, 1, &level));
    assert_int_equal(resources_count(texture), 2);
    resources_fill(resources_level(texture, 0), NULL, 0, GREEN);
    CALL(SetTexture, 0, BASE(texture));
    assert_int_equal(IDirect3DTexture9_Release(texture), 1);
    assert_int_equal(IDirect3DSurface9_Release(level), 0);
    assert_int_equal(resources_count(device), 1);
    canvas_fill(device, 0, WHITE);
    EXPECT_MIDDLE(GREEN);
    test_device_release(device);
}

TEST(a_back_buffer_survives_a_release_too_many)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *back = resources_back_buffer(device, 0);
    assert_int_equal(IDirect3DSurface9_Release(back), 0);
    assert_int_equal(resources_count(device), 1);
    IUnknown *container;
    assert_ok(IDirect3DSurface9_GetContainer(back, &IID_IDirect3DSwapChain9, (void **)&container));
    RELEASE(container);
    assert_int_equal(IDirect3DSurface9_GetContainer(back, &IID_IDirect3DTexture9, (void **)&container),
                     E_NOINTERFACE);
    test_device_release(device);
}

TEST(a_surface_left_over_does_not_disturb_the_next_device)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *left_over = resources_target(device);
    assert_int_equal(IDirect3DDevice9_Release(device), 1);
    device = canvas_open();
    REFUSED(SetRenderTarget, 0, left_over);
    canvas_fill(device, 0, RED);
    EXPECT_MIDDLE(RED);
    test_device_release(device);
    RELEASE(left_over);
}

TEST(reset_fails_until_the_default_pool_is_released)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DTexture9 *managed = resources_texture(device, 1, 0, D3DPOOL_MANAGED);
    IDirect3DTexture9 *blocker = resources_texture(device, 1, 0, D3DPOOL_DEFAULT);
    resources_fill(resources_level(managed, 0), NULL, 0, BLUE);
    CALL(SetTexture, 1, BASE(blocker));
    D3DPRESENT_PARAMETERS parameters = test_device_parameters(8, 4, D3DFMT_UNKNOWN);
    REFUSED(Reset, &parameters);
    assert_int_equal(IDirect3DDevice9_TestCooperativeLevel(device), D3DERR_DEVICENOTRESET);
    assert_int_equal(IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL), D3DERR_DEVICELOST);
    RELEASE(blocker);
    CALL(Reset, &parameters);
    assert_ok(IDirect3DDevice9_TestCooperativeLevel(device));
    assert_int_equal(parameters.BackBufferCount, 1);

    D3DVIEWPORT9 viewport;
    DWORD lighting;
    IDirect3DSurface9 *depth;
    CALL(GetViewport, &viewport);
    CALL(GetRenderState, D3DRS_LIGHTING, &lighting);
    assert_true(viewport.Width == 8 && viewport.Height == 4 && lighting);
    assert_int_equal(IDirect3DDevice9_GetDepthStencilSurface(device, &depth), D3DERR_NOTFOUND);
    assert_ok(IDirect3DDevice9_BeginScene(device));
    resources_show(device, managed, 0);
    assert_pixel(device, 7, 3, BLUE, 0);
    RELEASE(managed);
    test_device_release(device);
}

TEST(an_extended_device_keeps_its_resources_and_state_through_reset)
{
    IDirect3DDevice9 *device;
    D3DPRESENT_PARAMETERS parameters = test_device_parameters(CANVAS, CANVAS, D3DFMT_D16);
    assert_ok(test_device_create_extended(parameters, &device));
    IDirect3DTexture9 *texture;
    REFUSED(CreateTexture, 1, 1, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED, &texture, NULL);

    uint8_t own[3 * 2];
    HANDLE memory = own;
    D3DLOCKED_RECT lock;
    CALL(CreateTexture, 3, 2, 1, 0, D3DFMT_L8, D3DPOOL_SYSTEMMEM, &texture, &memory);
    assert_ok(IDirect3DTexture9_LockRect(texture, 0, &lock, NULL, 0));
    assert_true(lock.pBits == own && lock.Pitch == 3);

    IDirect3DSurface9 *target = resources_target(device);
    CALL(ColorFill, target, NULL, RED);
    CALL(SetViewport, &(D3DVIEWPORT9){1, 1, 2, 2, 0.25f, 0.5f});
    parameters.BackBufferWidth = 5;
    assert_ok(EXTENDED(ResetEx, &parameters, NULL));
    D3DVIEWPORT9 viewport;
    CALL(GetViewport, &viewport);
    assert_memory_equal(&viewport, (&(D3DVIEWPORT9){0, 0, 5, CANVAS, 0.25f, 0.5f}), sizeof viewport);
    assert_int_equal(resources_peek(target, 3, 3), RED);
    RELEASE(target, texture);
    test_device_release(device);
}

TEST(private_data_is_copied_and_its_interfaces_are_counted)
{
    IDirect3DDevice9 *device = canvas_open();
    IDirect3DSurface9 *surface = resources_plain(device, D3DPOOL_SCRATCH), *kept = resources_target(device);
    char text[8] = "abc";
    DWORD size = 2;
    assert_int_equal(IDirect3DSurface9_GetPrivateData(surface, &KEY, text, &size), D3DERR_NOTFOUND);
    assert_ok(IDirect3DSurface9_SetPrivateData(surface, &KEY, "hello", 6, 0));
    assert_int_equal(IDirect3DSurface9_GetPrivateData(surface, &KEY, text, &size), D3DERR_MOREDATA);
    assert_ok(IDirect3DSurface9_GetPrivateData(surface, &KEY, text, &size));
    assert_string_equal(text, "hello");
    assert_ok(IDirect3DSurface9_SetPrivateData(surface, &KEY, kept, sizeof kept, D3DSPD_IUNKNOWN));
    assert_int_equal(resources_count(kept), 2);
    RELEASE(surface);
    assert_int_equal(IDirect3DSurface9_Release(kept), 0);
    test_device_release(device);
}

enum { ROUNDS = 200 };

typedef struct worker {
    nf_thread thread;
    IDirect3DDevice9 *device;
    D3DCOLOR color;
    int right;
} worker;

/* cmocka's assertions belong to the main thread. */
static void fill_and_read(void *argument)
{
    worker *self = argument;
    for (int round = 0; round < ROUNDS; round++) {
        IDirect3DSurface9 *target;
        D3DLOCKED_RECT lock;
        if (FAILED(IDirect3DDevice9_CreateRenderTarget(self->device, 8, 8, D3DFMT_A8R8G8B8, 0, 0, TRUE,
                                                       &target, NULL)))
            return;
        IDirect3DDevice9_ColorFill(self->device, target, NULL, self->color + round);
        if (SUCCEEDED(IDirect3DSurface9_LockRect(target, &lock, NULL, D3DLOCK_READONLY)))
            self->right += *(D3DCOLOR *)lock.pBits == self->color + round;
        IDirect3DSurface9_Release(target);
    }
}

TEST(threads_may_share_a_multithreaded_device)
{
    IDirect3DDevice9 *device =
        test_device_create_with(test_device_parameters(CANVAS, CANVAS, D3DFMT_D16),
                                D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED);
    worker workers[] = {{.device = device, .color = RED},
                        {.device = device, .color = GREEN},
                        {.device = device, .color = BLACK}};
    for (size_t i = 0; i < NF_COUNT(workers); i++)
        assert_true(nf_thread_start(&workers[i].thread, fill_and_read, &workers[i]));
    for (size_t i = 0; i < NF_COUNT(workers); i++) {
        nf_thread_join(&workers[i].thread);
        assert_int_equal(workers[i].right, ROUNDS);
    }
    test_device_release(device);
}
