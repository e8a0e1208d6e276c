/* Lit meshes: the mirror and shadow as they are taught, shadow volumes, and many small draws. */
#include "props.h"

enum { RINGS = 9, SLABS = 40, SMALL_DRAWS = 3000, SMALL_TEXTURES = 8 };

#define WALL_DISTANCE 7.0f

static const D3DXVECTOR4 to_sun = {-0.45f, 0.8f, -0.4f, 0};

static void set_lights(bench *run, const D3DXMATRIX *transform)
{
    D3DLIGHT9 sun = {.Type = D3DLIGHT_DIRECTIONAL, .Diffuse = {0.8f, 0.8f, 0.75f}, .Specular = {1, 1, 1}};
    D3DLIGHT9 lamp = {.Type = D3DLIGHT_POINT,
                      .Diffuse = {0.7f, 0.5f, 0.3f},
                      .Specular = {0.6f, 0.5f, 0.4f},
                      .Range = 200,
                      .Attenuation0 = 1,
                      .Attenuation1 = 0.08f};
    D3DXVec3TransformNormal(&sun.Direction, &(D3DXVECTOR3){-to_sun.x, -to_sun.y, -to_sun.z}, transform);
    D3DXVec3TransformCoord(&lamp.Position, &(D3DXVECTOR3){5, 5, -3}, transform);
    BENCH_CHECK(IDirect3DDevice9_SetLight(run->device, 0, &sun));
    BENCH_CHECK(IDirect3DDevice9_SetLight(run->device, 1, &lamp));
}

static void prepare_lighting(bench *run)
{
    D3DXMATRIX identity;
    set_lights(run, D3DXMatrixIdentity(&identity));
    BENCH_CHECK(IDirect3DDevice9_LightEnable(run->device, 0, TRUE));
    BENCH_CHECK(IDirect3DDevice9_LightEnable(run->device, 1, TRUE));
    BENCH_RENDER_STATES(run, {D3DRS_AMBIENT, 0x383840}, {D3DRS_NORMALIZENORMALS, TRUE},
                        {D3DRS_SPECULARENABLE, TRUE}, {D3DRS_SRCBLEND, D3DBLEND_SRCALPHA},
                        {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA});
    BENCH_STAGE_STATES(run, 0, {D3DTSS_ALPHAOP, D3DTOP_SELECTARG2});
    bench_trilinear(run, 0);
}

static D3DCOLOR tint(int index)
{
    return (D3DCOLOR)nf_random_mix(index + 1) | 0xff505050;
}

typedef struct room {
    bench_mesh ring, floor, wall, glass, box;
    IDirect3DTexture9 *tiles, *bricks;
} room;

static D3DXVECTOR3 floor_shape(float u, float v, int sheet)
{
    (void)sheet;
    return (D3DXVECTOR3){40 * u - 20, 0, WALL_DISTANCE - 24 * v};
}

static D3DXVECTOR3 wall_shape(float u, float v, int sheet)
{
    (void)sheet;
    return (D3DXVECTOR3){40 * u - 20, 14 - 14 * v, WALL_DISTANCE + 0.05f};
}

static D3DXVECTOR3 glass_shape(float u, float v, int sheet)
{
    (void)sheet;
    return (D3DXVECTOR3){16 * u - 8, 6.2f - 6 * v, WALL_DISTANCE};
}

static void prepare_room(bench *run)
{
    *(room *)run->state = (room){
        .ring = bench_create_mesh(run, (bench_mesh_desc){bench_torus, BENCH_LIT, 48, 24}),
        .floor = bench_create_mesh(run, (bench_mesh_desc){floor_shape, BENCH_LIT, 16, 16, .repeat = 5}),
        .wall = bench_create_mesh(run, (bench_mesh_desc){wall_shape, BENCH_LIT, 16, 8, .repeat = 3}),
        .glass = bench_create_mesh(run, (bench_mesh_desc){glass_shape, BENCH_LIT, 1, 1}),
        .box = bench_create_mesh(run, (bench_mesh_desc){bench_box, BENCH_LIT, 1, 1, .sheets = 6}),
        .tiles = bench_create_texture(run, 256, D3DFMT_X8R8G8B8, bench_tiles),
        .bricks = bench_create_texture(run, 512, D3DFMT_X8R8G8B8, bench_bricks),
    };
    prepare_lighting(run);
    bench_fog(run, BENCH_SKY, 12, 80);
}

static void draw_rings(bench *run, const room *scene, const D3DXMATRIX *transform, bool as_shadow)
{
    bench_bind_texture(run, 0, NULL);
    for (int index = 0; index < RINGS; index++) {
        int row = index / 3;
        D3DXVECTOR3 position = {(index % 3 - 1) * 4.0f + row - 1, 1.7f, (row - 1) * 3.6f};
        D3DXMATRIX world = bench_placement(position, 1.5f, index + run->phase * BENCH_TURN);
        bench_material(run, as_shadow ? 0x80000000 : tint(index), as_shadow ? 0 : 0.8f);
        bench_draw(run, &scene->ring, D3DXMatrixMultiply(&world, &world, transform));
    }
}

static void draw_surface(bench *run, const bench_mesh *mesh, void *texture, D3DCOLOR color,
                         const D3DXMATRIX *world)
{
    bench_material(run, color, 0);
    bench_bind_texture(run, 0, texture);
    bench_draw(run, mesh, world);
}

static void draw_shadows(bench *run, const room *scene)
{
    D3DXMATRIX flatten;
    D3DXMatrixShadow(&flatten, &to_sun, &(D3DXPLANE){0, 1, 0, -0.02f});
    BENCH_RENDER_STATES(run, {D3DRS_STENCILENABLE, TRUE}, {D3DRS_STENCILFUNC, D3DCMP_EQUAL},
                        {D3DRS_STENCILREF, 0}, {D3DRS_STENCILPASS, D3DSTENCILOP_INCR},
                        {D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_ZWRITEENABLE, FALSE});
    draw_rings(run, scene, &flatten, true);
}

static void draw_mirror(bench *run, const room *scene, const D3DXMATRIX *identity)
{
    BENCH_RENDER_STATES(run, {D3DRS_STENCILFUNC, D3DCMP_ALWAYS}, {D3DRS_STENCILREF, 2},
                        {D3DRS_STENCILPASS, D3DSTENCILOP_REPLACE}, {D3DRS_ALPHABLENDENABLE, FALSE});
    draw_surface(run, &scene->glass, NULL, BENCH_SKY, identity);

    D3DXMATRIX reflect;
    D3DXMatrixReflect(&reflect, &(D3DXPLANE){0, 0, -1, WALL_DISTANCE});
    BENCH_CHECK(IDirect3DDevice9_Clear(run->device, 0, NULL, D3DCLEAR_ZBUFFER, 0, 1, 0));
    BENCH_RENDER_STATES(run, {D3DRS_STENCILFUNC, D3DCMP_EQUAL}, {D3DRS_STENCILPASS, D3DSTENCILOP_KEEP},
                        {D3DRS_ZWRITEENABLE, TRUE}, {D3DRS_CULLMODE, D3DCULL_CW});
    set_lights(run, &reflect);
    draw_surface(run, &scene->floor, scene->tiles, 0xffffffff, &reflect);
    draw_rings(run, scene, &reflect, false);
    set_lights(run, identity);

    BENCH_RENDER_STATES(run, {D3DRS_CULLMODE, D3DCULL_CCW}, {D3DRS_ALPHABLENDENABLE, TRUE});
    draw_surface(run, &scene->glass, NULL, 0x30c0e0ff, identity);
    BENCH_RENDER_STATES(run, {D3DRS_STENCILENABLE, FALSE}, {D3DRS_ALPHABLENDENABLE, FALSE});
}

static D3DXMATRIX draw_room(bench *run, const room *scene)
{
    D3DXMATRIX identity;
    D3DXMatrixIdentity(&identity);
    bench_look(run, (D3DXVECTOR3){5 * cosf(run->phase * BENCH_TURN), 6, -12}, (D3DXVECTOR3){0, 1.5f, 2}, 200);
    bench_clear(run, BENCH_SKY);
    draw_surface(run, &scene->floor, scene->tiles, 0xffffffff, &identity);
    draw_surface(run, &scene->wall, scene->bricks, 0xffffffff, &identity);
    draw_rings(run, scene, &identity, false);
    return identity;
}

static void step_room(bench *run)
{
    D3DXMATRIX identity = draw_room(run, run->state);
    draw_shadows(run, run->state);
    draw_mirror(run, run->state, &identity);
}

/* Square slabs in the air, each drawn as a box that reaches this far away from the sun. */
static void draw_slabs(bench *run, const room *scene, float start, float length)
{
    nf_random random = {5};
    for (int index = 0; index < SLABS; index++) {
        float place[3], middle = start + length / 2;
        for (int axis = 0; axis < 3; axis++)
            place[axis] = nf_random_between(&random, -1, 1);
        D3DXMATRIX world = {.m = {{0.9f},
                                  {to_sun.x * length / 2, to_sun.y * length / 2, to_sun.z * length / 2},
                                  {0, 0, 0.9f},
                                  {10 * place[0] - to_sun.x * middle, 7 + place[1] - to_sun.y * middle,
                                   6 * place[2] - 2 - to_sun.z * middle, 1}}};
        bench_draw(run, &scene->box, &world);
    }
}

static void step_shadow_volumes(bench *run)
{
    const room *scene = run->state;
    draw_room(run, scene);
    draw_slabs(run, scene, 0, 0.1f);
    BENCH_RENDER_STATES(run, {D3DRS_STENCILENABLE, TRUE}, {D3DRS_STENCILFUNC, D3DCMP_ALWAYS},
                        {D3DRS_TWOSIDEDSTENCILMODE, TRUE}, {D3DRS_STENCILZFAIL, D3DSTENCILOP_DECR},
                        {D3DRS_CCW_STENCILZFAIL, D3DSTENCILOP_INCR}, {D3DRS_CULLMODE, D3DCULL_NONE},
                        {D3DRS_ZWRITEENABLE, FALSE}, {D3DRS_COLORWRITEENABLE, 0});
    draw_slabs(run, scene, 0.2f, 12);
    BENCH_RENDER_STATES(run, {D3DRS_STENCILFUNC, D3DCMP_NOTEQUAL}, {D3DRS_TWOSIDEDSTENCILMODE, FALSE},
                        {D3DRS_STENCILZFAIL, D3DSTENCILOP_KEEP}, {D3DRS_COLORWRITEENABLE, 0xf},
                        {D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_FOGENABLE, FALSE});
    bench_draw_picture(run, 0, 0, (float)run->width, (float)run->height, 0x80000000);
    BENCH_RENDER_STATES(run, {D3DRS_STENCILENABLE, FALSE}, {D3DRS_CULLMODE, D3DCULL_CCW},
                        {D3DRS_ZWRITEENABLE, TRUE}, {D3DRS_ALPHABLENDENABLE, FALSE}, {D3DRS_FOGENABLE, TRUE});
}

typedef struct crowd {
    bench_mesh meshes[2];
    IDirect3DTexture9 *textures[SMALL_TEXTURES];
    D3DXMATRIX worlds[SMALL_DRAWS];
} crowd;

static void prepare_crowd(bench *run)
{
    crowd *scene = run->state;
    scene->meshes[0] = bench_create_mesh(run, (bench_mesh_desc){bench_box, BENCH_LIT, 1, 1, .sheets = 6});
    scene->meshes[1] = bench_create_mesh(run, (bench_mesh_desc){bench_torus, BENCH_LIT, 6, 4});
    for (int index = 0; index < SMALL_TEXTURES; index++)
        scene->textures[index] =
            bench_create_texture(run, 64, D3DFMT_X8R8G8B8, index & 1 ? bench_tiles : bench_bricks);
    nf_random random = {1};
    for (int index = 0; index < SMALL_DRAWS; index++) {
        float place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] = nf_random_between(&random, -1, 1);
        scene->worlds[index] =
            bench_placement((D3DXVECTOR3){40 * place[0], 20 * place[1], 40 * place[2]}, 0.7f, index);
    }
    prepare_lighting(run);
}

/* Unsorted, as simple programs draw: matrix, material and texture change every draw, the rest every few. */
static void step_crowd(bench *run)
{
    const crowd *scene = run->state;
    bench_orbit(run, 85, 20);
    bench_clear(run, 0xff182030);
    for (int index = 0; index < SMALL_DRAWS; index++) {
        BENCH_RENDER_STATES(run, {D3DRS_SPECULARENABLE, index % 5 == 0},
                            {D3DRS_ALPHABLENDENABLE, index % 16 == 0});
        bench_material(run, tint(index) & 0xc0ffffff, 0.5f);
        bench_bind_texture(run, 0, scene->textures[index % SMALL_TEXTURES]);
        bench_draw(run, &scene->meshes[index / 3 % 2], &scene->worlds[index]);
    }
}

/* Sorted, as engines draw: only the matrix changes. */
static void step_sorted_crowd(bench *run)
{
    const crowd *scene = run->state;
    bench_orbit(run, 85, 20);
    bench_clear(run, 0xff182030);
    bench_material(run, tint(0), 0.5f);
    bench_bind_texture(run, 0, scene->textures[0]);
    for (int index = 0; index < SMALL_DRAWS; index++)
        bench_draw(run, &scene->meshes[0], &scene->worlds[index]);
}

#define SIZED(width, height)                                                                          \
    {                                                                                                 \
        "mirror-" #width "x" #height, "mirror at this size", BENCH_RANGE, sizeof(room), prepare_room, \
            step_room, .size = {                                                                      \
                width,                                                                                \
                height                                                                                \
            }                                                                                         \
    }

const bench_workload bench_lit_workloads[] = {
    {"mirror", "nine lit meshes with a mirror, shadows and fog", BENCH_DEVICE, sizeof(room), prepare_room,
     step_room},
    {"mirror-4x", "the same at 4 samples, resolved", BENCH_DEVICE, sizeof(room), prepare_room, step_room,
     .samples = 4},
    {"shadow-volumes", "40 two-sided stencil shadow volumes on the same meshes", BENCH_DEVICE, sizeof(room),
     prepare_room, step_shadow_volumes},
    {"small-draws-sorted", "3,000 lit boxes, a draw and a matrix each", BENCH_NATIVE, sizeof(crowd),
     prepare_crowd, step_sorted_crowd},
    {"small-draws", "3,000 small lit draws with state changes", BENCH_DEVICE, sizeof(crowd), prepare_crowd,
     step_crowd},
    SIZED(320, 240),
    SIZED(1920, 1080),
    {0},
};
