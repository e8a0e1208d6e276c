/* The depth, depth-bounds and stencil tests, on one vector of samples and without a branch. */
#ifndef NF_BACKEND_CPU_KERNEL_DEPTH_H
#define NF_BACKEND_CPU_KERNEL_DEPTH_H

#include "backend/cpu/kernel/tile.h"

/* Every comparison is one test of a difference, moved round the circle of 32-bit numbers. */
typedef struct comparison {
    vuint turn;
    vint limit;
} comparison;

INLINE comparison comparison_for(nf_compare compare)
{
    static const int32_t TESTS[][2] = {
        [NF_NEVER] = {0, INT32_MAX},
        [NF_LESS] = {INT32_MIN, -1},
        [NF_EQUAL] = {INT32_MAX, INT32_MAX - 1},
        [NF_LESS_EQUAL] = {INT32_MAX, -1},
        [NF_GREATER] = {0, 0},
        [NF_NOT_EQUAL] = {INT32_MIN, INT32_MIN},
        [NF_GREATER_EQUAL] = {0, -1},
        [NF_ALWAYS] = {0, INT32_MIN},
    };
    return (comparison){(vuint)splat_int(TESTS[compare][0]), splat_int(TESTS[compare][1])};
}

/* Of the new value minus the stored one. */
INLINE vint passes(const comparison *how, vint difference)
{
    return (vint)((vuint)difference + how->turn) > how->limit;
}

/* Every stencil operation is stencil * factor + step, clamped or left to wrap. */
typedef struct stencil_change {
    vshort factor, step, lowest, highest;
} stencil_change;

INLINE stencil_change change_for(nf_stencil_op op, uint8_t reference)
{
    static const int16_t CHANGES[][4] = {
        [NF_STENCIL_KEEP] = {1, 0, 0, 255},
        [NF_STENCIL_ZERO] = {0, 0, 0, 255},
        [NF_STENCIL_REPLACE] = {0, 0, 0, 255},
        [NF_STENCIL_INCREMENT_CLAMP] = {1, 1, 0, 255},
        [NF_STENCIL_DECREMENT_CLAMP] = {1, -1, 0, 255},
        [NF_STENCIL_INVERT] = {-1, 255, 0, 255},
        [NF_STENCIL_INCREMENT] = {1, 1, 0, 256},
        [NF_STENCIL_DECREMENT] = {1, -1, -1, 255},
    };
    const int16_t *change = CHANGES[op];
    return (stencil_change){splat_short(change[0]),
                            splat_short(op == NF_STENCIL_REPLACE ? reference : change[1]),
                            splat_short(change[2]), splat_short(change[3])};
}

/* Only the low byte of each lane counts. */
INLINE vint changed_stencil(const stencil_change *change, vint stencil)
{
    return (vint)min_short(max_short((vshort)stencil * change->factor + change->step, change->lowest),
                           change->highest);
}

/* A count is made on whole words, where the depth test's result differs from `unless`. */
typedef struct stencil_count {
    vint unless, wrapping, up, down;
} stencil_count;

INLINE stencil_count count_for(nf_stencil_face face)
{
    const int op = face.on_pass | face.on_depth_fail, one = 1 << NF_STENCIL_SHIFT;
    return (stencil_count){splat_int(face.on_pass ? 0 : -1),
                           splat_int(op == NF_STENCIL_INCREMENT   ? one
                                     : op == NF_STENCIL_DECREMENT ? -one
                                                                  : 0),
                           splat_int(op == NF_STENCIL_INCREMENT_CLAMP ? one : 0),
                           splat_int(op == NF_STENCIL_DECREMENT_CLAMP ? one : 0)};
}

typedef struct depth_rule {
    vfloat lowest, highest;
    comparison depth;
    vint depth_write_mask, bounds[2];
    vint reference, read_mask, stencil_write_mask;
    struct face_rule {
        comparison stencil;
        stencil_change on_fail, on_depth_fail, on_pass;
        stencil_count count;
    } faces[2];
} depth_rule;

/* Fills only what the route reads. */
INLINE void make_depth_rule(depth_rule *rule, const nf_command *command, nf_depth_route route, bool writing)
{
    const nf_pipeline_state *state = &command->pipeline->state;
    const nf_depth_state *values = &command->depth;
    rule->lowest = splat_float(values->lowest);
    rule->highest = splat_float(values->highest);
    rule->depth = comparison_for(state->depth_compare);
    for (int side = 0; route == NF_DEPTH_VOLUME && side < 2; side++)
        rule->faces[side].count = count_for(state->stencil[side]);
    if (route <= NF_DEPTH_WRITE || route == NF_DEPTH_VOLUME)
        return;
    rule->depth_write_mask = splat_int(-(writing && state->depth_write));
    rule->bounds[0] = splat_int(state->depth_bounds ? values->bounds[0] : 0);
    rule->bounds[1] = splat_int(state->depth_bounds ? values->bounds[1] : NF_DEPTH_MASK);
    rule->reference = splat_int(values->stencil_reference & values->stencil_read_mask);
    rule->read_mask = splat_int(values->stencil_read_mask);
    rule->stencil_write_mask = splat_int(writing && state->stencil_test ? values->stencil_write_mask : 0);
    for (int side = 0; side < 1 + (route == NF_DEPTH_GENERAL); side++) {
        nf_stencil_face face = state->stencil[side];
        rule->faces[side].stencil = comparison_for(state->stencil_test ? face.compare : NF_ALWAYS);
        if (route == NF_DEPTH_MASKED)
            continue;
        rule->faces[side].on_pass = change_for(face.on_pass, values->stencil_reference);
        if (route == NF_DEPTH_COUNTED)
            continue;
        rule->faces[side].on_fail = change_for(face.on_fail, values->stencil_reference);
        rule->faces[side].on_depth_fail = change_for(face.on_depth_fail, values->stencil_reference);
    }
}

/* Tests and writes the samples at `words`, in the lanes where `covered` is negative. The result is
 * negative in those that pass. */
INLINE vint test_samples(const depth_rule *rule, const struct face_rule *face, nf_depth_route route,
                         vfloat depth, vint covered, uint32_t *words)
{
    vint word = load_int(words), stored = word & NF_DEPTH_MASK,
         stencil = (vint)((vuint)word >> NF_STENCIL_SHIFT);
    vint change = round_to_int(min_float(max_float(depth, rule->lowest), rule->highest)) - stored;
    if (route == NF_DEPTH_VOLUME) {
        const stencil_count *count = &face->count;
        vint nearer = passes(&rule->depth, change), wrapped = (vint)((vuint)word + (vuint)count->wrapping);
        store_int(words, select_int(covered & (nearer ^ count->unless),
                                    subtract_bytes(add_bytes(wrapped, count->up), count->down), word));
        return covered & nearer;
    }
    if (route == NF_DEPTH_GENERAL)
        covered &= ~((stored - rule->bounds[0]) | (rule->bounds[1] - stored));
    vint inside = route > NF_DEPTH_WRITE
                      ? covered & passes(&face->stencil, rule->reference - (stencil & rule->read_mask))
                      : covered;
    vint visible = inside & passes(&rule->depth, change);
    if (route == NF_DEPTH_TEST)
        return visible;

    word = select_int(route == NF_DEPTH_WRITE ? visible : visible & rule->depth_write_mask,
                      (vint)((vuint)word + (vuint)change), word);
    if (route >= NF_DEPTH_COUNTED) {
        vint flips = (changed_stencil(&face->on_pass, stencil) ^ stencil) & visible >> 31;
        if (route == NF_DEPTH_GENERAL)
            flips |= (select_int(inside, changed_stencil(&face->on_depth_fail, stencil),
                                 changed_stencil(&face->on_fail, stencil)) ^
                      stencil) &
                     (covered & ~visible) >> 31;
        word ^= (vint)((vuint)(flips & rule->stencil_write_mask) << NF_STENCIL_SHIFT);
    }
    store_int(words, word);
    return visible;
}

#endif
