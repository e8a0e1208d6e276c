/* ID3DXBaseMesh and ID3DXMesh. */
#include "d3dx/mesh/mesh.h"

#include "base/memory.h"
#include "d3dx/mesh/optimize.h"
#include "d3dx/mesh/topology.h"

#include <string.h>

nf_mesh *nf_mesh_recognise(void *mesh)
{
    return mesh && NF_SHARED(((ID3DXBaseMesh *)mesh)->lpVtbl->DrawSubset) == NF_SHARED(nf_mesh_draw_subset)
               ? mesh
               : NULL;
}

static HRESULT bind_buffers(nf_mesh *mesh)
{
    HRESULT result = D3D_OK;
    if (!mesh->device_declaration)
        result = IDirect3DDevice9_CreateVertexDeclaration(mesh->device, mesh->declaration.elements,
                                                          &mesh->device_declaration);
    if (SUCCEEDED(result))
        result = IDirect3DDevice9_SetVertexDeclaration(mesh->device, mesh->device_declaration);
    if (SUCCEEDED(result))
        result = IDirect3DDevice9_SetStreamSource(mesh->device, 0, mesh->vertex_buffer, 0,
                                                  mesh->declaration.stride);
    return FAILED(result) ? result : IDirect3DDevice9_SetIndices(mesh->device, mesh->index_buffer);
}

static HRESULT draw_range(const nf_mesh *mesh, D3DXATTRIBUTERANGE range)
{
    return IDirect3DDevice9_DrawIndexedPrimitive(mesh->device, D3DPT_TRIANGLELIST, 0, range.VertexStart,
                                                 range.VertexCount, 3 * range.FaceStart, range.FaceCount);
}

HRESULT WINAPI nf_mesh_draw_subset(nf_mesh *mesh, DWORD attribute)
{
    HRESULT result = bind_buffers(mesh);
    if (mesh->table_size > 0) {
        for (DWORD i = 0; i < mesh->table_size && SUCCEEDED(result); i++)
            if (mesh->table[i].AttribId == attribute && mesh->table[i].FaceCount > 0)
                result = draw_range(mesh, mesh->table[i]);
        return result;
    }
    for (DWORD first = 0, end; first < mesh->face_count && SUCCEEDED(result); first = end) {
        end = nf_attribute_run_end(mesh->attributes, first, mesh->face_count);
        if (mesh->attributes[first] == attribute)
            result =
                draw_range(mesh, (D3DXATTRIBUTERANGE){attribute, first, end - first, 0, mesh->vertex_count});
    }
    return result;
}

DWORD WINAPI nf_mesh_get_face_count(nf_mesh *mesh)
{
    return mesh->face_count;
}

DWORD WINAPI nf_mesh_get_vertex_count(nf_mesh *mesh)
{
    return mesh->vertex_count;
}

DWORD WINAPI nf_mesh_get_fvf(nf_mesh *mesh)
{
    return nf_declaration_fvf(&mesh->declaration);
}

HRESULT WINAPI nf_mesh_get_declaration(nf_mesh *mesh, D3DVERTEXELEMENT9 *out)
{
    return nf_declaration_get(&mesh->declaration, out);
}

DWORD WINAPI nf_mesh_get_stride(nf_mesh *mesh)
{
    return mesh->declaration.stride;
}

DWORD WINAPI nf_mesh_get_options(nf_mesh *mesh)
{
    return mesh->options;
}

static HRESULT share(void *object, void *out)
{
    return out ? nf_mesh_hand_over(D3D_OK, nf_com_share(object), out) : D3DERR_INVALIDCALL;
}

HRESULT WINAPI nf_mesh_get_device(nf_mesh *mesh, IDirect3DDevice9 **out)
{
    return share(mesh->device, out);
}

HRESULT WINAPI nf_mesh_get_vertex_buffer(nf_mesh *mesh, IDirect3DVertexBuffer9 **out)
{
    return share(mesh->vertex_buffer, out);
}

HRESULT WINAPI nf_mesh_get_index_buffer(nf_mesh *mesh, IDirect3DIndexBuffer9 **out)
{
    return share(mesh->index_buffer, out);
}

HRESULT WINAPI nf_mesh_lock_vertices(nf_mesh *mesh, DWORD flags, void **data)
{
    return IDirect3DVertexBuffer9_Lock(mesh->vertex_buffer, 0, 0, data, flags);
}

HRESULT WINAPI nf_mesh_unlock_vertices(nf_mesh *mesh)
{
    return IDirect3DVertexBuffer9_Unlock(mesh->vertex_buffer);
}

HRESULT WINAPI nf_mesh_lock_indices(nf_mesh *mesh, DWORD flags, void **data)
{
    return IDirect3DIndexBuffer9_Lock(mesh->index_buffer, 0, 0, data, flags);
}

HRESULT WINAPI nf_mesh_unlock_indices(nf_mesh *mesh)
{
    return IDirect3DIndexBuffer9_Unlock(mesh->index_buffer);
}

HRESULT WINAPI nf_mesh_lock_attributes(nf_mesh *mesh, DWORD flags, DWORD **data)
{
    if (!data)
        return D3DERR_INVALIDCALL;
    if (!(flags & D3DLOCK_READONLY))
        mesh->table_size = 0;
    *data = mesh->attributes;
    return D3D_OK;
}

HRESULT WINAPI nf_mesh_unlock_attributes(nf_mesh *mesh)
{
    (void)mesh;
    return D3D_OK;
}

HRESULT WINAPI nf_mesh_get_table(nf_mesh *mesh, D3DXATTRIBUTERANGE *table, DWORD *size)
{
    if (size)
        *size = mesh->table_size;
    if (table && mesh->table_size > 0)
        memcpy(table, mesh->table, mesh->table_size * sizeof *table);
    return D3D_OK;
}

static HRESULT WINAPI set_table(nf_mesh *mesh, const D3DXATTRIBUTERANGE *table, DWORD size)
{
    if (size > 0 && !table)
        return D3DERR_INVALIDCALL;
    D3DXATTRIBUTERANGE *copy = nf_alloc_array(size, sizeof *copy);
    if (!copy)
        return E_OUTOFMEMORY;
    for (DWORD i = 0; i < size; i++)
        copy[i] = table[i];
    nf_free(mesh->table);
    mesh->table = copy;
    mesh->table_size = size;
    return D3D_OK;
}

HRESULT WINAPI nf_mesh_update_semantics(nf_mesh *mesh, const D3DVERTEXELEMENT9 *elements)
{
    nf_declaration declaration;
    if (!nf_declaration_set(&declaration, elements) || declaration.stride != mesh->declaration.stride)
        return D3DERR_INVALIDCALL;
    mesh->declaration = declaration;
    nf_com_drop(mesh->device_declaration);
    mesh->device_declaration = NULL;
    return D3D_OK;
}

static HRESULT fill_clone(nf_mesh *clone, nf_mesh *mesh, const nf_geometry *geometry)
{
    if (!(clone->options & D3DXMESH_VB_SHARE))
        return nf_mesh_store(clone, geometry);
    if (clone->device != mesh->device || !nf_declaration_equal(&clone->declaration, &mesh->declaration))
        return D3DERR_INVALIDCALL;
    clone->vertex_buffer = nf_com_share(mesh->vertex_buffer);
    clone->vertex_capacity = mesh->vertex_capacity;
    mesh->shares_vertices = clone->shares_vertices = true;
    return nf_mesh_store_faces(clone, geometry);
}

HRESULT WINAPI nf_mesh_clone(nf_mesh *mesh, DWORD options, const D3DVERTEXELEMENT9 *elements,
                             IDirect3DDevice9 *device, ID3DXMesh **out)
{
    nf_declaration declaration = mesh->declaration;
    if (!out || (elements && !nf_declaration_set(&declaration, elements)))
        return D3DERR_INVALIDCALL;
    nf_mesh *clone;
    nf_geometry geometry = {0};
    HRESULT result = nf_mesh_create(&declaration, options, device, &clone);
    if (SUCCEEDED(result))
        result = nf_geometry_borrow(&geometry, mesh);
    if (SUCCEEDED(result))
        result = nf_geometry_convert(&geometry, &declaration);
    if (SUCCEEDED(result))
        result = fill_clone(clone, mesh, &geometry);
    if (SUCCEEDED(result))
        result = set_table(clone, mesh->table, mesh->table_size);
    nf_geometry_free(&geometry);
    return nf_mesh_hand_over(result, clone, out);
}

HRESULT WINAPI nf_mesh_clone_fvf(nf_mesh *mesh, DWORD options, DWORD fvf, IDirect3DDevice9 *device,
                                 ID3DXMesh **out)
{
    nf_declaration declaration;
    return nf_declaration_set_fvf(&declaration, fvf)
               ? nf_mesh_clone(mesh, options, declaration.elements, device, out)
               : D3DERR_INVALIDCALL;
}

static HRESULT borrow_checked(nf_geometry *geometry, nf_mesh *mesh)
{
    HRESULT result = nf_geometry_borrow(geometry, mesh);
    return FAILED(result) ? result : nf_geometry_check(geometry);
}

HRESULT WINAPI nf_mesh_points_to_adjacency(nf_mesh *mesh, const DWORD *points, DWORD *adjacency)
{
    if (!adjacency)
        return D3DERR_INVALIDCALL;
    for (DWORD vertex = 0; points && vertex < mesh->vertex_count; vertex++)
        if (points[vertex] >= mesh->vertex_count)
            return D3DERR_INVALIDCALL;
    nf_geometry geometry;
    HRESULT result = borrow_checked(&geometry, mesh);
    if (SUCCEEDED(result))
        result = nf_adjacency_from_points(&geometry, points, adjacency);
    nf_geometry_free(&geometry);
    return result;
}

HRESULT WINAPI nf_mesh_adjacency_to_points(nf_mesh *mesh, const DWORD *adjacency, DWORD *points)
{
    if (!adjacency || !points)
        return D3DERR_INVALIDCALL;
    nf_geometry geometry;
    HRESULT result = borrow_checked(&geometry, mesh);
    if (SUCCEEDED(result))
        nf_points_from_adjacency(&geometry, adjacency, points);
    nf_geometry_free(&geometry);
    return result;
}

HRESULT WINAPI nf_mesh_generate_adjacency(nf_mesh *mesh, FLOAT epsilon, DWORD *adjacency)
{
    if (!adjacency)
        return D3DERR_INVALIDCALL;
    nf_geometry geometry;
    HRESULT result = borrow_checked(&geometry, mesh);
    if (SUCCEEDED(result))
        result = nf_adjacency_generate(&geometry, epsilon, adjacency);
    nf_geometry_free(&geometry);
    return result;
}

static const ID3DXMeshVtbl vtable = {
    NF_BASE_MESH_METHODS,
    NF_MESH_ATTRIBUTE_METHODS,
    .Optimize = NF_SHARED(nf_mesh_optimize),
    .OptimizeInplace = NF_SHARED(nf_mesh_optimize_in_place),
    .SetAttributeTable = NF_SHARED(set_table),
};

static const nf_com_class mesh_class = {&vtable, {&IID_ID3DXBaseMesh, &IID_ID3DXMesh}, nf_mesh_destroy};

HRESULT nf_mesh_create(const nf_declaration *declaration, DWORD options, IDirect3DDevice9 *device,
                       nf_mesh **out)
{
    *out = nf_com_create(&mesh_class, sizeof **out);
    return nf_mesh_start(*out, declaration, options, device);
}

HRESULT WINAPI D3DXCreateMesh(DWORD face_count, DWORD vertex_count, DWORD options,
                              const D3DVERTEXELEMENT9 *elements, IDirect3DDevice9 *device, ID3DXMesh **out)
{
    nf_declaration declaration;
    if (!out || !nf_declaration_set(&declaration, elements) || options & D3DXMESH_VB_SHARE)
        return D3DERR_INVALIDCALL;
    nf_mesh *mesh;
    HRESULT result = nf_mesh_create(&declaration, options, device, &mesh);
    if (SUCCEEDED(result))
        result = nf_mesh_resize(mesh, vertex_count, face_count);
    return nf_mesh_hand_over(result, mesh, out);
}

HRESULT WINAPI D3DXCreateMeshFVF(DWORD face_count, DWORD vertex_count, DWORD options, DWORD fvf,
                                 IDirect3DDevice9 *device, ID3DXMesh **out)
{
    nf_declaration declaration;
    return nf_declaration_set_fvf(&declaration, fvf)
               ? D3DXCreateMesh(face_count, vertex_count, options, declaration.elements, device, out)
               : D3DERR_INVALIDCALL;
}
