/* What is committed travels in the queue, in order with the draws, so mapping never waits. */
#include "backend/gl/gl.h"

/* From this size on, it is worth waiting to learn whether the GPU had room. */
enum { LARGE_BUFFER = 4 << 20 };

typedef struct upload {
    nf_buffer *buffer;
    size_t offset, size;
    uint8_t bytes[];
} upload;

static void allocate(nf_gl *gl, void *object)
{
    (void)gl;
    nf_buffer *buffer = object;
    glGenBuffers(1, &buffer->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)buffer->size, buffer->zeros, GL_STATIC_DRAW);
    nf_free(buffer->zeros);
}

static void allocate_large(nf_gl *gl, void *object)
{
    nf_buffer *buffer = object;
    nf_gl_note_errors(gl);
    allocate(gl, buffer);
    if (nf_gl_was_refused()) {
        glDeleteBuffers(1, &buffer->name);
        buffer->name = 0;
    }
}

nf_buffer *nf_gl_create_buffer(nf_backend *backend, size_t size)
{
    nf_gl_queue *queue = &((nf_gl *)backend)->queue;
    nf_buffer *buffer = nf_alloc(sizeof *buffer);
    if (!buffer)
        return NULL;
    *buffer = (nf_buffer){.size = size, .bytes = nf_alloc_aligned(size)};
    buffer->zeros = buffer->bytes ? nf_alloc(size) : NULL;
    if (buffer->zeros && size < LARGE_BUFFER) {
        nf_gl_queue_post_on(queue, allocate, buffer);
        return buffer;
    }
    if (buffer->zeros)
        nf_gl_queue_call(queue, allocate_large, buffer);
    if (buffer->name)
        return buffer;
    nf_gl_release_buffer(backend, buffer);
    return NULL;
}

static void renew(nf_gl *gl, void *object)
{
    (void)gl;
    const nf_buffer *buffer = object;
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)buffer->size, NULL, GL_STREAM_DRAW);
}

void *nf_gl_map_buffer(nf_backend *backend, nf_buffer *buffer, nf_map_mode mode)
{
    if (mode == NF_MAP_DISCARD)
        nf_gl_queue_post_on(&((nf_gl *)backend)->queue, renew, buffer);
    return buffer->bytes;
}

static void write_part(nf_gl *gl, void *payload)
{
    (void)gl;
    const upload *part = payload;
    glBindBuffer(GL_COPY_WRITE_BUFFER, part->buffer->name);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)part->offset, (GLsizeiptr)part->size, part->bytes);
}

void nf_gl_commit_buffer(nf_backend *backend, nf_buffer *buffer, size_t offset, size_t size)
{
    for (size_t end = offset + size; offset < end; offset += size) {
        size = NF_MIN(end - offset, NF_GL_MOST_PAYLOAD - NF_CACHE_LINE);
        upload *part = nf_gl_queue_post(&((nf_gl *)backend)->queue, write_part, sizeof *part + size);
        *part = (upload){buffer, offset, size};
        memcpy(part->bytes, buffer->bytes + offset, size);
    }
}

static void delete_buffer(nf_gl *gl, void *object)
{
    nf_buffer *buffer = object;
    glDeleteBuffers(1, &buffer->name);
    gl->bound.vertex_buffer = gl->bound.index_buffer = 0;
    for (int i = 0; i < NF_MAX_ATTRIBUTES; i++)
        if (gl->bound.pointers[i].buffer == buffer)
            gl->bound.pointers[i].type = NF_ATTRIBUTE_NONE;
    nf_free(buffer);
}

void nf_gl_release_buffer(nf_backend *backend, nf_buffer *buffer)
{
    if (!buffer)
        return;
    nf_free_aligned(buffer->bytes);
    nf_gl_queue_post_on(&((nf_gl *)backend)->queue, delete_buffer, buffer);
}

nf_source nf_gl_source_bytes(const nf_source *source)
{
    const nf_buffer *buffer = source->buffer;
    if (buffer && source->offset < buffer->size)
        return (nf_source){.memory = buffer->bytes + source->offset, .size = buffer->size - source->offset};
    if (!buffer && source->memory)
        return (nf_source){.memory = (const uint8_t *)source->memory + source->offset, .size = source->size};
    return (nf_source){0};
}
