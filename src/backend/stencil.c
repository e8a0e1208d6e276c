#include "backend/stencil.h"

#include "base/memory.h"

/* Adds its one constant to blue wherever the stencil test passes. */
static nf_pipeline *create_pipeline(nf_backend *backend, const nf_format *depth)
{
    nf_ir_builder vertex = {0}, pixel = {0};
    for (uint32_t c = 0; c < 4; c++)
        vertex.program.outputs[NF_OUTPUT_POSITION + c] = nf_ir_input(&vertex, c);
    pixel.program.outputs[NF_OUTPUT_COLOR + NF_BLUE] = nf_ir_constant(&pixel, 0);
    const nf_blend add = {NF_FACTOR_ONE, NF_FACTOR_ONE, NF_BLEND_ADD};
    nf_pipeline_desc desc = {&vertex.program,
                             &pixel.program,
                             {.attributes = {{NF_ATTRIBUTE_FLOAT2}},
                              .target_formats = {NF_FORMAT_ARGB8},
                              .depth_format = depth->code,
                              .primitive = NF_TRIANGLES,
                              .samples = 1,
                              .depth_compare = NF_ALWAYS,
                              .stencil_test = true,
                              .stencil = {{NF_NOT_EQUAL}, {NF_NOT_EQUAL}},
                              .blending = true,
                              .color_blend = add,
                              .alpha_blend = add,
                              .write_masks = {0xf}}};
    nf_pipeline *pipeline = vertex.failed || pixel.failed ? NULL : backend->create_pipeline(backend, &desc);
    nf_ir_free(&vertex);
    nf_ir_free(&pixel);
    return pipeline;
}

/* One draw for each bit leaves the value in the low byte of `colors`. */
static bool read_stencil(nf_backend *backend, nf_view view, const nf_format *format, nf_rect rect,
                         nf_pixels colors)
{
    static const float corners[3][2] = {{-2, 2}, {5, 2}, {-2, -5}};
    nf_image_desc desc = {NF_IMAGE_2D, colors.format, (uint32_t)rect.right, (uint32_t)rect.bottom, 1, 1,
                          1,           true};
    float worth;
    nf_draw draw = {.pipeline = create_pipeline(backend, format),
                    .targets = {{{backend->create_image(backend, &desc)}}, view},
                    .viewport = {0, 0, (float)rect.right, (float)rect.bottom, 0, 1},
                    .scissor = rect,
                    .primitive_count = 1,
                    .instance_count = 1,
                    .streams = {{{.memory = corners, .size = sizeof corners}, sizeof corners[0]}},
                    .pixel_constants = {&worth, 1}};
    bool done = draw.pipeline && draw.targets.color[0].image;
    for (int bit = 0; done && bit < format->stencil_bits; bit++) {
        draw.stencil_read_mask = (uint8_t)(1 << bit);
        worth = (float)draw.stencil_read_mask / 255;
        done = backend->draw(backend, &draw);
    }
    if (done)
        backend->read_image(backend, draw.targets.color[0], rect, colors);
    if (draw.pipeline)
        backend->release_pipeline(backend, draw.pipeline);
    if (draw.targets.color[0].image)
        backend->release_image(backend, draw.targets.color[0].image);
    return done;
}

bool nf_read_with_stencil(nf_backend *backend, nf_view view, nf_rect rect, nf_pixels pixels)
{
    size_t width = (size_t)(rect.right - rect.left), height = (size_t)(rect.bottom - rect.top);
    uint32_t *stencils = nf_alloc_array(width * height, sizeof *stencils);
    float(*values)[4] = nf_alloc_array(width * height, sizeof *values);
    nf_pixels colors = {nf_format_find(NF_FORMAT_ARGB8), stencils, (ptrdiff_t)(width * sizeof *stencils)};
    nf_pixels floats = {nf_format_find(NF_FORMAT_RGBA_FLOAT), values, (ptrdiff_t)(width * sizeof *values)};
    bool done = stencils && values && read_stencil(backend, view, pixels.format, rect, colors);
    if (done) {
        backend->read_image(backend, view, rect, floats);
        for (size_t i = 0; i < width * height; i++)
            values[i][NF_GREEN] = (float)(stencils[i] & 0xff);
        nf_format_convert(pixels, floats, (uint32_t)width, (uint32_t)height);
    }
    nf_free(stencils);
    nf_free(values);
    return done;
}
