/* Meshes for tests to work on, and ways to judge the results. Anything that fails here fails the test. */
#ifndef NF_TESTS_D3DX_MESHES_H
#define NF_TESTS_D3DX_MESHES_H

#include "support/device.h"

#include "base/com.h"
#include "base/memory.h"
#include "d3dx/math/vec3.h"
#include "d3dx/mesh/geometry.h"

enum { TEST_MESH_PICTURE_SIZE = 160 };

IDirect3DDevice9 *test_mesh_device(void);

/* Releases each of these interfaces. */
#define test_drop(...) \
    test_drop_all((void *[]){__VA_ARGS__}, sizeof((void *[]){__VA_ARGS__}) / sizeof(void *))
void test_drop_all(void *const *objects, size_t count);

/* Of positions alone. */
ID3DXMesh *test_mesh_create(IDirect3DDevice9 *device, const nf_vec3 *positions, DWORD vertex_count,
                            const DWORD *indices, DWORD face_count);

/* A torus with its faces shuffled and dealt among some attributes. */
ID3DXMesh *test_mesh_shuffled(IDirect3DDevice9 *device, UINT sides, DWORD attribute_count, uint64_t seed);

/* The same faces, each with three vertices of its own. */
ID3DXMesh *test_mesh_unshared(void *mesh);

/* For nf_geometry_free. */
nf_geometry test_mesh_read(void *mesh);
nf_vec3 test_mesh_element(const nf_geometry *geometry, DWORD vertex, BYTE usage);

/* For nf_free. */
DWORD *test_mesh_adjacency(void *mesh, float epsilon);
DWORD test_mesh_open_edges(void *mesh);

/* Positive if the faces look outwards. */
double test_mesh_volume(void *mesh);

/* A sum over the faces of a hash of each one's attribute and vertex bytes: the same in any order. */
uint64_t test_mesh_fingerprint(void *mesh);

/* The first four subsets of each mesh, lit in a colour each, on black. The picture spans 4 units. */
test_picture test_mesh_draw(void *const *meshes, size_t count, float yaw, float pitch);

#endif
