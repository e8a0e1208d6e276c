#include "base/decimal.h"
#include "base/float_bits.h"
#include "codec/assembly/assembly.h"
#include "codec/assembly/spelling.h"

#include <math.h>
#include <string.h>

typedef struct writer {
    nf_output *text;
    nf_shader_version version;
    bool unspelt; /* it met a value that assembly has no word for */
} writer;

static void write_suffix(writer *self, nf_suffixes names, unsigned value)
{
    const char *name = value < NF_SUFFIX_COUNT ? names[value] : NULL;
    self->unspelt |= !name;
    nf_output_format(self->text, "_%s", name ? name : "");
}

static void write_name(writer *self, unsigned file, int index)
{
    const nf_register_name *name;
    for (size_t i = 0; (name = nf_register_name_at(i, self->version)); i++) {
        if (name->file != file || (name->index != index && name->index != NF_NUMBERED))
            continue;
        nf_output_text(self->text, name->text);
        if (name->index == NF_NUMBERED)
            nf_output_format(self->text, "%d", index);
        return;
    }
    self->unspelt = true;
}

static void write_swizzle(writer *self, unsigned swizzle)
{
    if (swizzle == NF_SWIZZLE_NONE)
        return;
    char letters[5] = ".";
    size_t length = sizeof letters;
    for (size_t i = 0; i < 4; i++)
        letters[i + 1] = "xyzw"[swizzle >> 2 * i & 3];
    while (letters[length - 1] == letters[length - 2])
        length--;
    nf_output_bytes(self->text, letters, length);
}

static void write_register(writer *self, const nf_operand *operand, const char *suffix)
{
    write_name(self, operand->file, operand->index);
    if (*suffix)
        nf_output_format(self->text, "_%s", suffix);
    if (!operand->relative)
        return;
    nf_output_text(self->text, "[");
    write_name(self, operand->address_file, operand->address_index);
    write_swizzle(self, operand->address_swizzle);
    nf_output_text(self->text, "]");
}

static void write_source(writer *self, const nf_operand *source)
{
    self->unspelt |= source->modifier >= NF_SOURCE_MODIFIER_COUNT;
    const nf_modifier_name *modifier = &nf_modifier_names[source->modifier % NF_SOURCE_MODIFIER_COUNT];
    nf_output_text(self->text, modifier->prefix);
    write_register(self, source, modifier->suffix);
    write_swizzle(self, source->swizzle);
}

static void write_destination(writer *self, const nf_operand *destination)
{
    write_register(self, destination, "");
    self->unspelt |= !destination->mask;
    if (destination->mask == 15)
        return;
    nf_output_text(self->text, ".");
    for (int i = 0; i < 4; i++)
        nf_output_bytes(self->text, &"xyzw"[i], destination -> mask >> i & 1);
}

static void write_literal(writer *self, unsigned opcode, uint32_t bits)
{
    float value = nf_float_from_bits(bits);
    if (opcode == NF_CODE_DEFB) {
        nf_output_text(self->text, bits ? "true" : "false");
    } else if (opcode == NF_CODE_DEFI) {
        nf_output_format(self->text, "%d", (int)bits);
    } else if (!isfinite(value)) {
        nf_output_format(self->text, "%s1.#%s", bits >> 31 ? "-" : "", isnan(value) ? "QNAN" : "INF");
    } else {
        char digits[NF_DECIMAL_ROOM];
        size_t length = nf_decimal_write(value, digits);
        nf_output_bytes(self->text, digits, memcmp(digits + length - 2, ".0", 2) == 0 ? length - 2 : length);
    }
}

static void write_declared(writer *self, uint32_t value, unsigned file)
{
    unsigned sampler = value >> 27 & 15, usage = value & 31, index = value >> 16 & 15;
    bool has_usage = !self->version.pixel || (self->version.model == 0x30 && file == NF_FILE_INPUT);
    if (sampler) {
        write_suffix(self, nf_sampler_names, sampler);
    } else if (usage || index || (has_usage && file != NF_FILE_SAMPLER)) {
        write_suffix(self, nf_usage_names, usage);
        if (index)
            nf_output_format(self->text, "%u", index);
    }
}

static void write_mnemonic(writer *self, const nf_shader_instruction *instruction)
{
    const nf_operand *destination = &instruction->destination;
    nf_output_text(self->text,
                   nf_spell_opcode(nf_opcode_find(instruction->opcode), instruction->control, self->version));
    if (nf_opcode_compares(instruction->opcode))
        write_suffix(self, nf_comparison_names, instruction->control);
    if (instruction->opcode == NF_CODE_DCL)
        write_declared(self, instruction->values[0], destination->file);
    if (destination->shift)
        write_suffix(self, nf_shift_names, (unsigned)destination->shift & 15);
    for (unsigned bit = 1; bit < 16; bit *= 2)
        if (destination->modifier & bit)
            write_suffix(self, nf_result_names, bit);
}

static void write_instruction(writer *self, const nf_shader_instruction *instruction)
{
    if (instruction->predicated) {
        nf_output_text(self->text, "(");
        write_source(self, &instruction->predicate);
        nf_output_text(self->text, ") ");
    }
    write_mnemonic(self, instruction);
    if (instruction->has_destination) {
        nf_output_text(self->text, " ");
        write_destination(self, &instruction->destination);
    }
    for (unsigned i = 0; i < instruction->source_count; i++) {
        nf_output_text(self->text, i || instruction->has_destination ? ", " : " ");
        write_source(self, &instruction->sources[i]);
    }
    for (unsigned i = 0; i < nf_opcode_literals(instruction->opcode); i++) {
        nf_output_text(self->text, ", ");
        write_literal(self, instruction->opcode, instruction->values[i]);
    }
    nf_output_text(self->text, "\n");
}

bool nf_disassemble(const uint32_t *tokens, size_t count, nf_output *text, nf_error *error)
{
    enum { DEEPEST_INDENT = 32 };
    nf_bytecode_reader reader;
    if (!nf_bytecode_open(&reader, tokens, count, error))
        return false;
    writer self = {text, reader.version};
    nf_output_format(text, "    %s\n", nf_spell_version(reader.version).text);
    for (int depth = 0;;) {
        size_t start = reader.position;
        nf_shader_instruction instruction;
        if (!nf_bytecode_next(&reader, &instruction, error))
            return false;
        unsigned opcode = instruction.opcode;
        if (opcode == NF_CODE_END)
            return true;
        if (opcode == NF_CODE_COMMENT)
            continue;
        depth -= depth > 0 && (opcode == NF_CODE_ELSE || nf_opcode_closes(opcode));
        nf_output_format(text, "%*s", 4 + 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT),
                         instruction.coissued ? "+ " : "");
        write_instruction(&self, &instruction);
        depth += opcode == NF_CODE_ELSE || nf_opcode_closer(opcode);
        if (self.unspelt)
            return NF_FAIL(error, "%s at token %zu has a register or a modifier that does not exist",
                           nf_opcode_find(opcode)->name, start);
    }
}
