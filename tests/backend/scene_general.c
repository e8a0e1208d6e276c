#include "backend/scenes.h"

#include "backend/rig.h"
#include "base/random.h"

#include <stdlib.h>

enum { WIDTH = 200, HEIGHT = 141, DRAWS = 30, MOST_VERTICES = 7500 };

static uint8_t pick(nf_random *random, uint32_t limit)
{
    return (uint8_t)nf_random_below(random, limit);
}

static void choose_state(rig *r, nf_random *random)
{
    static const nf_blend COMMON[] = {{NF_FACTOR_SOURCE_ALPHA, NF_FACTOR_INVERSE_SOURCE_ALPHA},
                                      {NF_FACTOR_ONE, NF_FACTOR_ONE},
                                      {NF_FACTOR_SOURCE_ALPHA, NF_FACTOR_ONE}};
    nf_pipeline_state *state = &r->state;
    state->primitive = pick(random, 3) ? NF_TRIANGLES : pick(random, 2);
    state->fill = pick(random, 5) ? NF_FILL_SOLID : 1 + pick(random, 2);
    state->cull = pick(random, 3);
    state->flat_varyings = pick(random, 4) ? 0 : 0xc;
    state->antialiased_lines = !pick(random, 4);
    state->depth_compare = pick(random, 2) ? NF_LESS_EQUAL : pick(random, 8);
    state->depth_write = pick(random, 3);
    state->stencil_test = !pick(random, 4);
    for (int side = 0; side < 2; side++)
        state->stencil[side] =
            (nf_stencil_face){pick(random, 8), pick(random, 8), pick(random, 8), pick(random, 8)};
    if (pick(random, 2))
        state->stencil[0] = state->stencil[1] = (nf_stencil_face){
            .compare = state->stencil[0].compare, .on_pass = pick(random, 2) * state->stencil[0].on_pass};
    state->blending = pick(random, 2);
    state->color_blend = state->alpha_blend =
        pick(random, 2) ? COMMON[pick(random, 3)]
                        : (nf_blend){pick(random, 13), pick(random, 13), pick(random, 5)};
    state->write_masks[0] = pick(random, 5) ? 0xf : pick(random, 16);
    state->srgb_write = !pick(random, 12);
    state->alpha_to_coverage = !pick(random, 8);
    r->draw.topology = pick(random, 4) || state->primitive == NF_POINTS ? NF_LIST : NF_STRIP;
    r->draw.samplers[0] = (nf_sampler){
        r->draw.samplers[0].image,          1 + pick(random, 2),     1 + pick(random, 2),     pick(random, 3),
        {pick(random, 5), pick(random, 5)}, pick(random, 6) ? 1 : 4, .srgb = !pick(random, 8)};
}

static void choose_program(rig *r, nf_random *random)
{
    nf_ir_builder *ir = &r->pixel;
    nf_ir_value texel[4], *outputs = ir->program.outputs;
    ir->low_precision = pick(random, 4);
    nf_ir_sample(ir, (nf_ir_node){.arguments = {nf_ir_input(ir, 0), nf_ir_input(ir, 1)}}, texel);
    for (uint32_t i = 0; i < 4; i++)
        outputs[i] =
            NF_IR(ir, MULTIPLY, texel[i],
                  NF_IR(ir, SATURATE, nf_ir_input(ir, i == NF_ALPHA ? NF_INPUT_COVERAGE : 2 + i % 2)));
    outputs[NF_OUTPUT_KILL] =
        pick(random, 3) ? 0 : NF_IR(ir, LESS, texel[NF_ALPHA], nf_ir_literal(ir, 0.45f));
    outputs[NF_OUTPUT_DEPTH] = pick(random, 10) ? 0 : texel[NF_RED];
    for (uint32_t i = 2; i < 4; i++) {
        nf_ir_value value = nf_ir_input(&r->vertex, 4 + i);
        r->vertex.program.outputs[NF_OUTPUT_VARYING + i] =
            pick(random, 3) ? NF_IR(&r->vertex, SATURATE, value) : value;
    }
    r->vertex.program.outputs[NF_OUTPUT_POINT_SIZE] =
        nf_ir_literal(&r->vertex, nf_random_between(random, 1, 9));
}

static void draw_something(rig *r, nf_random *random)
{
    static rig_vertex vertices[MOST_VERTICES];
    uint32_t size_class = pick(random, 7), count = MOST_VERTICES / 3 >> 3 * size_class / 2;
    float reach = 0.02f * (float)(1 << size_class), centre[3] = {0};
    for (uint32_t i = 0; i < 3 * count; i++) {
        float w = nf_random_between(random, size_class > 4 ? -0.2f : 1, 2);
        for (int k = 0; k < 3; k++) {
            if (i == 0 || (i % 3 == 0 && r->draw.topology == NF_LIST && r->state.primitive == NF_TRIANGLES))
                centre[k] = nf_random_between(random, k < 2 ? -1 : 0, 1);
            centre[k] += nf_random_between(random, -reach, reach);
            vertices[i].position[k] = centre[k] * w;
        }
        vertices[i].position[3] = w;
        for (int k = 0; k < 4; k++)
            vertices[i].values[k] = nf_random_between(random, -0.2f, 1.2f);
    }
    rig_draw(r, vertices, 3 * count, count);
}

uint64_t scene_hash(uint64_t seed, bool flush_each_draw)
{
    static const uint32_t FORMATS[] = {NF_FORMAT_ARGB8, NF_FORMAT_ARGB8, RIG_R5G6B5, NF_FORMAT_RGBA_FLOAT};
    nf_random random = {seed};
    rig r;
    uint32_t format = FORMATS[seed % 4], *texels;
    rig_open(&r, WIDTH, HEIGHT, format, 1 << seed % 3);
    nf_image_desc desc = {NF_IMAGE_2D, nf_format_find(NF_FORMAT_ARGB8), 16, 12, 1, 5, 1};
    nf_image *texture = r.draw.samplers[0].image = rig_texture(&r, &desc, seed, &texels);
    nf_counter *counter = r.backend->create_counter(r.backend);
    for (int i = 0; i < DRAWS; i++) {
        choose_state(&r, &random);
        choose_program(&r, &random);
        r.draw.counter = pick(&random, 4) ? NULL : counter;
        draw_something(&r, &random);
        if (flush_each_draw)
            r.backend->flush(r.backend);
    }
    const uint32_t *words = rig_read(&r);
    uint64_t hash = r.backend->read_counter(r.backend, counter);
    int drawn = 0;
    for (int i = 0; i < WIDTH * HEIGHT * (format == NF_FORMAT_RGBA_FLOAT ? 4 : 1); i++) {
        /* A NaN that arithmetic makes is negative on x86 and positive on Arm. */
        bool is_nan = format == NF_FORMAT_RGBA_FLOAT && (words[i] & INT32_MAX) > 0x7f800000;
        hash = nf_random_mix(hash + (is_nan ? words[i] & INT32_MAX : words[i]));
        drawn += (words[i] & 0xffffff) != 0;
    }
    RIG_REQUIRE(drawn > WIDTH * HEIGHT / 20);
    r.backend->release_counter(r.backend, counter);
    r.backend->release_image(r.backend, texture);
    free(texels);
    rig_close(&r);
    return hash;
}
