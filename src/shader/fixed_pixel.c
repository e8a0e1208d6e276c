#include "shader/fixed_pixel.h"

#include <string.h>

#define CONSTANT(member) NF_CONSTANT_INDEX(nf_fixed_pixel_constants, member)

enum { ALPHA = 3 };

typedef struct cascade {
    nf_ir_builder *ir;
    const nf_fixed_pixel_key *key;
    nf_ir_value sources[NF_ARGUMENT_SOURCES][4];
    nf_ir_value texel[4]; /* the last stage's, not clamped */
} cascade;

bool nf_combiner_normalize(nf_combiner *combiner)
{
    uint8_t op = combiner->op;
    bool any = op != NF_COMBINE_NONE && !nf_combine_is_bump(op);
    bool read[3] = {op == NF_COMBINE_MULTIPLY_ADD || op == NF_COMBINE_LERP,
                    any && op != NF_COMBINE_SELECT_SECOND,
                    any && op != NF_COMBINE_SELECT_FIRST && op != NF_COMBINE_PREMODULATE};
    bool textured = nf_combine_is_bump(op) || op == NF_COMBINE_BLEND_TEXTURE_ALPHA ||
                    op == NF_COMBINE_BLEND_PREMULTIPLIED;
    for (int i = 0; i < 3; i++) {
        uint8_t source = combiner->arguments[i] & NF_ARGUMENT_SOURCE_MASK;
        uint8_t modifiers = combiner->arguments[i] & (NF_ARGUMENT_COMPLEMENT | NF_ARGUMENT_ALPHA);
        combiner->arguments[i] = read[i] && source < NF_ARGUMENT_SOURCES ? source | modifiers : 0;
        textured |= read[i] && source == NF_ARGUMENT_TEXTURE;
    }
    return textured;
}

#define STAGE(stage, member) (nf_stage_constants_at(stage) + NF_CONSTANT_INDEX(nf_stage_constants, member))

/* Colours are clamped as they enter, which lets a back end prove that they fit in fixed point. */
static void load_color(nf_ir_builder *ir, nf_ir_value (*leaf)(nf_ir_builder *, uint32_t), uint32_t first,
                       nf_ir_value color[4])
{
    for (uint32_t c = 0; c < 4; c++)
        color[c] = NF_IR(ir, SATURATE, leaf(ir, first + c));
}

static void load_coordinates(const cascade *state, uint32_t stage, nf_ir_value coordinates[3])
{
    nf_ir_builder *ir = state->ir;
    if (state->key->sprite) {
        coordinates[0] = nf_ir_input(ir, NF_INPUT_POINT_U);
        coordinates[1] = nf_ir_input(ir, NF_INPUT_POINT_V);
        coordinates[2] = nf_ir_literal(ir, 0);
        return;
    }
    uint32_t first = NF_INPUT_VARYING + NF_VARYING_COORDINATES + 4 * stage;
    nf_ir_value scale = nf_ir_literal(ir, 1);
    if (state->key->stages[stage].projected)
        scale = NF_IR(ir, DIVIDE, scale, nf_ir_input(ir, first + 3));
    for (uint32_t c = 0; c < 3; c++)
        coordinates[c] = NF_IR(ir, MULTIPLY, nf_ir_input(ir, first + c), scale);
}

void nf_build_bump(nf_ir_builder *ir, uint32_t stage, const nf_ir_value change[2], nf_ir_value coordinates[2])
{
    for (uint32_t c = 0; c < 2; c++)
        for (uint32_t row = 0; row < 2; row++)
            coordinates[c] =
                NF_IR(ir, MAD, change[row], nf_ir_constant(ir, STAGE(stage, bump_matrix) + 2 * row + c),
                      coordinates[c]);
}

/* A bump stage does nothing but shift, and perhaps dim, the lookup of the stage after it. */
static void sample(cascade *state, uint32_t stage)
{
    nf_ir_builder *ir = state->ir;
    const nf_stage_key *key = &state->key->stages[stage];
    uint8_t before = stage ? key[-1].color.op : NF_COMBINE_NONE;
    bool low_precision = ir->low_precision;
    ir->low_precision = false;

    nf_ir_node lookup = {.index = stage};
    load_coordinates(state, stage, lookup.arguments);
    if (nf_combine_is_bump(before))
        nf_build_bump(ir, stage - 1, state->texel, lookup.arguments);
    nf_ir_value luminance = nf_ir_literal(ir, 1);
    if (before == NF_COMBINE_BUMP_LUMINANCE) {
        nf_ir_value scale = nf_ir_constant(ir, STAGE(stage - 1, luminance_scale));
        luminance =
            NF_IR(ir, MAD, state->texel[2], scale, nf_ir_constant(ir, STAGE(stage - 1, luminance_offset)));
    }
    nf_build_sample(ir, key->sampler, state->key->box, lookup, nf_texel_size_at(stage), state->texel);

    ir->low_precision = low_precision;
    luminance = NF_IR(ir, SATURATE, luminance);
    for (int c = 0; c < 4; c++) {
        nf_ir_value channel = key->sampler.unbounded ? state->texel[c] : NF_IR(ir, SATURATE, state->texel[c]);
        state->sources[NF_ARGUMENT_TEXTURE][c] =
            c == ALPHA ? channel : NF_IR(ir, MULTIPLY, channel, luminance);
    }
}

static nf_ir_value complement(nf_ir_builder *ir, nf_ir_value value)
{
    return NF_IR(ir, SUBTRACT, nf_ir_literal(ir, 1), value);
}

static nf_ir_value twice(nf_ir_builder *ir, nf_ir_value value)
{
    return NF_IR(ir, ADD, value, value);
}

static nf_ir_value centered(nf_ir_builder *ir, nf_ir_value value)
{
    return NF_IR(ir, SUBTRACT, value, nf_ir_literal(ir, 0.5f));
}

static nf_ir_value argument(const cascade *state, uint8_t selector, int channel)
{
    nf_ir_value value =
        state->sources[selector & NF_ARGUMENT_SOURCE_MASK][selector & NF_ARGUMENT_ALPHA ? ALPHA : channel];
    return selector & NF_ARGUMENT_COMPLEMENT ? complement(state->ir, value) : value;
}

static nf_ir_value signed_dot(const cascade *state, const nf_combiner *combiner)
{
    nf_ir_builder *ir = state->ir;
    nf_ir_value sum = nf_ir_literal(ir, 0);
    for (int c = 0; c < 3; c++) {
        nf_ir_value a = twice(ir, centered(ir, argument(state, combiner->arguments[1], c)));
        nf_ir_value b = twice(ir, centered(ir, argument(state, combiner->arguments[2], c)));
        sum = NF_IR(ir, MAD, a, b, sum);
    }
    return sum;
}

/* The operations whose results can leave 0..1, before they are clamped. */
static nf_ir_value combine_unclamped(const cascade *state, const nf_combiner *combiner, int channel,
                                     nf_ir_value a, nf_ir_value b)
{
    nf_ir_builder *ir = state->ir;
    nf_ir_value a_alpha = argument(state, combiner->arguments[1], ALPHA);
    switch (combiner->op) {
    case NF_COMBINE_MODULATE_2X: return twice(ir, NF_IR(ir, MULTIPLY, a, b));
    case NF_COMBINE_MODULATE_4X: return twice(ir, NF_IR(ir, MULTIPLY, a, twice(ir, b)));
    case NF_COMBINE_ADD: return NF_IR(ir, ADD, a, b);
    case NF_COMBINE_ADD_SIGNED: return NF_IR(ir, ADD, a, centered(ir, b));
    case NF_COMBINE_ADD_SIGNED_2X: return twice(ir, NF_IR(ir, ADD, a, centered(ir, b)));
    case NF_COMBINE_SUBTRACT: return NF_IR(ir, SUBTRACT, a, b);
    case NF_COMBINE_ADD_SMOOTH: return NF_IR(ir, MAD, complement(ir, a), b, a);
    case NF_COMBINE_BLEND_PREMULTIPLIED:
        return NF_IR(ir, MAD, complement(ir, state->sources[NF_ARGUMENT_TEXTURE][ALPHA]), b, a);
    case NF_COMBINE_MODULATE_ALPHA_ADD_COLOR: return NF_IR(ir, MAD, a_alpha, b, a);
    case NF_COMBINE_MODULATE_COLOR_ADD_ALPHA: return NF_IR(ir, MAD, a, b, a_alpha);
    case NF_COMBINE_MODULATE_INVERSE_ALPHA_ADD_COLOR: return NF_IR(ir, MAD, complement(ir, a_alpha), b, a);
    case NF_COMBINE_MODULATE_INVERSE_COLOR_ADD_ALPHA: return NF_IR(ir, MAD, complement(ir, a), b, a_alpha);
    case NF_COMBINE_DOT3: return signed_dot(state, combiner);
    default: return NF_IR(ir, MAD, a, b, argument(state, combiner->arguments[0], channel));
    }
}

static nf_ir_value combine(const cascade *state, const nf_combiner *combiner, int channel)
{
    nf_ir_builder *ir = state->ir;
    const nf_ir_value(*sources)[4] = state->sources;
    nf_ir_value a = argument(state, combiner->arguments[1], channel);
    nf_ir_value b = argument(state, combiner->arguments[2], channel);
    switch (combiner->op) {
    case NF_COMBINE_SELECT_FIRST:
    case NF_COMBINE_PREMODULATE: return a;
    case NF_COMBINE_SELECT_SECOND: return b;
    case NF_COMBINE_MODULATE: return NF_IR(ir, MULTIPLY, a, b);
    case NF_COMBINE_BLEND_DIFFUSE_ALPHA: return NF_IR(ir, LERP, b, a, sources[NF_ARGUMENT_DIFFUSE][ALPHA]);
    case NF_COMBINE_BLEND_TEXTURE_ALPHA: return NF_IR(ir, LERP, b, a, sources[NF_ARGUMENT_TEXTURE][ALPHA]);
    case NF_COMBINE_BLEND_FACTOR_ALPHA: return NF_IR(ir, LERP, b, a, sources[NF_ARGUMENT_FACTOR][ALPHA]);
    case NF_COMBINE_BLEND_CURRENT_ALPHA: return NF_IR(ir, LERP, b, a, sources[NF_ARGUMENT_CURRENT][ALPHA]);
    case NF_COMBINE_LERP: return NF_IR(ir, LERP, b, a, argument(state, combiner->arguments[0], channel));
    default: return NF_IR(ir, SATURATE, combine_unclamped(state, combiner, channel, a, b));
    }
}

static const nf_combiner *combiner_of(const nf_stage_key *key, int channel)
{
    /* A dot product fills alpha too, whatever the alpha operation says. */
    return channel == ALPHA && key->color.op != NF_COMBINE_DOT3 ? &key->alpha : &key->color;
}

static void run_stage(cascade *state, uint32_t stage)
{
    nf_ir_builder *ir = state->ir;
    const nf_stage_key *key = &state->key->stages[stage];
    if (key->sampler.reading)
        sample(state, stage);
    if (nf_combine_is_bump(key->color.op))
        return;

    load_color(ir, nf_ir_constant, STAGE(stage, color), state->sources[NF_ARGUMENT_CONSTANT]);
    nf_ir_value *current = state->sources[NF_ARGUMENT_CURRENT];
    for (int c = 0; c < 4 && stage && key->sampler.reading; c++)
        if (combiner_of(key - 1, c)->op == NF_COMBINE_PREMODULATE)
            current[c] = NF_IR(ir, MULTIPLY, current[c], state->sources[NF_ARGUMENT_TEXTURE][c]);

    nf_ir_value result[4], *target = key->to_temporary ? state->sources[NF_ARGUMENT_TEMPORARY] : current;
    for (int c = 0; c < 4; c++) {
        const nf_combiner *combiner = combiner_of(key, c);
        result[c] = combiner->op == NF_COMBINE_NONE ? target[c] : combine(state, combiner, c);
    }
    memcpy(target, result, sizeof result);
}

void nf_build_fixed_pixel(nf_ir_builder *ir, const nf_fixed_pixel_key *key)
{
    ir->low_precision = !key->full_precision;
    cascade state = {.ir = ir, .key = key};
    nf_ir_value *current = state.sources[NF_ARGUMENT_CURRENT],
                *specular = state.sources[NF_ARGUMENT_SPECULAR];
    load_color(ir, nf_ir_input, NF_INPUT_VARYING + NF_VARYING_DIFFUSE, state.sources[NF_ARGUMENT_DIFFUSE]);
    load_color(ir, nf_ir_input, NF_INPUT_VARYING + NF_VARYING_SPECULAR, specular);
    load_color(ir, nf_ir_constant, CONSTANT(factor), state.sources[NF_ARGUMENT_FACTOR]);
    for (int c = 0; c < 4; c++) {
        current[c] = state.sources[NF_ARGUMENT_DIFFUSE][c];
        state.sources[NF_ARGUMENT_TEMPORARY][c] = nf_ir_literal(ir, 0);
    }

    for (uint32_t stage = 0; stage < NF_FIXED_STAGES && key->stages[stage].color.op != NF_COMBINE_NONE;
         stage++)
        run_stage(&state, stage);

    for (int c = 0; c < 3 && key->add_specular; c++)
        current[c] = NF_IR(ir, SATURATE, NF_IR(ir, ADD, current[c], specular[c]));
    memcpy(&ir->program.outputs[NF_OUTPUT_COLOR], current, sizeof state.sources[0]);
    nf_build_pixel_epilogue(ir, &key->epilogue, CONSTANT(epilogue));
}
