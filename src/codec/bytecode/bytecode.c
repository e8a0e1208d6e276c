#include "codec/bytecode/bytecode.h"

#include "base/log.h"

static const nf_opcode_info opcodes[] = {
#define ROW(name, text, ...) {text, __VA_ARGS__},
    NF_OPCODES(ROW)
#undef ROW
};

const nf_opcode_info *nf_opcode_at(size_t position)
{
    return position < sizeof opcodes / sizeof *opcodes ? &opcodes[position] : NULL;
}

const nf_opcode_info *nf_opcode_find(unsigned opcode)
{
    const nf_opcode_info *info;
    for (size_t i = 0; (info = nf_opcode_at(i)) && info->opcode != opcode;)
        i++;
    return info;
}

bool nf_opcode_exists(const nf_opcode_info *info, nf_shader_version version)
{
    return version.pixel ? version.model >= info->first_pixel && version.model <= info->last_pixel
                         : version.model >= info->first_vertex && version.model <= info->last_vertex;
}

unsigned nf_opcode_sources(const nf_opcode_info *info, nf_shader_version version)
{
    switch (info->opcode) {
    case NF_CODE_TEX: return version.model >= 0x20 ? 2 : version.model == 0x14;
    case NF_CODE_TEXCOORD: return version.model == 0x14;
    case NF_CODE_SINCOS: return version.model < 0x30 ? 3 : 1;
    default: return info->sources;
    }
}

bool nf_bytecode_open(nf_bytecode_reader *reader, const uint32_t *tokens, size_t count, nf_error *error)
{
    uint32_t token = count ? tokens[0] : 0, kind = token >> 16, major = token >> 8 & 0xff,
             minor = token & 0xff;
    bool pixel = kind == 0xffff, software = major >= 2 && minor == 0xff;
    uint32_t last_minor = major == 3 ? 0 : major == 1 && pixel ? 4 : 1;
    if (!nf_bytecode_is_shader(token) || major < 1 || major > 3 || (minor > last_minor && !software))
        return NF_FAIL(error, "0x%08x is not the version of a shader of models 1 to 3", (unsigned)token);
    uint8_t model = (uint8_t)(major << 4 | (software ? last_minor : minor));
    *reader = (nf_bytecode_reader){tokens, count, 1, {pixel, model, software}};
    return true;
}

/* Past the end, tokens read as 0 and the position still moves, so that one check at the end is enough. */
static uint32_t take(nf_bytecode_reader *reader)
{
    size_t at = reader->position++;
    return at < reader->count ? reader->tokens[at] : 0;
}

/* Its top bit is what keeps D3DXGetShaderSize, which knows no instructions, from taking it for one. */
static uint32_t take_parameter(nf_bytecode_reader *reader)
{
    uint32_t token = take(reader);
    reader->unmarked |= !(token >> 31) && reader->position <= reader->count;
    return token;
}

static uint8_t file_of(uint32_t token)
{
    return (uint8_t)((token >> 28 & 7) | (token >> 8 & 0x18));
}

static nf_operand take_operand(nf_bytecode_reader *reader, bool destination)
{
    uint32_t token = take_parameter(reader);
    nf_operand operand = {.file = file_of(token), .index = token & 0x7ff, .relative = token >> 13 & 1};
    if (operand.file >= NF_FILE_CONSTANT_2 && operand.file <= NF_FILE_CONSTANT_4) {
        operand.index =
            (uint16_t)(operand.index + (operand.file - NF_FILE_CONSTANT_2 + 1) * NF_CONSTANTS_PER_FILE);
        operand.file = NF_FILE_CONSTANT;
    }
    if (destination) {
        operand.mask = token >> 16 & 15;
        operand.modifier = token >> 20 & 15;
        operand.shift = (int8_t)((int)((token >> 24 & 15) ^ 8) - 8);
    }
    operand.swizzle = destination ? NF_SWIZZLE_NONE : token >> 16 & 0xff;
    if (!destination)
        operand.modifier = token >> 24 & 15;
    if (operand.relative && reader->version.model < 0x20) {
        operand.address_file = NF_FILE_ADDRESS;
    } else if (operand.relative) {
        uint32_t address = take_parameter(reader);
        operand.address_file = file_of(address);
        operand.address_index = address & 0x7ff;
        operand.address_swizzle = address >> 16 & 0xff;
    }
    return operand;
}

static void take_operands(nf_bytecode_reader *reader, const nf_opcode_info *info, nf_shader_instruction *to)
{
    if (info->opcode == NF_CODE_DCL)
        to->values[0] = take_parameter(reader);
    to->has_destination = info->destinations;
    if (to->has_destination)
        to->destination = take_operand(reader, true);
    if (to->predicated)
        to->predicate = take_operand(reader, false);
    to->source_count = (uint8_t)nf_opcode_sources(info, reader->version);
    for (unsigned i = 0; i < to->source_count; i++)
        to->sources[i] = take_operand(reader, false);

    for (unsigned i = 0; i < nf_opcode_literals(info->opcode); i++)
        to->values[i] = take(reader);
}

bool nf_bytecode_next(nf_bytecode_reader *reader, nf_shader_instruction *instruction, nf_error *error)
{
    size_t start = reader->position;
    uint32_t token = take(reader);
    *instruction = (nf_shader_instruction){.opcode = token & 0xffff};
    if (instruction->opcode == NF_CODE_COMMENT && !(token >> 31)) {
        instruction->comment = reader->tokens + reader->position;
        instruction->comment_length = token >> 16 & 0x7fff;
        reader->position += instruction->comment_length;
    } else if (token != NF_CODE_END) {
        const nf_opcode_info *info = nf_opcode_find(instruction->opcode);
        if (!info || token >> 31)
            return NF_FAIL(error, "token %zu, 0x%08x, is not an instruction", start, (unsigned)token);
        bool has_length = reader->version.model >= 0x20;
        instruction->control = token >> 16 & 0xff;
        instruction->coissued = token >> 30 & 1;
        instruction->predicated = has_length && token >> 28 & 1;
        take_operands(reader, info, instruction);
        if (has_length && reader->position - start - 1 != (token >> 24 & 15))
            return NF_FAIL(error, "the length of %s at token %zu does not fit its operands", info->name,
                           start);
        if (reader->unmarked || nf_instruction_shifts_literals(instruction))
            return NF_FAIL(error, "%s at token %zu has a malformed operand", info->name, start);
    }
    return reader->position <= reader->count || NF_FAIL(error, "the shader has no end token");
}
