/* A mesh's buffers on the device, and its attribute table. */
#include "d3dx/mesh/mesh.h"

#include "base/checked.h"
#include "base/log.h"
#include "base/memory.h"

#include <string.h>

/* The options for the index buffer are those for the vertex buffer, some bits higher. */
static DWORD index_options(DWORD options)
{
    DWORD own = D3DXMESH_VB_SYSTEMMEM | D3DXMESH_VB_MANAGED | D3DXMESH_VB_WRITEONLY | D3DXMESH_VB_DYNAMIC;
    DWORD shared = D3DXMESH_DONOTCLIP | D3DXMESH_POINTS | D3DXMESH_RTPATCHES | D3DXMESH_NPATCHES;
    return (options >> 4 & own) | (options >> 1 & D3DXMESH_VB_SOFTWAREPROCESSING) | (options & shared);
}

static D3DPOOL buffer_pool(DWORD options)
{
    if (options & D3DXMESH_VB_SYSTEMMEM)
        return D3DPOOL_SYSTEMMEM;
    return options & D3DXMESH_VB_MANAGED ? D3DPOOL_MANAGED : D3DPOOL_DEFAULT;
}

static DWORD buffer_usage(DWORD options)
{
    static const DWORD usages[][2] = {
        {D3DXMESH_DONOTCLIP, D3DUSAGE_DONOTCLIP},
        {D3DXMESH_POINTS, D3DUSAGE_POINTS},
        {D3DXMESH_RTPATCHES, D3DUSAGE_RTPATCHES},
        {D3DXMESH_NPATCHES, D3DUSAGE_NPATCHES},
        {D3DXMESH_VB_WRITEONLY, D3DUSAGE_WRITEONLY},
        {D3DXMESH_VB_DYNAMIC, D3DUSAGE_DYNAMIC},
        {D3DXMESH_VB_SOFTWAREPROCESSING, D3DUSAGE_SOFTWAREPROCESSING},
    };
    DWORD usage = 0;
    for (size_t i = 0; i < NF_COUNT(usages); i++)
        if (options & usages[i][0])
            usage |= usages[i][1];
    return usage;
}

HRESULT nf_mesh_create_index_buffer(IDirect3DDevice9 *device, DWORD options, DWORD count,
                                    IDirect3DIndexBuffer9 **out)
{
    bool wide = options & D3DXMESH_32BIT;
    if (count > UINT32_MAX / 4)
        return E_OUTOFMEMORY;
    options = index_options(options);
    return IDirect3DDevice9_CreateIndexBuffer(device, count * (wide ? 4 : 2), buffer_usage(options),
                                              wide ? D3DFMT_INDEX32 : D3DFMT_INDEX16, buffer_pool(options),
                                              out, NULL);
}

static HRESULT create_vertex_buffer(const nf_mesh *mesh, DWORD count, IDirect3DVertexBuffer9 **out)
{
    if (count > UINT32_MAX / mesh->declaration.stride)
        return E_OUTOFMEMORY;
    return IDirect3DDevice9_CreateVertexBuffer(
        mesh->device, count * mesh->declaration.stride, buffer_usage(mesh->options),
        nf_declaration_fvf(&mesh->declaration), buffer_pool(mesh->options), out, NULL);
}

HRESULT nf_mesh_start(nf_mesh *mesh, const nf_declaration *declaration, DWORD options,
                      IDirect3DDevice9 *device)
{
    if (!mesh)
        return E_OUTOFMEMORY;
    if (!device || declaration->stride == 0)
        return D3DERR_INVALIDCALL;
    mesh->device = nf_com_share(device);
    mesh->declaration = *declaration;
    mesh->options = options;
    mesh->corners = 3;
    return D3D_OK;
}

void nf_mesh_destroy(void *object)
{
    nf_mesh *mesh = object;
    nf_com_drop(mesh->device_declaration);
    nf_com_drop(mesh->vertex_buffer);
    nf_com_drop(mesh->index_buffer);
    nf_com_drop(mesh->device);
    nf_free(mesh->attributes);
    nf_free(mesh->table);
}

HRESULT nf_mesh_hand_over(HRESULT result, void *object, void *out)
{
    if (FAILED(result) || !out)
        nf_com_drop(object);
    else
        *(void **)out = object;
    return result;
}

HRESULT nf_mesh_resize(nf_mesh *mesh, DWORD vertex_count, DWORD face_count)
{
    if (vertex_count == 0 || face_count == 0 || face_count > 3 * NF_MAX_FACES / mesh->corners)
        return D3DERR_INVALIDCALL;
    if (vertex_count > NF_MAX_16BIT_VERTICES && !(mesh->options & D3DXMESH_32BIT)) {
        nf_log(NF_LOG_ERROR, "a mesh of %u vertices needs D3DXMESH_32BIT", (unsigned)vertex_count);
        return D3DERR_INVALIDCALL;
    }
    IDirect3DVertexBuffer9 *vertex_buffer = NULL;
    IDirect3DIndexBuffer9 *index_buffer = NULL;
    DWORD *attributes = NULL;
    HRESULT result = vertex_count > mesh->vertex_capacity
                         ? create_vertex_buffer(mesh, vertex_count, &vertex_buffer)
                         : D3D_OK;
    if (SUCCEEDED(result) && face_count > mesh->face_capacity) {
        result = nf_mesh_create_index_buffer(mesh->device, mesh->options, mesh->corners * face_count,
                                             &index_buffer);
        if (SUCCEEDED(result) && !(attributes = nf_alloc_array(face_count, sizeof *attributes)))
            result = E_OUTOFMEMORY;
    }
    if (FAILED(result)) {
        nf_com_drop(vertex_buffer);
        nf_com_drop(index_buffer);
        return result;
    }
    if (vertex_buffer) {
        nf_com_drop(mesh->vertex_buffer);
        mesh->vertex_buffer = vertex_buffer;
        mesh->vertex_capacity = vertex_count;
    }
    if (index_buffer) {
        nf_com_drop(mesh->index_buffer);
        nf_free(mesh->attributes);
        mesh->index_buffer = index_buffer;
        mesh->attributes = attributes;
        mesh->face_capacity = face_count;
    }
    mesh->vertex_count = vertex_count;
    mesh->face_count = face_count;
    return D3D_OK;
}

HRESULT nf_mesh_write_vertices(void *object, const nf_geometry *geometry)
{
    ID3DXBaseMesh *mesh = object;
    void *data;
    HRESULT result = ID3DXBaseMesh_LockVertexBuffer(mesh, 0, &data);
    if (FAILED(result))
        return result;
    memcpy(data, geometry->vertices, (size_t)geometry->vertex_count * geometry->declaration.stride);
    return ID3DXBaseMesh_UnlockVertexBuffer(mesh);
}

HRESULT nf_mesh_write_indices(IDirect3DIndexBuffer9 *buffer, DWORD options, const DWORD *indices, DWORD count)
{
    void *data;
    HRESULT result = IDirect3DIndexBuffer9_Lock(buffer, 0, 0, &data, 0);
    if (FAILED(result))
        return result;
    nf_indices_pack(data, indices, count, options & D3DXMESH_32BIT);
    return IDirect3DIndexBuffer9_Unlock(buffer);
}

/* 0 if the faces are not sorted. */
static DWORD count_subsets(const nf_geometry *geometry)
{
    DWORD count = 1;
    for (DWORD face = 1; face < geometry->face_count; face++) {
        if (geometry->attributes[face] < geometry->attributes[face - 1])
            return 0;
        count += geometry->attributes[face] != geometry->attributes[face - 1];
    }
    return count;
}

static D3DXATTRIBUTERANGE describe_subset(const nf_geometry *geometry, DWORD first)
{
    DWORD end = nf_attribute_run_end(geometry->attributes, first, geometry->face_count);
    DWORD lowest = NF_NONE, highest = 0;
    for (DWORD corner = 3 * first; corner < 3 * end; corner++) {
        lowest = NF_MIN(lowest, geometry->indices[corner]);
        highest = NF_MAX(highest, geometry->indices[corner]);
    }
    return (D3DXATTRIBUTERANGE){geometry->attributes[first], first, end - first, lowest,
                                highest - lowest + 1};
}

HRESULT nf_mesh_store_faces(nf_mesh *mesh, const nf_geometry *geometry)
{
    DWORD table_size = count_subsets(geometry);
    D3DXATTRIBUTERANGE *table = nf_alloc_array(table_size, sizeof *table);
    HRESULT result =
        table ? nf_mesh_resize(mesh, geometry->vertex_count, geometry->face_count) : E_OUTOFMEMORY;
    if (FAILED(result)) {
        nf_free(table);
        return result;
    }
    for (DWORD i = 0, first = 0; i < table_size; first += table[i++].FaceCount)
        table[i] = describe_subset(geometry, first);
    nf_free(mesh->table);
    mesh->table = table;
    mesh->table_size = table_size;
    memcpy(mesh->attributes, geometry->attributes, geometry->face_count * sizeof(DWORD));
    return nf_mesh_write_indices(mesh->index_buffer, mesh->options, geometry->indices,
                                 3 * geometry->face_count);
}

HRESULT nf_mesh_store(nf_mesh *mesh, const nf_geometry *geometry)
{
    HRESULT result = nf_mesh_store_faces(mesh, geometry);
    return FAILED(result) ? result : nf_mesh_write_vertices(mesh, geometry);
}
