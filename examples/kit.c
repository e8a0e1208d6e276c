/* The kit. A teapot, its shadow and a fire, all seen again in a mirror. */
#include "example.h"

#include <ninefold/mirror.h>
#include <ninefold/particles.h>
#include <ninefold/shadow.h>

typedef struct room {
    IDirect3DDevice9 *device;
    ID3DXMesh *teapot;
    nf_shadow *shadow;
    nf_mirror *mirror;
    nf_particles *fire;
} room;

static HRESULT draw_teapot(void *context)
{
    room *scene = context;
    set_position(scene->device, 2, -2, -0.5f);
    set_material(scene->device, D3DCOLOR_XRGB(0, 190, 210));
    return ID3DXMesh_DrawSubset(scene->teapot, 0);
}

/* Solid things, shadows, mirrors, then transparent things. The mirror calls this again for its reflection. */
static HRESULT draw_room(void *context)
{
    room *scene = context;
    set_position(scene->device, 0, 0, 0);
    set_material(scene->device, D3DCOLOR_XRGB(125, 125, 125));
    draw_floor(scene->device, -6, -4, 6, 3, -3);
    draw_teapot(scene);

    D3DLIGHT9 light;
    IDirect3DDevice9_GetLight(scene->device, 0, &light);
    CHECK(nf_shadow_draw(scene->shadow, &light, draw_teapot, scene));
    CHECK(nf_mirror_draw(scene->mirror, draw_room, scene));
    return nf_particles_draw(scene->fire);
}

int main(int argc, char **argv)
{
    example app;
    room scene = {example_open(&app, argc, argv, D3DMULTISAMPLE_4_SAMPLES)};
    scene.teapot = app.teapot;

    nf_shadow_desc shadow = nf_shadow_defaults();
    shadow.receiver = (nf_panel){.centre = {0, -3, -0.5f}, .normal = {0, 1, 0}, .width = 12, .height = 7};
    CHECK(nf_shadow_create(scene.device, &shadow, &scene.shadow));

    nf_mirror_desc mirror = nf_mirror_defaults();
    mirror.panel = (nf_panel){.centre = {0, 0, 3}, .normal = {0, 0, -1}, .width = 10, .height = 6};
    mirror.background = EXAMPLE_BACKGROUND;
    CHECK(nf_mirror_create(scene.device, &mirror, &scene.mirror));

    nf_particles_desc fire = nf_particles_preset(NF_PARTICLES_FIRE);
    fire.position = (D3DXVECTOR3){-3, -3, 0};
    fire.scale = 1.5f;
    CHECK(nf_particles_create(scene.device, &fire, &scene.fire));

    while (example_frame(&app)) {
        CHECK(nf_particles_update(scene.fire, app.seconds));
        CHECK(draw_room(&scene));
    }
    nf_particles_destroy(scene.fire);
    nf_mirror_destroy(scene.mirror);
    nf_shadow_destroy(scene.shadow);
    return example_close(&app);
}
