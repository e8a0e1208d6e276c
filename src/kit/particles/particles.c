/* An effect: its swarms, and how they reach the device. */
#include <ninefold/particles.h>

#include "base/checked.h"
#include "base/com.h"
#include "base/memory.h"
#include "kit/changes.h"
#include "kit/fields.h"
#include "kit/particles/swarm.h"
#include "kit/stream.h"

#include <math.h>
#include <ninefold/billboards.h>
#include <ninefold/sort.h>

enum {
    POINT_BATCH = 32768,
    PARTICLES_PER_THREAD = 32768, /* fewer are done before another thread has woken */
    DISC_SIZE = 32,
};

typedef struct layer {
    nf_swarm swarm;
    IDirect3DTexture9 *texture;
    nf_billboards *billboards; /* with `quads`, for large particles */
    nf_billboard *quads;
    UINT *order; /* for point sprites that need sorting */
} layer;

struct nf_particles {
    layer layers[NF_MAX_EMITTERS];
    UINT layer_count;
    D3DXVECTOR3 position;
    nf_pool *pool;
    nf_vertex_stream points;
    float largest_point;
};

static void WINAPI paint_disc(D3DXVECTOR4 *color, const D3DXVECTOR2 *at, const D3DXVECTOR2 *texel,
                              void *context)
{
    (void)context;
    float x = 2 * at->x - 1, y = 2 * at->y - 1, inside = fmaxf(1 - x * x - y * y, 0);
    *color = (D3DXVECTOR4){1, 1, 1, texel->x < 0.5f ? inside * inside : (float)M_PI / 12 /* its mean */};
}

static HRESULT create_disc(IDirect3DDevice9 *device, IDirect3DTexture9 **texture)
{
    HRESULT result = IDirect3DDevice9_CreateTexture(device, DISC_SIZE, DISC_SIZE, 0, 0, D3DFMT_A8R8G8B8,
                                                    D3DPOOL_MANAGED, texture, NULL);
    return FAILED(result) ? result : D3DXFillTexture(*texture, paint_disc, NULL);
}

/* Layers of one colour blend to the same picture in any order. */
static bool needs_sorting(const nf_emitter *emitter)
{
    bool varied = emitter->texture || emitter->tint_count > 1;
    for (UINT i = 1; i < emitter->key_count; i++)
        varied |= ((emitter->keys[i].color ^ emitter->keys[0].color) & 0xffffff) != 0;
    return varied && !emitter->additive;
}

static HRESULT create_layer(IDirect3DDevice9 *device, const nf_particles_desc *desc, UINT index, layer *made)
{
    const nf_emitter *emitter = &desc->emitters[index];
    if (!nf_swarm_create(&made->swarm, emitter, desc->scale, (uint64_t)desc->seed * NF_MAX_EMITTERS + index))
        return E_OUTOFMEMORY;
    HRESULT result = D3D_OK;
    made->texture = nf_com_share(emitter->texture);
    if (!made->texture && FAILED(result = create_disc(device, &made->texture)))
        return result;

    if (emitter->large) {
        nf_billboards_desc billboards = nf_billboards_defaults();
        billboards.texture = made->texture;
        billboards.facing = NF_BILLBOARD_SCREEN;
        billboards.blend = emitter->additive ? NF_BILLBOARD_ADDITIVE : NF_BILLBOARD_SORTED;
        made->quads = nf_alloc_array(made->swarm.capacity, sizeof *made->quads);
        return made->quads ? nf_billboards_create(device, &billboards, &made->billboards) : E_OUTOFMEMORY;
    }
    if (!needs_sorting(emitter))
        return D3D_OK;
    made->order = nf_alloc_array(made->swarm.capacity, sizeof *made->order);
    return made->order ? D3D_OK : E_OUTOFMEMORY;
}

static HRESULT create_parts(IDirect3DDevice9 *device, const nf_particles_desc *desc, nf_particles *made)
{
    UINT most = 0;
    for (UINT i = 0; i < desc->emitter_count; i++) {
        HRESULT result = create_layer(device, desc, i, &made->layers[made->layer_count++]);
        if (FAILED(result))
            return result;
        most = NF_MAX(most, made->layers[i].swarm.capacity);
    }
    int cores = nf_default_threads();
    made->pool = nf_pool_create(NF_CLAMP((int)(most / PARTICLES_PER_THREAD), 1, cores));
    if (!made->pool)
        return E_OUTOFMEMORY;

    D3DCAPS9 caps = {0};
    IDirect3DDevice9_GetDeviceCaps(device, &caps);
    made->largest_point = caps.MaxPointSize;
    made->position = desc->position;
    return nf_vertex_stream_create(device, sizeof(nf_particle), 2 * NF_MIN(most, POINT_BATCH),
                                   D3DUSAGE_POINTS, &made->points);
}

HRESULT nf_particles_create(IDirect3DDevice9 *device, const nf_particles_desc *desc, nf_particles **particles)
{
    nf_error error;
    if (!nf_create_begin(device, desc, particles, &error) || !nf_particles_check(desc, &error))
        return nf_refuse(__func__, error.message);
    nf_particles *made = nf_alloc(sizeof *made);
    HRESULT result = made ? create_parts(device, desc, made) : E_OUTOFMEMORY;
    if (FAILED(result))
        nf_particles_destroy(made);
    else
        *particles = made;
    return result;
}

void nf_particles_destroy(nf_particles *particles)
{
    if (!particles)
        return;
    for (UINT i = 0; i < particles->layer_count; i++) {
        layer *part = &particles->layers[i];
        nf_swarm_destroy(&part->swarm);
        nf_billboards_destroy(part->billboards);
        nf_com_drop(part->texture);
        nf_free(part->quads);
        nf_free(part->order);
    }
    nf_pool_destroy(particles->pool);
    nf_vertex_stream_destroy(&particles->points);
    nf_free(particles);
}

HRESULT nf_particles_move(nf_particles *particles, const D3DXVECTOR3 *position)
{
    nf_error error;
    if (!nf_field_vector("position", position, &error))
        return nf_refuse(__func__, error.message);
    particles->position = *position;
    return D3D_OK;
}

HRESULT nf_particles_update(nf_particles *particles, double time)
{
    nf_error error;
    if (!nf_field_between("time", time, -NF_SWARM_LATEST_TIME, NF_SWARM_LATEST_TIME, &error))
        return nf_refuse(__func__, error.message);
    for (UINT i = 0; i < particles->layer_count; i++)
        nf_swarm_update(&particles->layers[i].swarm, time, &particles->position, particles->pool);
    return D3D_OK;
}

const nf_particle *nf_particles_living(const nf_particles *particles, UINT emitter, UINT *count)
{
    const nf_swarm *swarm = emitter < particles->layer_count ? &particles->layers[emitter].swarm : NULL;
    *count = swarm ? swarm->count : 0;
    return swarm ? swarm->living : NULL;
}

static HRESULT draw_quads(const layer *part)
{
    for (UINT i = 0; i < part->swarm.count; i++) {
        const nf_particle *particle = &part->swarm.living[i];
        part->quads[i] = (nf_billboard){particle->position, particle->size, particle->size, particle->color};
    }
    return nf_billboards_draw(part->billboards, part->quads, part->swarm.count);
}

/* A scaled point is size * height / sqrt(A + C * distance^2) pixels wide. The factor that the projection
 * magnifies by goes into A or C, so that sizes are in world units. */
static void set_point_states(nf_changes *changes, float largest_point)
{
    D3DMATRIX projection;
    IDirect3DDevice9_GetTransform(changes->device, D3DTS_PROJECTION, &projection);
    float factor = 4 / (projection._22 * projection._22);
    bool perspective = projection._34 != 0;
    nf_change_render(changes, D3DRS_POINTSPRITEENABLE, TRUE);
    nf_change_render(changes, D3DRS_POINTSCALEENABLE, TRUE);
    nf_change_render_float(changes, D3DRS_POINTSCALE_A, perspective ? 0 : factor);
    nf_change_render_float(changes, D3DRS_POINTSCALE_B, 0);
    nf_change_render_float(changes, D3DRS_POINTSCALE_C, perspective ? factor : 0);
    nf_change_render_float(changes, D3DRS_POINTSIZE_MIN, 1); /* smaller ones would twinkle between pixels */
    nf_change_render_float(changes, D3DRS_POINTSIZE_MAX, largest_point);
}

static HRESULT draw_point_batch(nf_vertex_stream *stream, const layer *part, UINT first, UINT count)
{
    nf_particle *points;
    HRESULT result = nf_vertex_stream_lock(stream, count, (void **)&points);
    if (FAILED(result))
        return result;
    if (part->order) {
        for (UINT i = 0; i < count; i++)
            points[i] = part->swarm.living[part->order[first + i]];
    } else {
        memcpy(points, part->swarm.living + first, count * sizeof *points);
    }
    result = nf_vertex_stream_unlock(stream);
    return FAILED(result)
               ? result
               : IDirect3DDevice9_DrawPrimitive(stream->device, D3DPT_POINTLIST, stream->first, count);
}

static HRESULT draw_points(nf_particles *particles, const layer *part)
{
    IDirect3DDevice9 *device = particles->points.device;
    const nf_swarm *swarm = &part->swarm;
    HRESULT result = D3D_OK;
    if (part->order)
        result = nf_sort_back_to_front(device, &swarm->living->position, sizeof *swarm->living, swarm->count,
                                       part->order);
    nf_changes changes;
    nf_changes_begin(&changes, device);
    nf_change_unlit(&changes, D3DFVF_XYZ | D3DFVF_PSIZE | D3DFVF_DIFFUSE, part->texture, D3DTADDRESS_CLAMP);
    nf_change_sampler(&changes, 0, D3DSAMP_MIPFILTER, D3DTEXF_POINT);
    nf_change_translucent(&changes, swarm->emitter.additive);
    set_point_states(&changes, particles->largest_point);
    for (UINT first = 0; first < swarm->count && SUCCEEDED(result); first += POINT_BATCH)
        result = draw_point_batch(&particles->points, part, first, NF_MIN(swarm->count - first, POINT_BATCH));
    nf_changes_restore(&changes);
    return result;
}

HRESULT nf_particles_draw(nf_particles *particles)
{
    HRESULT result = D3D_OK;
    for (UINT i = 0; i < particles->layer_count && SUCCEEDED(result); i++) {
        const layer *part = &particles->layers[i];
        if (part->swarm.count > 0)
            result = part->billboards ? draw_quads(part) : draw_points(particles, part);
    }
    return result;
}
