/* Fetches whole primitives on the CPU, for the draws that GL cannot assemble as the seam asks. */
#include "backend/gl/gl.h"

const nf_gl_attribute_format nf_gl_attribute_formats[] = {
    [NF_ATTRIBUTE_FLOAT1] = {1, 4, false, GL_FLOAT},
    [NF_ATTRIBUTE_FLOAT2] = {2, 8, false, GL_FLOAT},
    [NF_ATTRIBUTE_FLOAT3] = {3, 12, false, GL_FLOAT},
    [NF_ATTRIBUTE_FLOAT4] = {4, 16, false, GL_FLOAT},
    [NF_ATTRIBUTE_ARGB8] = {4, 4, true, GL_UNSIGNED_BYTE},
    [NF_ATTRIBUTE_UBYTE4] = {4, 4, false, GL_UNSIGNED_BYTE},
    [NF_ATTRIBUTE_SHORT2] = {2, 4, false, GL_SHORT},
    [NF_ATTRIBUTE_SHORT4] = {4, 8, false, GL_SHORT},
    [NF_ATTRIBUTE_UBYTE4_NORM] = {4, 4, true, GL_UNSIGNED_BYTE},
    [NF_ATTRIBUTE_SHORT2_NORM] = {2, 4, true, GL_SHORT},
    [NF_ATTRIBUTE_SHORT4_NORM] = {4, 8, true, GL_SHORT},
    [NF_ATTRIBUTE_USHORT2_NORM] = {2, 4, true, GL_UNSIGNED_SHORT},
    [NF_ATTRIBUTE_USHORT4_NORM] = {4, 8, true, GL_UNSIGNED_SHORT},
    [NF_ATTRIBUTE_UDEC3] = {4, 4, false, GL_UNSIGNED_INT_2_10_10_10_REV},
    [NF_ATTRIBUTE_DEC3_NORM] = {4, 4, true, GL_INT_2_10_10_10_REV},
    [NF_ATTRIBUTE_HALF2] = {2, 4, false, GL_HALF_FLOAT},
    [NF_ATTRIBUTE_HALF4] = {4, 8, false, GL_HALF_FLOAT},
};

typedef union raw_attribute {
    float floats[4];
    uint32_t word;
    uint16_t shorts[4];
    uint8_t bytes[4];
} raw_attribute;

/* As GL would. */
static float decode(const nf_gl_attribute_format *format, const raw_attribute *raw, int i)
{
    float value, largest = 1;
    switch (format->type) {
    case GL_FLOAT: return raw->floats[i];
    case GL_HALF_FLOAT: return nf_half_to_float(raw->shorts[i]);
    case GL_UNSIGNED_BYTE: value = raw->bytes[i], largest = UINT8_MAX; break;
    case GL_SHORT: value = (int16_t)raw->shorts[i], largest = INT16_MAX; break;
    case GL_UNSIGNED_SHORT: value = raw->shorts[i], largest = UINT16_MAX; break;
    case GL_INT_2_10_10_10_REV:
        value = (float)((int32_t)(raw->word >> 10 * i << 22) >> 22), largest = 511;
        break;
    default: value = (float)(raw->word >> 10 * i & 0x3ff);
    }
    return format->normalized ? NF_MAX(value / largest, -1) : value;
}

/* The corner that gives flat values comes first, and the winding is kept. */
static uint32_t corner_number(const nf_draw *draw, uint32_t corners, uint32_t primitive, uint32_t corner)
{
    if (draw->topology == NF_LIST)
        return primitive * corners + corner;
    if (draw->topology == NF_FAN)
        return corner == 2 ? 0 : primitive + 1 + corner;
    return primitive + (corners == 3 && primitive % 2 && corner ? 3 - corner : corner);
}

static int64_t vertex_number(const nf_draw *draw, const uint8_t *indices, uint32_t number)
{
    raw_attribute index = {.word = draw->index_size ? 0 : number};
    if (draw->index_size == 2)
        memcpy(&index, indices + 2 * (size_t)number, 2);
    if (draw->index_size == 4)
        memcpy(&index, indices + 4 * (size_t)number, 4);
    return (int64_t)draw->base_vertex + index.word;
}

int64_t nf_gl_last_vertex(const nf_draw *draw, uint32_t count)
{
    int64_t last = draw->base_vertex;
    if (!draw->index_size)
        return last + count - 1;
    const uint8_t *indices = count ? nf_gl_source_bytes(&draw->indices).memory : NULL;
    for (uint32_t number = 0; number < count; number++) {
        int64_t vertex = vertex_number(draw, indices, number);
        last = NF_MAX(last, vertex);
    }
    return last;
}

void nf_gl_gather(const nf_draw *draw, uint32_t instance, uint32_t first, uint32_t count, float (*out)[4])
{
    const nf_pipeline_state *state = &draw->pipeline->desc.state;
    const uint8_t *indices = draw->index_size ? nf_gl_source_bytes(&draw->indices).memory : NULL;
    uint32_t attributes = draw->pipeline->layout.attributes, corners = state->primitive + 1u;
    int pitch = __builtin_popcount(attributes);
    for (; attributes; attributes &= attributes - 1, out++) {
        nf_attribute attribute = state->attributes[__builtin_ctz(attributes)];
        const nf_gl_attribute_format *format = &nf_gl_attribute_formats[attribute.type];
        const nf_stream *stream = &draw->streams[attribute.stream];
        nf_source bytes = nf_gl_source_bytes(&stream->source);
        float(*next)[4] = out;
        for (uint32_t primitive = first; primitive < first + count; primitive++) {
            for (uint32_t corner = 0; corner < corners; corner++, next += pitch) {
                int64_t vertex =
                    stream->instances_per_step
                        ? instance / stream->instances_per_step
                        : vertex_number(draw, indices, corner_number(draw, corners, primitive, corner));
                size_t at = nf_size_add(nf_size_multiply((size_t)vertex, stream->stride), attribute.offset);
                raw_attribute raw = {0};
                if (nf_size_add(at, format->bytes) <= bytes.size)
                    memcpy(&raw, (const uint8_t *)bytes.memory + at, format->bytes);
                for (int i = 0; i < 4; i++)
                    (*next)[i] = i < format->count ? decode(format, &raw, i) : (float)(i == 3);
            }
        }
    }
}
