#include "d3dx/meshes.h"

#include "base/random.h"

#include <string.h>

IDirect3DDevice9 *test_mesh_device(void)
{
    return test_device_create(TEST_MESH_PICTURE_SIZE, TEST_MESH_PICTURE_SIZE, D3DFMT_D24S8);
}

void test_drop_all(void *const *objects, size_t count)
{
    for (size_t i = 0; i < count; i++)
        nf_com_drop(objects[i]);
}

ID3DXMesh *test_mesh_create(IDirect3DDevice9 *device, const nf_vec3 *positions, DWORD vertex_count,
                            const DWORD *indices, DWORD face_count)
{
    ID3DXMesh *mesh;
    void *data;
    assert_ok(D3DXCreateMeshFVF(face_count, vertex_count, D3DXMESH_MANAGED | D3DXMESH_32BIT, D3DFVF_XYZ,
                                device, &mesh));
    assert_ok(ID3DXMesh_LockVertexBuffer(mesh, 0, &data));
    memcpy(data, positions, vertex_count * sizeof *positions);
    assert_ok(ID3DXMesh_UnlockVertexBuffer(mesh));
    assert_ok(ID3DXMesh_LockIndexBuffer(mesh, 0, &data));
    memcpy(data, indices, face_count * sizeof(DWORD[3]));
    assert_ok(ID3DXMesh_UnlockIndexBuffer(mesh));
    return mesh;
}

nf_geometry test_mesh_read(void *mesh)
{
    nf_geometry geometry;
    assert_ok(nf_geometry_read(&geometry, mesh));
    return geometry;
}

nf_vec3 test_mesh_element(const nf_geometry *geometry, DWORD vertex, BYTE usage)
{
    return nf_element_read3(nf_declaration_find(&geometry->declaration, usage, 0),
                            nf_geometry_vertex(geometry, vertex));
}

ID3DXMesh *test_mesh_shuffled(IDirect3DDevice9 *device, UINT sides, DWORD attribute_count, uint64_t seed)
{
    ID3DXMesh *torus, *mesh;
    assert_ok(D3DXCreateTorus(device, 0.5f, 1.2f, sides, 2 * sides, &torus, NULL));
    nf_geometry geometry = test_mesh_read(torus);
    nf_random random = {seed};
    DWORD *order = nf_numbers_rising(geometry.face_count);
    for (DWORD face = 0; face < geometry.face_count; face++) {
        DWORD other = nf_random_below(&random, face + 1);
        order[face] = order[other];
        order[other] = face;
        geometry.attributes[face] = face * attribute_count / geometry.face_count;
    }
    assert_ok(nf_geometry_gather_faces(&geometry, order, geometry.face_count));
    assert_ok(nf_geometry_to_mesh_like(&geometry, torus, &mesh));
    nf_free(order);
    nf_geometry_free(&geometry);
    nf_com_drop(torus);
    return mesh;
}

ID3DXMesh *test_mesh_unshared(void *mesh)
{
    ID3DXMesh *unshared;
    nf_geometry geometry = test_mesh_read(mesh);
    assert_ok(nf_geometry_gather_vertices(&geometry, geometry.indices, 3 * geometry.face_count));
    for (DWORD corner = 0; corner < geometry.vertex_count; corner++)
        geometry.indices[corner] = corner;
    assert_ok(nf_geometry_to_mesh_like(&geometry, mesh, &unshared));
    nf_geometry_free(&geometry);
    return unshared;
}

DWORD *test_mesh_adjacency(void *object, float epsilon)
{
    ID3DXBaseMesh *mesh = object;
    DWORD *adjacency = nf_alloc_array(ID3DXBaseMesh_GetNumFaces(mesh), sizeof(DWORD[3]));
    assert_ok(ID3DXBaseMesh_GenerateAdjacency(mesh, epsilon, adjacency));
    return adjacency;
}

DWORD test_mesh_open_edges(void *mesh)
{
    DWORD *adjacency = test_mesh_adjacency(mesh, 0), count = 0;
    for (DWORD edge = 0; edge < 3 * ID3DXBaseMesh_GetNumFaces((ID3DXBaseMesh *)mesh); edge++)
        count += adjacency[edge] == NF_NONE;
    nf_free(adjacency);
    return count;
}

double test_mesh_volume(void *mesh)
{
    nf_geometry geometry = test_mesh_read(mesh);
    double volume = 0;
    for (DWORD corner = 0; corner < 3 * geometry.face_count; corner += 3) {
        nf_vec3 points[3];
        for (DWORD i = 0; i < 3; i++)
            points[i] = test_mesh_element(&geometry, geometry.indices[corner + i], D3DDECLUSAGE_POSITION);
        volume += nf_vec3_dot(points[0], nf_vec3_cross(points[1], points[2])) / 6;
    }
    nf_geometry_free(&geometry);
    return volume;
}

uint64_t test_mesh_fingerprint(void *mesh)
{
    nf_geometry geometry = test_mesh_read(mesh);
    uint64_t sum = 0;
    for (DWORD face = 0; face < geometry.face_count; face++) {
        uint64_t hash = geometry.attributes[face] + 1;
        for (DWORD corner = 3 * face; corner < 3 * face + 3; corner++)
            for (DWORD i = 0; i < geometry.declaration.stride; i++)
                hash = nf_random_mix(hash + nf_geometry_vertex(&geometry, geometry.indices[corner])[i]);
        sum += hash;
    }
    nf_geometry_free(&geometry);
    return sum;
}

test_picture test_mesh_draw(void *const *meshes, size_t count, float yaw, float pitch)
{
    static const D3DCOLORVALUE colors[] = {
        {1, 0.9f, 0.7f}, {1, 0.3f, 0.3f}, {0.3f, 1, 0.3f}, {0.3f, 0.5f, 1}};
    IDirect3DDevice9 *device;
    D3DXMATRIX world, pitched, projection;
    assert_ok(ID3DXBaseMesh_GetDevice((ID3DXBaseMesh *)meshes[0], &device));
    D3DXMatrixMultiply(&world, D3DXMatrixRotationY(&world, yaw), D3DXMatrixRotationX(&pitched, pitch));
    assert_ok(IDirect3DDevice9_SetTransform(device, D3DTS_WORLD, &world));
    assert_ok(
        IDirect3DDevice9_SetTransform(device, D3DTS_PROJECTION, D3DXMatrixOrthoLH(&projection, 4, 4, -5, 5)));
    const D3DLIGHT9 light = {
        D3DLIGHT_DIRECTIONAL, {0.8f, 0.8f, 0.8f}, .Ambient = {0.2f, 0.2f, 0.2f}, .Direction = {1, -1, 2}};
    assert_ok(IDirect3DDevice9_SetLight(device, 0, &light));
    assert_ok(IDirect3DDevice9_LightEnable(device, 0, TRUE));
    assert_ok(IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1, 0));
    assert_ok(IDirect3DDevice9_BeginScene(device));
    for (DWORD subset = 0; subset < 4; subset++) {
        const D3DMATERIAL9 material = {colors[subset], colors[subset]};
        assert_ok(IDirect3DDevice9_SetMaterial(device, &material));
        for (size_t i = 0; i < count; i++)
            assert_ok(ID3DXBaseMesh_DrawSubset((ID3DXBaseMesh *)meshes[i], subset));
    }
    assert_ok(IDirect3DDevice9_EndScene(device));
    test_picture picture = test_device_read(device);
    nf_com_drop(device);
    return picture;
}
