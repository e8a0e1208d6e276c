/* Many small textured things, written into a dynamic buffer every frame: trees, sparks, smoke, glyphs. */
#include "props.h"

enum { TREES = 3000, SPARKS = 20000, SPARK_BATCH = 2000, PUFFS = 1500, GLYPHS = 4000 };
enum { ATLAS_SIZE = 256, GLYPH_CELL = 16, GLYPH_WIDTH = 12, GLYPHS_ACROSS = 100 };

static const int quad_corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};

typedef struct stream {
    IDirect3DVertexBuffer9 *buffer;
    DWORD format;
    UINT stride;
    IDirect3DTexture9 *texture, *ground_texture;
    bench_mesh ground;
} stream;

static stream *prepare_stream(bench *run, DWORD format, UINT stride, UINT count, UINT texture_size,
                              bench_pattern *pattern)
{
    stream *scene = run->state;
    *scene = (stream){.format = format, .stride = stride};
    DWORD usage = D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY | (format & D3DFVF_TEX1 ? 0 : D3DUSAGE_POINTS);
    BENCH_CHECK(IDirect3DDevice9_CreateVertexBuffer(run->device, count * stride, usage, format,
                                                    D3DPOOL_DEFAULT, &scene->buffer, NULL));
    bench_keep(run, scene->buffer);
    scene->texture = bench_create_texture(run, texture_size, D3DFMT_A8R8G8B8, pattern);
    bench_trilinear(run, 0);
    BENCH_RENDER_STATES(run, {D3DRS_LIGHTING, FALSE});
    return scene;
}

static void *begin_batch(const stream *scene, UINT first, UINT count)
{
    void *vertices;
    BENCH_CHECK(IDirect3DVertexBuffer9_Lock(scene->buffer, first * scene->stride, count * scene->stride,
                                            &vertices, first ? D3DLOCK_NOOVERWRITE : D3DLOCK_DISCARD));
    return vertices;
}

static void draw_batch(bench *run, D3DPRIMITIVETYPE type, UINT first, UINT primitives)
{
    const stream *scene = run->state;
    BENCH_CHECK(IDirect3DVertexBuffer9_Unlock(scene->buffer));
    bench_bind_texture(run, 0, scene->texture);
    BENCH_CHECK(IDirect3DDevice9_SetFVF(run->device, scene->format));
    BENCH_CHECK(IDirect3DDevice9_SetStreamSource(run->device, 0, scene->buffer, 0, scene->stride));
    BENCH_CHECK(IDirect3DDevice9_DrawPrimitive(run->device, type, first, primitives));
}

typedef struct tree_vertex {
    D3DXVECTOR3 position;
    D3DCOLOR color;
    float u, v;
} tree_vertex;

static D3DCOLOR fir(float u, float v)
{
    float leaves = bench_noise(u, v, 16, 3), from_trunk = fabsf(u - 0.5f);
    if (v > 0.85f)
        return bench_color(0.3f, 0.2f, 0.1f, from_trunk < 0.05f && v < 0.98f);
    float reach = v * (0.3f + 0.4f * leaves) - 0.01f;
    return bench_color(0.25f * leaves, 0.2f + 0.5f * leaves, 0.15f, 0.5f + 20 * (reach - from_trunk));
}

static D3DXVECTOR3 meadow(float u, float v, int sheet)
{
    D3DXVECTOR3 point = bench_floor(u, v, sheet);
    return (D3DXVECTOR3){point.x * 300, 0, point.z * 300};
}

static void prepare_forest(bench *run)
{
    stream *scene = prepare_stream(run, D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1, sizeof(tree_vertex),
                                   TREES * 6, 256, fir);
    scene->ground = bench_create_mesh(run, (bench_mesh_desc){meadow, BENCH_UNLIT, 8, 8, .repeat = 20});
    scene->ground_texture = bench_create_texture(run, 256, D3DFMT_X8R8G8B8, bench_grass);
    BENCH_RENDER_STATES(run, {D3DRS_ALPHAREF, 128}, {D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL});
}

static void step_forest(bench *run)
{
    const stream *scene = run->state;
    bench_orbit(run, 150, 36);
    bench_clear(run, BENCH_SKY);
    BENCH_RENDER_STATES(run, {D3DRS_ALPHATESTENABLE, FALSE});
    bench_bind_texture(run, 0, scene->ground_texture);
    bench_bind_mesh(run, &scene->ground);
    bench_draw_bound(run, &scene->ground);

    D3DXMATRIX view;
    BENCH_CHECK(IDirect3DDevice9_GetTransform(run->device, D3DTS_VIEW, &view));
    nf_random random = {2};
    tree_vertex *out = begin_batch(scene, 0, TREES * 6);
    for (int tree = 0; tree < TREES; tree++) {
        float x = nf_random_between(&random, -120, 120), z = nf_random_between(&random, -120, 120);
        float height = nf_random_between(&random, 4, 8);
        D3DCOLOR color = nf_random_next(&random) | 0xffc0c0c0;
        for (int corner = 0; corner < 6; corner++) {
            float u = quad_corners[corner][0], v = quad_corners[corner][1], side = (u - 0.5f) * 0.6f * height;
            *out++ = (tree_vertex){
                {x + side * view.m[0][0], (1 - v) * height, z + side * view.m[2][0]}, color, u, v};
        }
    }
    BENCH_RENDER_STATES(run, {D3DRS_ALPHATESTENABLE, TRUE});
    draw_batch(run, D3DPT_TRIANGLELIST, 0, TREES * 2);
}

typedef struct spark_vertex {
    D3DXVECTOR3 position;
    D3DCOLOR color;
} spark_vertex;

static D3DCOLOR glow(float u, float v)
{
    float light = 1 - 2 * hypotf(u - 0.5f, v - 0.5f);
    return bench_color(light, light, light, light);
}

static void prepare_sparks(bench *run)
{
    prepare_stream(run, D3DFVF_XYZ | D3DFVF_DIFFUSE, sizeof(spark_vertex), SPARKS, 64, glow);
    BENCH_RENDER_STATES(run, {D3DRS_POINTSPRITEENABLE, TRUE}, {D3DRS_POINTSCALEENABLE, TRUE},
                        {D3DRS_POINTSIZE, nf_float_bits(0.5f)}, {D3DRS_POINTSCALE_A, nf_float_bits(0)},
                        {D3DRS_POINTSCALE_C, nf_float_bits(1)}, {D3DRS_ZWRITEENABLE, FALSE},
                        {D3DRS_ALPHABLENDENABLE, TRUE}, {D3DRS_SRCBLEND, D3DBLEND_ONE},
                        {D3DRS_DESTBLEND, D3DBLEND_ONE});
}

/* The sparks are 8 to 20 pixels wide at 720 lines. */
static void step_sparks(bench *run)
{
    bench_orbit(run, 32, 4);
    bench_clear(run, 0xff040410);
    nf_random random = {3};
    for (UINT first = 0; first < SPARKS; first += SPARK_BATCH) {
        spark_vertex *out = begin_batch(run->state, first, SPARK_BATCH);
        for (int spark = 0; spark < SPARK_BATCH; spark++) {
            float x = nf_random_between(&random, -11, 11), y = nf_random_between(&random, -7, 7);
            float z = nf_random_between(&random, -11, 11);
            out[spark] = (spark_vertex){{x, y, z}, (nf_random_next(&random) & 0x3f3f3f) | 0xff402000};
        }
        draw_batch(run, D3DPT_POINTLIST, first, SPARK_BATCH);
    }
}

static D3DCOLOR puff(float u, float v)
{
    float shade = 0.6f + 0.4f * bench_noise(u, v, 4, 3);
    return bench_color(shade, shade, shade, shade * (1 - 2 * hypotf(u - 0.5f, v - 0.5f)));
}

static void prepare_smoke(bench *run)
{
    prepare_stream(run, BENCH_ON_SCREEN, sizeof(bench_screen_vertex), PUFFS * 6, 64, puff);
    BENCH_STAGE_STATES(run, 0, {D3DTSS_ALPHAOP, D3DTOP_MODULATE});
    BENCH_RENDER_STATES(run, {D3DRS_ZWRITEENABLE, FALSE}, {D3DRS_ALPHABLENDENABLE, TRUE},
                        {D3DRS_SRCBLEND, D3DBLEND_SRCALPHA}, {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA});
}

/* The puffs are 20 to 80 pixels wide at 720 lines. */
static void step_smoke(bench *run)
{
    bench_clear(run, BENCH_SKY);
    nf_random random = {6};
    bench_screen_vertex *out = begin_batch(run->state, 0, PUFFS * 6);
    for (int index = 0; index < PUFFS; index++) {
        float x = nf_random_between(&random, 0, (float)run->width),
              y = nf_random_between(&random, 0, (float)run->height);
        float size = nf_random_between(&random, 20, 80) * (float)run->height / 720,
              angle = (float)index + run->phase * BENCH_TURN;
        float cosine = size * cosf(angle), sine = size * sinf(angle);
        D3DCOLOR color = nf_random_next(&random) | 0x80c0c0c0;
        for (int corner = 0; corner < 6; corner++) {
            float u = quad_corners[corner][0], v = quad_corners[corner][1];
            *out++ = (bench_screen_vertex){x + (u - 0.5f) * cosine - (v - 0.5f) * sine,
                                           y + (u - 0.5f) * sine + (v - 0.5f) * cosine,
                                           0.5f,
                                           1,
                                           color,
                                           u,
                                           v};
        }
    }
    draw_batch(run, D3DPT_TRIANGLELIST, 0, PUFFS * 2);
}

/* Smooth-edged strokes that cover about as much of each cell as letters do. */
static D3DCOLOR strokes(float u, float v)
{
    int x = (int)(u * ATLAS_SIZE) % GLYPH_CELL, y = (int)(v * ATLAS_SIZE) % GLYPH_CELL;
    bool inside = x > 0 && x < GLYPH_WIDTH - 1 && y > 1 && y < GLYPH_CELL - 2;
    return bench_color(1, 1, 1, inside ? 1.4f - 12 * fabsf(bench_noise(u, v, 64, 1) - 0.5f) : 0);
}

static void prepare_glyphs(bench *run)
{
    prepare_stream(run, BENCH_ON_SCREEN, sizeof(bench_screen_vertex), GLYPHS * 6, ATLAS_SIZE, strokes);
    BENCH_STAGE_STATES(run, 0, {D3DTSS_ALPHAOP, D3DTOP_MODULATE});
    BENCH_RENDER_STATES(run, {D3DRS_ZENABLE, FALSE}, {D3DRS_ALPHABLENDENABLE, TRUE},
                        {D3DRS_SRCBLEND, D3DBLEND_SRCALPHA}, {D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA});
}

static void step_glyphs(bench *run)
{
    bench_clear(run, 0xff203040);
    nf_random random = {4};
    int scroll = (int)(run->phase * GLYPH_CELL);
    bench_screen_vertex *out = begin_batch(run->state, 0, GLYPHS * 6);
    for (int glyph = 0; glyph < GLYPHS; glyph++) {
        int line = glyph / GLYPHS_ACROSS, left = 30 + glyph % GLYPHS_ACROSS * GLYPH_WIDTH,
            top = 10 + scroll + line * 17;
        uint32_t cell_x = nf_random_below(&random, 16) * GLYPH_CELL,
                 cell_y = nf_random_below(&random, 6) * GLYPH_CELL;
        for (int corner = 0; corner < 6; corner++) {
            float x = quad_corners[corner][0] * GLYPH_WIDTH, y = quad_corners[corner][1] * GLYPH_CELL;
            *out++ = (bench_screen_vertex){
                left + x - 0.5f,           top + y - 0.5f,           0, 1, line % 4 ? 0xffffffff : 0xffffd060,
                (cell_x + x) / ATLAS_SIZE, (cell_y + y) / ATLAS_SIZE};
        }
    }
    draw_batch(run, D3DPT_TRIANGLELIST, 0, GLYPHS * 2);
}

const bench_workload bench_sprite_workloads[] = {
    {"billboards", "3,000 alpha-tested trees on textured ground", BENCH_DEVICE, sizeof(stream),
     prepare_forest, step_forest},
    {"point-sprites", "20,000 additive point sprites", BENCH_DEVICE, sizeof(stream), prepare_sparks,
     step_sparks},
    {"smoke", "1,500 turning, blended quads", BENCH_DEVICE, sizeof(stream), prepare_smoke, step_smoke},
    {"glyphs", "4,000 pre-transformed blended quads", BENCH_DEVICE, sizeof(stream), prepare_glyphs,
     step_glyphs},
    {0},
};
