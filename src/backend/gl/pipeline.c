/* Pipelines, and the cache of linked programs behind them. */
#include "backend/cpu/create.h"
#include "backend/gl/gl.h"
#include "base/log.h"

#include <stdio.h>

static void attach_shader(GLuint program, GLenum kind, const char *text, size_t length)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, &(GLint){(GLint)length});
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        nf_error reason = {0};
        glGetShaderInfoLog(shader, sizeof reason.message, NULL, reason.message);
        nf_log(NF_LOG_ERROR, "OpenGL does not compile a shader: %s", reason.message);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static const char *numbered(char name[static 16], const char *stem, int number)
{
    snprintf(name, 16, "%s%d", stem, number);
    return name;
}

static void link_program(nf_gl *gl, void *object)
{
    nf_gl_program *program = object;
    const char *pixel = strchr(program->text, NF_GL_STAGE_BREAK);
    GLuint name = glCreateProgram();
    attach_shader(name, GL_VERTEX_SHADER, program->text, (size_t)(pixel - program->text));
    attach_shader(name, GL_FRAGMENT_SHADER, pixel + 1, strlen(pixel + 1));
    glLinkProgram(name);
    GLint linked = GL_FALSE;
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    if (!linked) {
        nf_error reason = {0};
        glGetProgramInfoLog(name, sizeof reason.message, NULL, reason.message);
        nf_log(NF_LOG_ERROR, "OpenGL does not link a program, so its draws are dropped: %s", reason.message);
        glDeleteProgram(name);
        return;
    }
    glUseProgram(gl->bound.program = program->name = name);
    char text[16];
    for (int stage = 0; stage < NF_GL_STAGES; stage++)
        program->locations[stage] = glGetUniformLocation(name, numbered(text, "uniforms", stage));
    for (int unit = 0; unit <= NF_GL_BOUNDS_UNIT; unit++)
        glUniform1i(glGetUniformLocation(name, numbered(text, "unit", unit)), unit);
    for (int block = 0; block < NF_GL_BLOCKS; block++) {
        GLuint index = glGetUniformBlockIndex(name, numbered(text, "block", block));
        if (index != GL_INVALID_INDEX)
            glUniformBlockBinding(name, index, (GLuint)block);
    }
}

nf_gl_program *nf_gl_find_program(nf_gl *gl, nf_pipeline *pipeline, nf_gl_route route)
{
    if (pipeline->programs[route])
        return pipeline->programs[route];
    char *text = nf_gl_print(&pipeline->desc, &pipeline->layout, route, &gl->context.features);
    if (!text)
        return NULL;
    nf_gl_program *program = nf_names_find(&gl->programs_by_text, text, 0);
    if (program) {
        nf_free(text);
        return pipeline->programs[route] = program;
    }
    const nf_gl_stage *stages = pipeline->layout.stages;
    program = nf_alloc(sizeof *program +
                       (stages[NF_GL_VERTEX].floats + stages[NF_GL_PIXEL].floats) * sizeof(float));
    if (!program || !nf_names_set(&gl->programs_by_text, text, 0, program)) {
        nf_free(program);
        nf_free(text);
        return NULL;
    }
    *program = (nf_gl_program){gl->programs, text};
    nf_gl_queue_post_on(&gl->queue, link_program, program);
    return gl->programs = pipeline->programs[route] = program;
}

static bool copy_program(nf_ir_program *copy, const nf_ir_program *program)
{
    *copy = *program;
    copy->nodes = nf_alloc_array(program->count, sizeof *program->nodes);
    if (copy->nodes && program->count)
        memcpy(copy->nodes, program->nodes, program->count * sizeof *program->nodes);
    return copy->nodes;
}

static uint8_t stored_channels(uint32_t code)
{
    const nf_format *format = nf_format_find(code);
    uint8_t channels = 0;
    for (int i = 0; format && i < 4; i++)
        if (format->bits[format->kind == NF_KIND_LUMINANCE && i != NF_ALPHA ? NF_RED : i] ||
            format->block_width > 1)
            channels |= 1u << i;
    return channels;
}

nf_pipeline *nf_gl_create_pipeline(nf_backend *backend, const nf_pipeline_desc *desc)
{
    nf_pipeline *pipeline = nf_alloc(sizeof *pipeline);
    if (!pipeline)
        return NULL;
    const nf_pipeline_state *state = &desc->state;
    pipeline->desc = (nf_pipeline_desc){&pipeline->vertex, &pipeline->pixel, *state};
    if (!copy_program(&pipeline->vertex, desc->vertex) || !copy_program(&pipeline->pixel, desc->pixel) ||
        !nf_gl_layout_find(&pipeline->layout, desc)) {
        nf_gl_release_pipeline(backend, pipeline);
        return NULL;
    }
    for (int i = 0; i < NF_MAX_TARGETS; i++)
        pipeline->write_masks[i] = state->write_masks[i] & stored_channels(state->target_formats[i]);

    /* GL ES takes a flat value from the last vertex. */
    uint64_t whole =
        state->wrapped_varyings | (((nf_gl *)backend)->context.features.es ? state->flat_varyings : 0);
    pipeline->drawn = nf_gl_drawn_primitive(state);
    pipeline->gathers = state->primitive != NF_POINTS &&
                        (pipeline->drawn != NF_TRIANGLES || whole & pipeline->layout.pixel_inputs);
    return pipeline;
}

static void delete_pipeline(nf_gl *gl, void *object)
{
    nf_pipeline *pipeline = object;
    if (gl->bound.pipeline == pipeline)
        gl->bound.pipeline = NULL;
    nf_gl_layout_free(&pipeline->layout);
    nf_free(pipeline->vertex.nodes);
    nf_free(pipeline->pixel.nodes);
    nf_free(pipeline);
}

void nf_gl_release_pipeline(nf_backend *backend, nf_pipeline *pipeline)
{
    nf_gl *gl = (nf_gl *)backend;
    if (!pipeline)
        return;
    if (pipeline->on_cpu)
        gl->cpu->release_pipeline(gl->cpu, pipeline->on_cpu);
    nf_gl_queue_post_on(&gl->queue, delete_pipeline, pipeline);
}

/* The vertices are in memory and the results are wanted there, so the CPU back end does this with no wait. */
bool nf_gl_transform(nf_backend *backend, const nf_draw *draw, float (*outputs)[NF_OUTPUT_COUNT])
{
    nf_gl *gl = (nf_gl *)backend;
    nf_pipeline *pipeline = draw->pipeline;
    if (!gl->cpu)
        gl->cpu = nf_cpu_create(NULL);
    if (gl->cpu && !pipeline->on_cpu)
        pipeline->on_cpu = gl->cpu->create_pipeline(gl->cpu, &pipeline->desc);
    nf_draw copy = {.pipeline = pipeline->on_cpu,
                    .primitive_count = draw->primitive_count,
                    .vertex_constants = draw->vertex_constants};
    for (int i = 0; i < NF_MAX_ATTRIBUTES; i++) {
        nf_attribute attribute = pipeline->desc.state.attributes[i];
        if (attribute.type == NF_ATTRIBUTE_NONE)
            continue;
        /* Memory is copied, so only the vertices that are wanted are named. */
        nf_stream stream = draw->streams[attribute.stream];
        nf_source bytes = nf_gl_source_bytes(&stream.source);
        size_t first = stream.instances_per_step ? 0 : (size_t)draw->base_vertex;
        bytes.offset = NF_MIN(first * stream.stride, bytes.size);
        bytes.size =
            NF_MIN(bytes.size - bytes.offset, (size_t)draw->primitive_count * stream.stride + UINT16_MAX);
        stream.source = bytes;
        copy.streams[attribute.stream] = stream;
    }
    return copy.pipeline && gl->cpu->transform(gl->cpu, &copy, outputs);
}
