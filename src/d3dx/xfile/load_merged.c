/* What D3DXLoadMeshFromX makes of a file: one mesh, with the frames' transforms applied. */
#include "d3dx/xfile/load.h"

#include "base/checked.h"
#include "base/memory.h"
#include "d3dx/math/vec3.h"

typedef struct merger {
    const nf_xfile *file;
    nf_x_part *parts;
    size_t count, capacity;
    size_t vertices, faces, materials;
    bool needs_grey; /* one more material, which all the meshes without any share */
    nf_x_elements elements;
} merger;

static void transform(nf_geometry *geometry, const D3DXMATRIX *matrix)
{
    D3DXMATRIX for_normals = *matrix;
    if (D3DXMatrixInverse(&for_normals, NULL, matrix))
        D3DXMatrixTranspose(&for_normals, &for_normals);
    const nf_declaration *layout = &geometry->declaration;
    for (const D3DVERTEXELEMENT9 *element = layout->elements; element < layout->elements + layout->count;
         element++) {
        bool point = element->Usage == D3DDECLUSAGE_POSITION, normal = element->Usage == D3DDECLUSAGE_NORMAL;
        if (!point && !normal && element->Usage != D3DDECLUSAGE_TANGENT &&
            element->Usage != D3DDECLUSAGE_BINORMAL)
            continue;
        if (element->Type != D3DDECLTYPE_FLOAT3 && element->Type != D3DDECLTYPE_FLOAT4)
            continue; /* packed into a range that only the program's shader knows */
        for (DWORD i = 0; i < geometry->vertex_count; i++) {
            nf_vec3 *value = (nf_vec3 *)(nf_geometry_vertex(geometry, i) + element->Offset);
            if (point)
                D3DXVec3TransformCoord(value, value, matrix);
            else
                *value =
                    nf_vec3_normalize(*D3DXVec3TransformNormal(value, value, normal ? &for_normals : matrix));
        }
    }
}

static HRESULT add_mesh(merger *self, const nf_x_object *mesh, const D3DXMATRIX *to_world)
{
    if (!NF_RESERVE(self->parts, self->capacity, self->count + 1))
        return E_OUTOFMEMORY;
    nf_x_part *part = &self->parts[self->count];
    HRESULT hr = nf_x_part_read(self->file, mesh, part);
    if (FAILED(hr) || !part->geometry.face_count) {
        nf_x_part_free(part);
        return hr;
    }
    if (!D3DXMatrixIsIdentity((D3DXMATRIX *)to_world))
        transform(&part->geometry, to_world);
    const nf_declaration *layout = &part->geometry.declaration;
    for (const D3DVERTEXELEMENT9 *element = layout->elements; element < layout->elements + layout->count;
         element++) {
        BYTE *type = &self->elements.types[element->Usage][element->UsageIndex];
        *type = 1 + (*type && *type != element->Type + 1 ? D3DDECLTYPE_FLOAT4 : element->Type);
    }
    self->count++;
    self->vertices += part->geometry.vertex_count;
    self->faces += part->geometry.face_count;
    self->materials += part->stored.material_count;
    self->needs_grey |= !part->stored.material_count;
    return D3D_OK;
}

/* Here each matrix of a frame applies to what follows it, on top of those before. */
static HRESULT add_children(merger *self, const nf_x_object *parent, D3DXMATRIX to_world)
{
    HRESULT hr = D3D_OK;
    for (size_t i = 0; SUCCEEDED(hr) && i < parent->child_count; i++) {
        const nf_x_object *child = nf_x_resolve(parent->children[i]);
        nf_x_kind kind = nf_x_kind_of(child);
        D3DXMATRIX matrix;
        if (nf_x_is_shown(parent->children[i]) && nf_x_holds_patches(child))
            nf_log(NF_LOG_ERROR, "%s: a %s is left out: patches load only as part of a hierarchy",
                   self->file->name, child->type->name);
        else if (nf_x_is_shown(parent->children[i]))
            hr = kind == NF_X_MESH ? add_mesh(self, child, &to_world) : add_children(self, child, to_world);
        else if (kind == NF_X_FRAME_MATRIX && parent->type &&
                 SUCCEEDED(hr = nf_x_load_matrix(self->file, child, &matrix)))
            D3DXMatrixMultiply(&to_world, &matrix, &to_world);
    }
    return hr;
}

static void append_part(nf_geometry *whole, const nf_geometry *part, DWORD first_material)
{
    BYTE *vertices = nf_geometry_vertex(whole, whole->vertex_count);
    nf_vertices_convert(vertices, &whole->declaration, part->vertices, &part->declaration,
                        part->vertex_count);
    const D3DVERTEXELEMENT9 *color = nf_declaration_find(&whole->declaration, D3DDECLUSAGE_COLOR, 0);
    if (color && !nf_declaration_find(&part->declaration, D3DDECLUSAGE_COLOR, 0))
        for (size_t i = 0; i < part->vertex_count; i++)
            nf_element_write(color, vertices + i * whole->declaration.stride, (D3DXVECTOR4){1, 1, 1, 1});
    for (DWORD i = 0; i < 3 * part->face_count; i++)
        whole->indices[3 * whole->face_count + i] = whole->vertex_count + part->indices[i];
    for (DWORD i = 0; i < part->face_count; i++)
        whole->attributes[whole->face_count + i] = first_material + part->attributes[i];
    whole->vertex_count += part->vertex_count;
    whole->face_count += part->face_count;
}

static HRESULT join(merger *self, nf_geometry *whole, const nf_x_object **materials)
{
    if (self->count == 1) {
        nf_x_list_materials(self->parts, materials);
        *whole = self->parts->geometry;
        self->parts->geometry = (nf_geometry){0};
        return D3D_OK;
    }
    nf_declaration layout;
    if (!nf_x_elements_declare(&self->elements, &layout)) {
        nf_log(NF_LOG_ERROR, "%s: together its meshes have too many vertex elements", self->file->name);
        return D3DXERR_INVALIDDATA;
    }
    HRESULT hr = nf_geometry_create(whole, &layout, (DWORD)self->vertices, (DWORD)self->faces);
    whole->vertex_count = whole->face_count = 0;
    DWORD first_material = 0;
    for (const nf_x_part *part = self->parts; SUCCEEDED(hr) && part < self->parts + self->count; part++) {
        append_part(whole, &part->geometry,
                    part->stored.material_count ? first_material : (DWORD)self->materials);
        nf_x_list_materials(part, materials + first_material);
        first_material += part->stored.material_count;
    }
    return SUCCEEDED(hr) && self->needs_grey && self->materials ? nf_geometry_sort_polygons(whole, 3) : hr;
}

HRESULT nf_x_merge_meshes(const nf_xfile *file, nf_geometry *geometry, const nf_x_object ***materials,
                          size_t *count)
{
    merger self = {file};
    D3DXMATRIX identity;
    HRESULT hr = add_children(&self, &file->document->root, *D3DXMatrixIdentity(&identity));
    *count = self.materials + self.needs_grey;
    *materials = nf_alloc_array(*count, sizeof **materials);
    if (SUCCEEDED(hr) && !self.count) {
        nf_log(NF_LOG_ERROR, "%s: the file holds no mesh with faces", file->name);
        hr = E_FAIL;
    }
    if (SUCCEEDED(hr))
        hr = *materials ? join(&self, geometry, *materials) : E_OUTOFMEMORY;
    for (size_t i = 0; i < self.count; i++)
        nf_x_part_free(&self.parts[i]);
    nf_free(self.parts);
    return hr;
}
