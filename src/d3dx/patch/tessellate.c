#include "d3dx/patch/tessellate.h"

#include "base/checked.h"
#include "base/log.h"
#include "base/memory.h"
#include "d3dx/mesh/topology.h"
#include "d3dx/patch/evaluator.h"
#include "d3dx/patch/seams.h"

#include <string.h>

/* Each point of each patch's pattern has a slot, and slots are joined along the seams. */
typedef struct plan {
    const nf_tessellation *job;
    nf_evaluator evaluator;
    DWORD *seams;
    nf_cut *cuts;
    DWORD *first_slots;       /* of each patch, and then the number of slots */
    DWORD *places, *vertices; /* sets of the slots that have one position, and that are one vertex */
    DWORD face_count, vertex_count;
} plan;

static void free_plan(plan *self)
{
    nf_free(self->evaluator.nets);
    nf_free(self->seams);
    nf_free(self->cuts);
    nf_free(self->first_slots);
    nf_free(self->places);
    nf_free(self->vertices);
}

/* A side takes the mean of what its ends ask for, or the most if that lies behind the eye. */
static void adapt_cut(plan *self, DWORD patch)
{
    nf_cut *cut = &self->cuts[patch];
    int sides = cut->sides;
    float wanted[4];
    nf_evaluator_load(&self->evaluator, patch);
    for (int side = 0; side < sides; side++) {
        nf_patch_place corner = nf_patch_corner(sides, side);
        wanted[side] = nf_evaluator_segments(&self->evaluator, corner.u, corner.v);
    }
    for (int side = 0; side < sides; side++) {
        float mean = (wanted[side] + wanted[(side + 1) % sides]) / 2;
        DWORD other = self->seams[patch * sides + side];
        if (other < patch * sides + side)
            cut->segments[side] = self->cuts[other / sides].segments[other % sides];
        else if (mean >= 0 && mean < (float)cut->segments[side])
            cut->segments[side] = NF_MAX((int)mean, self->job->least_segments);
    }
}

static HRESULT choose_cuts(plan *self)
{
    for (DWORD patch = 0; patch < self->job->patches.net.face_count; patch++) {
        self->cuts[patch] = self->job->cut;
        if (self->job->to_depth)
            adapt_cut(self, patch);
        self->first_slots[patch + 1] = self->first_slots[patch] + nf_cut_count_points(&self->cuts[patch]);
        self->face_count += nf_cut_count_faces(&self->cuts[patch]);
        if (self->face_count > NF_TESSELLATION_MAX_FACES) {
            nf_log(NF_LOG_ERROR, "tessellating would pass the limit of %d faces", NF_TESSELLATION_MAX_FACES);
            return D3DERR_INVALIDCALL;
        }
    }
    return D3D_OK;
}

static DWORD slot_on_side(const plan *self, DWORD side, int steps)
{
    DWORD sides = self->job->cut.sides, patch = side / sides;
    return self->first_slots[patch] + nf_cut_point(&self->cuts[patch], (int)(side % sides), steps);
}

static HRESULT join_slots(plan *self)
{
    const nf_patches *patches = &self->job->patches;
    DWORD sides = patches->shape.sides, count = self->first_slots[patches->net.face_count];
    self->places = nf_numbers_rising(count);
    self->vertices = nf_numbers_rising(count);
    if (!self->places || !self->vertices)
        return E_OUTOFMEMORY;
    for (DWORD side = 0; side < patches->net.face_count * sides; side++) {
        DWORD other = self->seams[side];
        if (other > side)
            continue;
        bool shared = !self->evaluator.generates && nf_seam_is_shared(patches, side, other);
        for (int step = 0, segments = self->cuts[side / sides].segments[side % sides]; step <= segments;
             step++) {
            DWORD own = slot_on_side(self, side, step), theirs = slot_on_side(self, other, segments - step);
            nf_sets_join(self->places, own, theirs);
            if (shared)
                nf_sets_join(self->vertices, own, theirs);
        }
    }
    nf_sets_flatten(self->places, count);
    nf_sets_flatten(self->vertices, count);
    /* From here on, both arrays hold the numbers of vertices. */
    for (DWORD slot = 0; slot < count; slot++) {
        DWORD first = self->vertices[slot];
        self->vertices[slot] = first == slot ? self->vertex_count++ : self->vertices[first];
        self->places[slot] = self->vertices[self->places[slot]];
    }
    return D3D_OK;
}

static HRESULT make_plan(plan *self, const nf_tessellation *job)
{
    DWORD count = job->patches.net.face_count;
    *self = (plan){job, .seams = nf_seams_find(&job->patches, job->points),
                   .cuts = nf_alloc_array(count, sizeof *self->cuts),
                   .first_slots = nf_alloc_array(count + 1, sizeof *self->first_slots)};
    HRESULT result = self->seams && self->cuts && self->first_slots
                         ? nf_evaluator_start(&self->evaluator, job, self->seams)
                         : E_OUTOFMEMORY;
    if (SUCCEEDED(result))
        result = choose_cuts(self);
    return FAILED(result) ? result : join_slots(self);
}

HRESULT nf_tessellation_measure(const nf_tessellation *job, DWORD *face_count, DWORD *vertex_count)
{
    plan self;
    HRESULT result = make_plan(&self, job);
    *face_count = self.face_count;
    *vertex_count = self.vertex_count;
    free_plan(&self);
    return result;
}

/* The geometry's counts say how much of it is filled. */
static void add_patch(plan *self, DWORD patch, const nf_pattern *pattern, nf_geometry *out, DWORD *points)
{
    const D3DVERTEXELEMENT9 *position = nf_declaration_position(&out->declaration);
    const DWORD *vertices = self->vertices + self->first_slots[patch];
    const DWORD *places = self->places + self->first_slots[patch];
    nf_evaluator_load(&self->evaluator, patch);
    for (DWORD i = 0, count = nf_cut_count_points(&pattern->cut); i < count; i++) {
        if (vertices[i] < out->vertex_count)
            continue;
        BYTE *vertex = nf_geometry_vertex(out, out->vertex_count++);
        nf_evaluator_write(&self->evaluator, pattern->points[i][0], pattern->points[i][1], vertices[i],
                           vertex);
        if (places[i] != vertices[i])
            memcpy(vertex + position->Offset, nf_geometry_vertex(out, places[i]) + position->Offset,
                   nf_element_size(position->Type));
        if (points)
            points[vertices[i]] = places[i];
    }
    for (DWORD i = 0, count = nf_cut_count_faces(&pattern->cut); i < count; i++) {
        for (DWORD corner = 0; corner < 3; corner++)
            out->indices[3 * out->face_count + corner] = vertices[pattern->indices[3 * i + corner]];
        out->attributes[out->face_count++] = self->job->patches.net.attributes[patch];
    }
}

static HRESULT carry_out(plan *self, nf_geometry *out, DWORD *points)
{
    HRESULT result = nf_geometry_create(out, &self->evaluator.output, self->vertex_count, self->face_count);
    nf_pattern pattern = {0};
    out->vertex_count = out->face_count = 0;
    for (DWORD patch = 0; SUCCEEDED(result) && patch < self->job->patches.net.face_count; patch++) {
        if (nf_pattern_lay_out(&pattern, &self->cuts[patch]))
            add_patch(self, patch, &pattern, out, points);
        else
            result = E_OUTOFMEMORY;
    }
    nf_pattern_free(&pattern);
    return result;
}

HRESULT nf_tessellate(const nf_tessellation *job, nf_geometry *geometry, DWORD **points)
{
    plan self;
    *geometry = (nf_geometry){0};
    HRESULT result = make_plan(&self, job);
    if (SUCCEEDED(result) && points && !(*points = nf_alloc_array(self.vertex_count, sizeof **points)))
        result = E_OUTOFMEMORY;
    if (SUCCEEDED(result))
        result = carry_out(&self, geometry, points ? *points : NULL);
    free_plan(&self);
    return result;
}

/* Spare vertices repeat the first, so that they do not widen the mesh's bounds. */
static HRESULT write_vertices(ID3DXMesh *mesh, const nf_geometry *geometry)
{
    D3DVERTEXELEMENT9 elements[MAX_FVF_DECL_SIZE];
    nf_declaration layout;
    BYTE *vertices;
    if (FAILED(ID3DXMesh_GetDeclaration(mesh, elements)) || !nf_declaration_set(&layout, elements))
        return D3DERR_INVALIDCALL;
    HRESULT result = ID3DXMesh_LockVertexBuffer(mesh, 0, (void **)&vertices);
    if (FAILED(result))
        return result;
    nf_vertices_convert(vertices, &layout, geometry->vertices, &geometry->declaration,
                        geometry->vertex_count);
    for (size_t i = geometry->vertex_count, count = ID3DXMesh_GetNumVertices(mesh); i < count; i++)
        memcpy(vertices + i * layout.stride, vertices, layout.stride);
    return ID3DXMesh_UnlockVertexBuffer(mesh);
}

static HRESULT write_faces(ID3DXMesh *mesh, const nf_geometry *geometry)
{
    bool wide = ID3DXMesh_GetOptions(mesh) & D3DXMESH_32BIT;
    size_t count = ID3DXMesh_GetNumFaces(mesh), used = geometry->face_count, face_size = wide ? 12 : 6;
    BYTE *indices;
    DWORD *attributes;
    HRESULT result = ID3DXMesh_LockIndexBuffer(mesh, 0, (void **)&indices);
    if (FAILED(result))
        return result;
    nf_indices_pack(indices, geometry->indices, 3 * used, wide);
    memset(indices + used * face_size, 0, (count - used) * face_size);
    ID3DXMesh_UnlockIndexBuffer(mesh);
    if (FAILED(result = ID3DXMesh_LockAttributeBuffer(mesh, 0, &attributes)))
        return result;
    for (size_t i = 0; i < count; i++)
        attributes[i] = geometry->attributes[NF_MIN(i, used - 1)];
    return ID3DXMesh_UnlockAttributeBuffer(mesh);
}

static HRESULT check_room(const plan *self, ID3DXMesh *mesh)
{
    unsigned faces = ID3DXMesh_GetNumFaces(mesh), vertices = ID3DXMesh_GetNumVertices(mesh);
    if (self->face_count <= faces && self->vertex_count <= vertices)
        return D3D_OK;
    nf_log(NF_LOG_ERROR, "tessellating needs a mesh of %u faces and %u vertices, but this one has %u and %u",
           (unsigned)self->face_count, (unsigned)self->vertex_count, faces, vertices);
    return D3DERR_INVALIDCALL;
}

HRESULT nf_tessellate_into(const nf_tessellation *job, ID3DXMesh *mesh)
{
    if (!mesh)
        return D3DERR_INVALIDCALL;
    plan self;
    nf_geometry geometry = {0};
    HRESULT result = make_plan(&self, job);
    if (SUCCEEDED(result))
        result = check_room(&self, mesh);
    if (SUCCEEDED(result))
        result = carry_out(&self, &geometry, NULL);
    if (SUCCEEDED(result))
        result = write_vertices(mesh, &geometry);
    if (SUCCEEDED(result))
        result = write_faces(mesh, &geometry);
    nf_geometry_free(&geometry);
    free_plan(&self);
    return result;
}
