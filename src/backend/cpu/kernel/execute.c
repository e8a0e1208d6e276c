/* Runs a program: each instruction is one tight loop over the batch. */
#include "backend/cpu/kernel/maths.h"

/* A uniform operand stays where it is. */
typedef struct cursor {
    const uint8_t *at;
    size_t step;
} cursor;

INLINE cursor open_operand(const nf_machine *machine, nf_operand operand)
{
    return (cursor){register_at(machine, operand), (operand & 1) * VECTOR};
}

INLINE vint next(cursor *operand)
{
    vint value = *(const vint *)operand->at;
    operand->at += operand->step;
    return value;
}

/* Stores `expression` of the operands x[0], x[1] and so on, for each vector of the batch. */
#define EACH(type, vectors, operands, expression)                            \
    do {                                                                     \
        cursor in[operands];                                                 \
        UNROLLED_FOR (int i = 0; i < (operands); i++)                        \
            in[i] = open_operand(machine, instruction->arguments[i]);        \
        for (vint *out = result, *end = out + (vectors); out < end; out++) { \
            type x[operands];                                                \
            UNROLLED_FOR (int i = 0; i < (operands); i++)                    \
                x[i] = (type)next(&in[i]);                                   \
            *out = (vint)(expression);                                       \
        }                                                                    \
    } while (0)

/* The same, two vectors at a time, when just the operands in the constant `held` are uniform. */
#define IF_HELD_AS(type, vectors, held, operands, expression)           \
    if (instruction->uniform == (held)) {                               \
        const type *in[operands];                                       \
        type x[operands], *out = result;                                \
        UNROLLED_FOR (int i = 0; i < (operands); i++) {                 \
            in[i] = register_at(machine, instruction->arguments[i]);    \
            x[i] = *in[i];                                              \
        }                                                               \
        for (size_t pair = 0; pair < (vectors); pair += 2) {            \
            UNROLLED_FOR (size_t half = 0; half < 2; half++) {          \
                UNROLLED_FOR (int i = 0; i < (operands); i++)           \
                    x[i] = (held) >> i & 1 ? x[i] : in[i][pair + half]; \
                out[pair + half] = (expression);                        \
            }                                                           \
        }                                                               \
        break;                                                          \
    }

#define IF_HELD(held, operands, expression) IF_HELD_AS(vfloat, wide_vectors, held, operands, expression)

#define PLAIN(op, operands, expression) \
    case op: EACH(vfloat, wide_vectors, operands, expression); break

/* For short operations, where stepping the operands would cost more than the work. */
#define QUICK(op, operands, expression, first, second, third) \
    case op:                                                  \
        IF_HELD(0, operands, expression)                      \
        IF_HELD(first, operands, expression)                  \
        IF_HELD(second, operands, expression)                 \
        IF_HELD(third, operands, expression)                  \
        EACH(vfloat, wide_vectors, operands, expression);     \
        break

#define NARROW(name, operands, expression)          \
    case NF_DO_NARROW_FIRST + NF_OP_##name:         \
        EACH(vshort, groups, operands, expression); \
        break

#define QUICK_NARROW(name, operands, expression, held)         \
    case NF_DO_NARROW_FIRST + NF_OP_##name:                    \
        IF_HELD_AS(vshort, groups, 0, operands, expression)    \
        IF_HELD_AS(vshort, groups, held, operands, expression) \
        EACH(vshort, groups, operands, expression);            \
        break

static void look_up(const nf_machine *machine, const nf_instruction *instruction, size_t vectors)
{
    const float *table = machine->constants->values + machine->program->constant_count;
    const int32_t count = (int32_t)machine->constants->indexed_count;
    const vfloat *addresses = register_at(machine, instruction->arguments[0]);
    vint unwanted[NF_BATCH / LANES], *out[4];
    for (int k = 0; k < 4; k++)
        out[k] = instruction->channels >> k & 1 ? register_at(machine, instruction->results[k]) : unwanted;
    for (size_t i = 0; i < vectors; i++) {
        vint first = round_to_int(clamp_float(addresses[i], -0x1p24f, 0x1p24f)) + instruction->base,
             columns[4];
        uint32_t offsets[LANES];
        store_int(offsets, first);
        FORGET_MEMORY();
        if (sign_bits(first | (count - 4 - first))) {
            for (uint32_t k = 0; k < 4; k++)
                for (int lane = 0; lane < LANES; lane++)
                    ((vfloat *)out[k])[i][lane] =
                        offsets[lane] + k < (uint32_t)count ? table[offsets[lane] + k] : 0;
            continue;
        }
        load_columns(table, offsets, sizeof *table, columns);
        UNROLLED_FOR (int k = 0; k < 4; k++)
            out[k][i] = columns[k];
    }
}

INLINE void narrow_all(cursor in, vshort *out, size_t groups, bool saturating)
{
    for (size_t i = 0; i < groups; i++) {
        vfloat low = (vfloat)next(&in), high = (vfloat)next(&in);
        out[i] = saturating ? narrow(saturate_float(low), saturate_float(high)) : narrow(low, high);
    }
}

INLINE void widen_all(cursor in, vfloat *out, size_t wide_vectors, bool bytes)
{
    for (size_t i = 0; i < wide_vectors; i += 2) {
        vfloat wide[2];
        widen((vshort)next(&in), wide);
        for (int half = 0; bytes && half < 2; half++)
            wide[half] = to_float(round_to_int(wide[half] * 255)) / 255;
        out[i] = wide[0];
        if (wide_vectors > 1)
            out[i + 1] = wide[1];
    }
}

/* Narrow lanes past the end of a batch may overflow. */
INLINE vshort sum(vshort a, vshort b)
{
    return (vshort)((vushort)a + (vushort)b);
}

INLINE vshort difference(vshort a, vshort b)
{
    return (vshort)((vushort)a - (vushort)b);
}

static void run(const nf_machine *machine, const nf_instruction *instruction, size_t count,
                size_t wide_vectors, size_t groups)
{
    const vfloat one = splat_float(1);
    const vshort zero = {0}, narrow_one = splat_short(NF_NARROW_ONE);
    for (const nf_instruction *last = instruction + count; instruction < last; instruction++) {
        void *result = machine->registers + instruction->results[0];
        switch (instruction->op) {
            QUICK(NF_OP_ADD, 2, x[0] + x[1], 1, 2, 0);
            QUICK(NF_OP_SUBTRACT, 2, x[0] - x[1], 1, 2, 0);
            QUICK(NF_OP_MULTIPLY, 2, x[0] * x[1], 2, 0, 0);
            PLAIN(NF_OP_DIVIDE, 2, x[0] / x[1]);
            QUICK(NF_OP_MAD, 3, x[0] * x[1] + x[2], 2, 4, 6);
            QUICK(NF_OP_DOT, 7, x[0] * x[3] + x[1] * x[4] + x[2] * x[5] + x[6], 0x78, 0, 0);
            QUICK(NF_OP_LERP, 3, x[0] + (x[1] - x[0]) * x[2], 4, 0, 0);
            QUICK(NF_OP_MIN, 2, min_float(x[0], x[1]), 2, 0, 0);
            QUICK(NF_OP_MAX, 2, max_float(x[0], x[1]), 2, 0, 0);
            QUICK(NF_OP_SATURATE, 1, saturate_float(x[0]), 0, 0, 0);
            QUICK(NF_OP_ABS, 1, abs_float(x[0]), 0, 0, 0);
            PLAIN(NF_OP_FLOOR, 1, floor_float(x[0]));
            PLAIN(NF_OP_SQRT, 1, square_root(x[0]));
            PLAIN(NF_OP_EXP2, 1, exp2_float(x[0]));
            PLAIN(NF_OP_LOG2, 1, log2_float(x[0]));
            PLAIN(NF_OP_LESS, 2, keep_float(x[0] < x[1], one));
            PLAIN(NF_OP_LESS_EQUAL, 2, keep_float(x[0] <= x[1], one));
            PLAIN(NF_OP_EQUAL, 2, keep_float(x[0] == x[1], one));
            QUICK(NF_OP_SELECT, 3, select_float(x[0] != 0, x[1], x[2]), 0, 0, 0);

            QUICK(NF_DO_PRODUCT_MINUS, 3, x[0] * x[1] - x[2], 2, 4, 6);
            QUICK(NF_DO_MINUS_PRODUCT, 3, x[2] - x[0] * x[1], 2, 4, 6);
            QUICK(NF_DO_DOT2, 4, x[0] * x[1] + x[2] * x[3], 0xa, 0, 0);
            QUICK(NF_DO_DOT3, 6, x[0] * x[3] + x[1] * x[4] + x[2] * x[5], 0x38, 0, 0);
            QUICK(NF_DO_DOT4, 8, x[0] * x[3] + x[1] * x[4] + x[2] * x[5] + x[6] * x[7], 0xb8, 0, 0);
            QUICK(NF_DO_SQUARE, 3, x[0] * x[0] + x[1] * x[1] + x[2] * x[2], 0, 0, 0);
            QUICK(NF_DO_FRACTION, 1, x[0] - floor_float(x[0]), 0, 0, 0);
            PLAIN(NF_DO_ROOT_OF_ABS, 1, square_root(abs_float(x[0])));
            PLAIN(NF_DO_OVER_ROOT, 2, x[0] / square_root(abs_float(x[1])));
            PLAIN(NF_DO_OVER_LENGTH, 5,
                  x[4] / square_root(max_float(x[0] * x[0] + x[1] * x[1] + x[2] * x[2], x[3])));
            PLAIN(NF_DO_IF_LESS, 4, select_float(x[0] < x[1], x[2], x[3]));
            QUICK(NF_DO_IF_LESS_EQUAL, 4, select_float(x[0] <= x[1], x[2], x[3]), 1, 0xd, 0);

            QUICK_NARROW(ADD, 2, sum(x[0], x[1]), 2);
            NARROW(SUBTRACT, 2, difference(x[0], x[1]));
            QUICK_NARROW(MULTIPLY, 2, multiply_narrow(x[0], x[1]), 2);
            QUICK_NARROW(MAD, 3, sum(multiply_narrow(x[0], x[1]), x[2]), 2);
            QUICK_NARROW(LERP, 3, sum(x[0], multiply_narrow(x[2], difference(x[1], x[0]))), 1);
            NARROW(MIN, 2, min_short(x[0], x[1]));
            NARROW(MAX, 2, max_short(x[0], x[1]));
            QUICK_NARROW(SATURATE, 1, min_short(max_short(x[0], zero), narrow_one), 0);
            NARROW(ABS, 1, max_short(x[0], difference(zero, x[0])));
            QUICK_NARROW(LESS, 2, (x[0] < x[1]) & narrow_one, 2);
            NARROW(LESS_EQUAL, 2, (x[0] <= x[1]) & narrow_one);
            NARROW(EQUAL, 2, (x[0] == x[1]) & narrow_one);
            NARROW(SELECT, 3, select_short(x[0] == 0, x[2], x[1]));

        case NF_DO_INDEX: look_up(machine, instruction, wide_vectors); break;
        case NF_DO_SPREAD: EACH(vint, wide_vectors, 1, x[0]); break;
        case NF_DO_SPREAD_NARROW: EACH(vint, groups, 1, x[0]); break;
        case NF_DO_WIDEN:
            widen_all(open_operand(machine, instruction->arguments[0]), result, wide_vectors, false);
            break;
        case NF_DO_WIDEN_BYTE:
            widen_all(open_operand(machine, instruction->arguments[0]), result, wide_vectors, true);
            break;
        case NF_DO_NARROW:
            narrow_all(open_operand(machine, instruction->arguments[0]), result, groups, false);
            break;
        case NF_DO_NARROW_SATURATED:
            narrow_all(open_operand(machine, instruction->arguments[0]), result, groups, true);
            break;
        case NF_DO_FETCH: nf_fetch_attribute(machine, instruction, groups); break;
        default: nf_sample(machine, instruction, groups);
        }
    }
}

void nf_prepare_program(const nf_machine *machine)
{
    const nf_program *program = machine->program;
    uint8_t *slot = machine->registers;
    for (const float *value = machine->constants->values, *end = value + program->constant_count; value < end;
         value++, slot += NF_UNIFORM_BYTES)
        store_float(slot, splat_float(*value));
    for (const float *value = program->literals, *end = value + program->literal_count; value < end;
         value++, slot += NF_UNIFORM_BYTES)
        store_float(slot, splat_float(*value));
    if (program->setup_count)
        run(machine, program->setup, program->setup_count, 1, 1);
}

void nf_run_program(const nf_machine *machine, size_t groups)
{
    run(machine, machine->program->code, machine->program->code_count, 2 * groups, groups);
}
