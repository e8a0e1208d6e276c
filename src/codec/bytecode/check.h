/* The rules that one instruction must keep, whatever surrounds it. */
#ifndef NF_CODEC_BYTECODE_CHECK_H
#define NF_CODEC_BYTECODE_CHECK_H

#include "codec/bytecode/bytecode.h"

/* The most registers of each kind that any model has. */
enum {
    NF_VERTEX_FLOATS = 256,
    NF_SOFTWARE_VERTEX_FLOATS = 8192,
    NF_PIXEL_FLOATS = 224,
    NF_FLOW_CONSTANTS = 16,
    NF_SOFTWARE_FLOW_CONSTANTS = 2048, /* in vs_2_sw and vs_3_sw */
    NF_MAX_SHADER_OUTPUTS = 12,
    NF_MAX_SHADER_LABELS = 2048,
    NF_VERTEX_INPUTS = 16,
    NF_TEXTURE_REGISTERS = 8,
    NF_VERTEX_SAMPLERS = 4,
    NF_PIXEL_SAMPLERS = 16,
    NF_COLOR_OUTPUTS = 4,
};

/* Null, or what is wrong. An instruction that passes names only registers that exist. */
const char *nf_instruction_fault(const nf_shader_instruction *instruction, nf_shader_version version,
                                 uint32_t vertex_floats);

/* How many registers a matrix instruction's second source spans; 1 for any other. */
static inline unsigned nf_matrix_rows(unsigned opcode)
{
    return opcode == NF_CODE_M4X4 || opcode == NF_CODE_M3X4   ? 4
           : opcode == NF_CODE_M4X3 || opcode == NF_CODE_M3X3 ? 3
           : opcode == NF_CODE_M3X2                           ? 2
                                                              : 1;
}

/* Whether it is one of the instructions with which shaders up to ps_1_4 address textures. */
static inline bool nf_opcode_addresses(unsigned opcode)
{
    return (opcode >= NF_CODE_TEXCOORD && opcode <= NF_CODE_TEXM3X3VSPEC) ||
           (opcode >= NF_CODE_TEXREG2RGB && opcode <= NF_CODE_TEXDEPTH);
}

#endif
