/* The OpenGL back end against the CPU's, where it does by itself what GL does not. */
#include "backend/gl/gl.h"
#include "backend/rig.h"
#include "base/random.h"
#include "base/thread.h"
#include "support/log.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = 64, VERTICES = 12 };

static const char *const FLAVOURS[] = {"gl", "gles"};

static void open_on(rig *r, const char *name)
{
    test_use_backend(name);
    rig_open(r, SIZE, SIZE, NF_FORMAT_ARGB8, 1);
}

TEST(hal_never_takes_a_software_gl_by_itself)
{
    unsetenv("NINEFOLD_BACKEND");
    assert_null(strstr(nf_backend_describe(true).name, "llvmpipe"));
    assert_string_equal(nf_backend_describe(false).name, "Ninefold CPU");
    setenv("NINEFOLD_CAPTURE", "picture.png", 1);
    assert_string_equal(nf_backend_describe(true).name, "Ninefold CPU");
    unsetenv("NINEFOLD_CAPTURE");

    nf_error error;
    setenv("NINEFOLD_BACKEND", "vulkan", 1);
    assert_null(nf_backend_create(true, &error));
    assert_non_null(strstr(error.message, "cpu, gl and gles"));
}

/* Some vertices lie off the target or behind the near plane, and some draws run past the last one. */
static void draw_random_shapes(rig *r, int round)
{
    nf_random random = {(uint64_t)round + 1};
    static const uint8_t SHAPES[][2] = {
        {NF_POINTS}, {NF_LINES}, {NF_TRIANGLES}, {NF_TRIANGLES, NF_FILL_WIREFRAME}};
    r->state.primitive = SHAPES[round % 4][0];
    r->state.fill = SHAPES[round % 4][1];
    r->state.flat_varyings = round / 4 % 2 ? 1 : 0;
    r->state.wrapped_varyings = round / 4 % 3 == 2 ? 2 : 0;
    r->state.last_pixel = r->state.flat_varyings;
    r->state.cull = r->state.primitive == NF_TRIANGLES ? (uint8_t)(round / 4 % 2) : 0;
    r->vertex.program.outputs[NF_OUTPUT_POINT_SIZE] = nf_ir_literal(&r->vertex, 9);

    /* A wrapped value is known only up to whole turns. */
    nf_ir_builder *ir = &r->pixel;
    nf_ir_value turns = nf_ir_input(ir, NF_INPUT_VARYING + NF_GREEN);
    nf_ir_value nearest = NF_IR(ir, FLOOR, NF_IR(ir, ADD, turns, nf_ir_literal(ir, 0.5f)));
    ir->program.outputs[NF_GREEN] = NF_IR(ir, ABS, NF_IR(ir, SUBTRACT, turns, nearest));
    r->draw.topology = nf_random_below(&random, r->state.primitive + 1u);

    rig_vertex vertices[VERTICES];
    for (rig_vertex *vertex = vertices; vertex < vertices + VERTICES; vertex++) {
        float x = nf_random_between(&random, -8, SIZE + 8), y = nf_random_between(&random, -8, SIZE + 8);
        *vertex = rig_at(r, x, y, nf_random_between(&random, -0.1f, 0.9f));
        float w = nf_random_between(&random, 1, 3);
        for (int i = 0; i < 4; i++) {
            vertex->position[i] *= w;
            vertex->values[i] = nf_random_between(&random, 0, 1);
        }
        /* Within less than half a turn, so that every corner agrees on the shorter way. */
        float green = vertex->values[NF_GREEN];
        vertex->values[NF_GREEN] = 0.4f * green + (green < 0.5f ? 0 : 0.6f);
    }
    uint32_t count = r->draw.topology == NF_LIST ? VERTICES / (r->state.primitive + 1u) + (round % 3 == 0)
                                                 : VERTICES - (uint32_t)r->state.primitive;
    rig_clear(r, 0, 1);
    rig_draw(r, vertices, VERTICES, count);
}

static bool is_near(uint32_t a, uint32_t b)
{
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) > 6)
            return false;
    return true;
}

TEST(random_points_lines_and_triangles_agree_with_the_cpu)
{
    for (size_t flavour = 0; flavour < NF_COUNT(FLAVOURS); flavour++) {
        rig gl, cpu;
        open_on(&gl, FLAVOURS[flavour]);
        open_on(&cpu, "cpu");
        int all_covered = 0;
        for (int round = 0; round < 96; round++) {
            draw_random_shapes(&gl, round);
            draw_random_shapes(&cpu, round);
            const uint32_t *actual = rig_read(&gl), *expected = rig_read(&cpu);
            int covered = 0, different = 0;
            for (int i = 0; i < SIZE * SIZE; i++) {
                covered += expected[i] != 0;
                different += !is_near(actual[i], expected[i]);
            }
            if (different > 2 + covered / 25)
                fail_msg("%s, round %d: %d of %d pixels differ", FLAVOURS[flavour], round, different,
                         covered);
            all_covered += covered;
        }
        assert_in_range(all_covered, 20000, 96 * SIZE * SIZE);
        rig_close(&gl);
        rig_close(&cpu);
    }
}

/* The third corner lies far past the vertices, and so in the middle of the screen. */
TEST(without_robust_access_an_index_past_the_vertices_reads_zeros)
{
    for (size_t flavour = 0; flavour < NF_COUNT(FLAVOURS); flavour++) {
        rig r;
        open_on(&r, FLAVOURS[flavour]);
        ((nf_gl *)r.backend)->context.features.robust = false;
        r.vertex.program.outputs[NF_OUTPUT_POSITION + 3] = nf_ir_literal(&r.vertex, 1);
        r.pixel.program.outputs[NF_RED] = nf_ir_literal(&r.pixel, 1);
        const rig_vertex vertices[] = {{{-1, 1}}, {{1, 1}}, {{1, -1}}};
        const uint32_t indices[] = {0, 1, 0x7fffffff};
        r.draw.index_size = sizeof *indices;
        r.draw.indices = (nf_source){.memory = indices, .size = sizeof indices};
        rig_draw(&r, vertices, NF_COUNT(vertices), 1);
        const uint32_t *picture = rig_read(&r);
        assert_int_equal(picture[SIZE / 4 * SIZE + SIZE / 2], 0xff0000);
        assert_int_equal(picture[SIZE / 2 * SIZE + SIZE - 2], 0);
        rig_close(&r);
    }
}

static void make_an_error(nf_gl *gl, void *unused)
{
    (void)gl, (void)unused;
    glEnable(0);
}

TEST(an_earlier_error_does_not_fail_the_next_image)
{
    rig r;
    open_on(&r, "gl");
    test_log log = test_log_begin();
    nf_gl_queue_call(&((nf_gl *)r.backend)->queue, make_an_error, NULL);
    nf_image *image = r.backend->create_image(
        r.backend, &(nf_image_desc){NF_IMAGE_2D, nf_format_find(NF_FORMAT_ARGB8), 1, 1, 1, 1, 1});
    test_log_expect(log, "OpenGL reports error 0x500");
    assert_non_null(image);
    r.backend->release_image(r.backend, image);
    rig_close(&r);
}

static void clear_to_white(void *argument)
{
    rig_clear(argument, 1, 1);
    rig_read(argument);
}

TEST(two_back_ends_live_side_by_side_and_any_thread_may_call_them)
{
    rig first, second;
    open_on(&first, "gl");
    open_on(&second, "gles");
    nf_thread thread;
    assert_true(nf_thread_start(&thread, clear_to_white, &first));
    rig_clear(&second, 0.2f, 1);
    nf_thread_join(&thread);
    assert_int_equal(*(const uint32_t *)rig_read(&first), 0xffffffff);
    rig_close(&first);
    assert_int_equal(*(const uint32_t *)rig_read(&second), 0x33333333);
    rig_close(&second);
}

TEST(an_image_larger_than_a_batch_comes_back_as_it_was_written)
{
    enum { WIDTH = 1000, HEIGHT = 700 };
    for (size_t flavour = 0; flavour < NF_COUNT(FLAVOURS); flavour++) {
        rig r;
        open_on(&r, FLAVOURS[flavour]);
        nf_image_desc desc = {NF_IMAGE_2D, nf_format_find(NF_FORMAT_ARGB8), WIDTH, HEIGHT, 1, 1, 1};
        uint32_t *texels, *read = calloc((size_t)WIDTH * HEIGHT, sizeof *read);
        nf_view view = {rig_texture(&r, &desc, 1, &texels)};
        r.backend->read_image(r.backend, view, (nf_rect){0, 0, WIDTH, HEIGHT},
                              (nf_pixels){desc.format, read, WIDTH * sizeof *read});
        assert_memory_equal(read, texels, (size_t)WIDTH * HEIGHT * sizeof *read);
        r.backend->release_image(r.backend, view.image);
        free(texels);
        free(read);
        rig_close(&r);
    }
}
