#include "d3d9/state/declaration.h"

#include "d3d9/state.h"
#include "d3d9/state/core.h"

enum { END_STREAM = 0xff, MAX_FVF_ELEMENTS = 7 + NF_COORDINATE_SETS };

_Static_assert(NF_ATTRIBUTE_HALF4 == D3DDECLTYPE_FLOAT16_4 + 1,
               "an attribute's type is the element's plus 1");

static const struct {
    uint8_t components, bytes;
} TYPES[D3DDECLTYPE_UNUSED] = {
    [D3DDECLTYPE_FLOAT1] = {1, 4},    [D3DDECLTYPE_FLOAT2] = {2, 8},    [D3DDECLTYPE_FLOAT3] = {3, 12},
    [D3DDECLTYPE_FLOAT4] = {4, 16},   [D3DDECLTYPE_D3DCOLOR] = {4, 4},  [D3DDECLTYPE_UBYTE4] = {4, 4},
    [D3DDECLTYPE_SHORT2] = {2, 4},    [D3DDECLTYPE_SHORT4] = {4, 8},    [D3DDECLTYPE_UBYTE4N] = {4, 4},
    [D3DDECLTYPE_SHORT2N] = {2, 4},   [D3DDECLTYPE_SHORT4N] = {4, 8},   [D3DDECLTYPE_USHORT2N] = {2, 4},
    [D3DDECLTYPE_USHORT4N] = {4, 8},  [D3DDECLTYPE_UDEC3] = {3, 4},     [D3DDECLTYPE_DEC3N] = {3, 4},
    [D3DDECLTYPE_FLOAT16_2] = {2, 4}, [D3DDECLTYPE_FLOAT16_4] = {4, 8},
};

uint8_t nf_attribute_components(uint8_t type)
{
    return type == NF_ATTRIBUTE_NONE ? 0 : TYPES[type - 1].components;
}

static nf_attribute attribute_of(const D3DVERTEXELEMENT9 *element)
{
    return (nf_attribute){element->Type + 1, (uint8_t)element->Stream, element->Offset};
}

nf_attribute nf_declaration_lookup(const nf_vertex_declaration *declaration, uint8_t semantic)
{
    for (UINT i = 0; semantic && i < declaration->count; i++)
        if (nf_element_semantic(&declaration->elements[i]) == semantic)
            return attribute_of(&declaration->elements[i]);
    return (nf_attribute){0};
}

typedef struct layout {
    D3DVERTEXELEMENT9 elements[MAX_FVF_ELEMENTS];
    UINT count;
    WORD size;
} layout;

static void append(layout *self, BYTE type, BYTE usage, BYTE index)
{
    self->elements[self->count++] =
        (D3DVERTEXELEMENT9){0, self->size, type, D3DDECLMETHOD_DEFAULT, usage, index};
    self->size += TYPES[type].bytes;
}

static void append_blending(layout *self, DWORD fvf, DWORD betas)
{
    /* There can be four weights at most, so a fifth number is always the indices. */
    bool indexed = fvf & (D3DFVF_LASTBETA_UBYTE4 | D3DFVF_LASTBETA_D3DCOLOR) || betas == 5;
    BYTE weight_type = D3DDECLTYPE_FLOAT1 + betas - indexed - 1, index_type = D3DDECLTYPE_FLOAT1;
    if (fvf & D3DFVF_LASTBETA_UBYTE4) {
        index_type = D3DDECLTYPE_UBYTE4;
    } else if (fvf & D3DFVF_LASTBETA_D3DCOLOR && betas == 2) {
        /* Windows packs the weights of just this layout into the colour. */
        weight_type = D3DDECLTYPE_D3DCOLOR;
        index_type = D3DDECLTYPE_UBYTE4;
    } else if (fvf & D3DFVF_LASTBETA_D3DCOLOR) {
        index_type = D3DDECLTYPE_D3DCOLOR;
    }
    if (betas > (DWORD)indexed)
        append(self, weight_type, D3DDECLUSAGE_BLENDWEIGHT, 0);
    if (indexed)
        append(self, index_type, D3DDECLUSAGE_BLENDINDICES, 0);
}

static layout layout_of_fvf(DWORD fvf)
{
    layout self = {0};
    DWORD position = fvf & D3DFVF_POSITION_MASK & ~(D3DFVF_XYZW ^ D3DFVF_XYZ);
    if (position == D3DFVF_XYZRHW)
        append(&self, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0);
    else if (position)
        append(&self, (fvf & D3DFVF_POSITION_MASK) == D3DFVF_XYZW ? D3DDECLTYPE_FLOAT4 : D3DDECLTYPE_FLOAT3,
               D3DDECLUSAGE_POSITION, 0);
    if (position >= D3DFVF_XYZB1)
        append_blending(&self, fvf, (position - D3DFVF_XYZRHW) / 2);
    if (fvf & D3DFVF_NORMAL)
        append(&self, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL, 0);
    if (fvf & D3DFVF_PSIZE)
        append(&self, D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_PSIZE, 0);
    if (fvf & D3DFVF_DIFFUSE)
        append(&self, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0);
    if (fvf & D3DFVF_SPECULAR)
        append(&self, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 1);
    DWORD sets = (fvf & D3DFVF_TEXCOUNT_MASK) >> D3DFVF_TEXCOUNT_SHIFT;
    /* The codes 0 to 3 stand for 2, 3, 4 and 1 floats. */
    for (BYTE set = 0; set < sets && set < NF_COORDINATE_SETS; set++)
        append(&self, ((fvf >> (16 + 2 * set)) + 1) & 3, D3DDECLUSAGE_TEXCOORD, set);
    return self;
}

/* Guesses the code from the parts that are there, and keeps it if it gives the same elements back. */
static DWORD matching_fvf(const nf_vertex_declaration *self)
{
    const nf_attribute *slots = self->slots;
    DWORD betas = nf_attribute_components(slots[NF_SLOT_BLEND_WEIGHTS].type), fvf = 0;
    if (slots[NF_SLOT_BLEND_INDICES].type) {
        fvf = slots[NF_SLOT_BLEND_INDICES].type == NF_ATTRIBUTE_ARGB8 ? D3DFVF_LASTBETA_D3DCOLOR
                                                                      : D3DFVF_LASTBETA_UBYTE4;
        betas++;
    }
    if (self->pretransformed || betas)
        fvf |= D3DFVF_XYZRHW + 2 * betas;
    else
        fvf |= slots[NF_SLOT_POSITION].type == NF_ATTRIBUTE_FLOAT4 ? D3DFVF_XYZW : D3DFVF_XYZ;
    fvf |= (slots[NF_SLOT_NORMAL].type ? D3DFVF_NORMAL : 0) |
           (slots[NF_SLOT_POINT_SIZE].type ? D3DFVF_PSIZE : 0) |
           (slots[NF_SLOT_DIFFUSE].type ? D3DFVF_DIFFUSE : 0) |
           (slots[NF_SLOT_SPECULAR].type ? D3DFVF_SPECULAR : 0);
    for (DWORD set = 0; set < NF_COORDINATE_SETS && slots[NF_SLOT_COORDINATES + set].type; set++)
        fvf += D3DFVF_TEX1 + (((slots[NF_SLOT_COORDINATES + set].type + 2u) & 3) << (16 + 2 * set));

    layout back = layout_of_fvf(fvf);
    bool same = back.count == self->count &&
                !memcmp(back.elements, self->elements, self->count * sizeof *self->elements);
    return same ? fvf : 0;
}

static nf_attribute *slot_of(nf_vertex_declaration *self, const D3DVERTEXELEMENT9 *element)
{
    BYTE index = element->UsageIndex;
    nf_attribute *slots = self->slots;
    switch (element->Usage) {
    case D3DDECLUSAGE_POSITION:
        return index == 0 ? &slots[NF_SLOT_POSITION] : index == 1 ? &self->tween_position : NULL;
    case D3DDECLUSAGE_NORMAL:
        return index == 0 ? &slots[NF_SLOT_NORMAL] : index == 1 ? &self->tween_normal : NULL;
    case D3DDECLUSAGE_POSITIONT: return index == 0 ? &slots[NF_SLOT_POSITION] : NULL;
    case D3DDECLUSAGE_BLENDWEIGHT: return index == 0 ? &slots[NF_SLOT_BLEND_WEIGHTS] : NULL;
    case D3DDECLUSAGE_BLENDINDICES: return index == 0 ? &slots[NF_SLOT_BLEND_INDICES] : NULL;
    case D3DDECLUSAGE_PSIZE: return index == 0 ? &slots[NF_SLOT_POINT_SIZE] : NULL;
    case D3DDECLUSAGE_COLOR: return index < 2 ? &slots[NF_SLOT_DIFFUSE + index] : NULL;
    case D3DDECLUSAGE_TEXCOORD:
        return index < NF_COORDINATE_SETS ? &slots[NF_SLOT_COORDINATES + index] : NULL;
    default: return NULL;
    }
}

static HRESULT WINAPI get_declaration(IDirect3DVertexDeclaration9 *iface, D3DVERTEXELEMENT9 *elements,
                                      UINT *count)
{
    const nf_vertex_declaration *self = (nf_vertex_declaration *)iface;
    if (!count)
        return NF_INVALID("GetDeclaration: the count pointer is null");
    *count = self->count + 1;
    if (elements)
        memcpy(elements, self->elements, *count * sizeof *elements);
    return D3D_OK;
}

static const IDirect3DVertexDeclaration9Vtbl vtable = {NF_CHILD_METHODS, .GetDeclaration = get_declaration};
static const nf_com_class declaration_class = {&vtable, {&IID_IDirect3DVertexDeclaration9}};

static nf_vertex_declaration *create(nf_device *device, const D3DVERTEXELEMENT9 *elements, UINT count)
{
    nf_vertex_declaration *self =
        nf_child_create(device, &declaration_class, sizeof *self + (count + 1) * sizeof *elements);
    if (!self)
        return NULL;
    self->count = count;
    memcpy(self->elements, elements, count * sizeof *elements);
    self->elements[count] = (D3DVERTEXELEMENT9)D3DDECL_END();
    for (const D3DVERTEXELEMENT9 *element = elements; element < elements + count; element++) {
        UINT *extent = &self->extents[element->Stream];
        *extent = NF_MAX(*extent, (UINT)element->Offset + TYPES[element->Type].bytes);
        nf_attribute *slot = slot_of(self, element);
        if (!slot)
            continue;
        *slot = attribute_of(element);
        if (slot == &self->slots[NF_SLOT_POSITION])
            self->pretransformed = element->Usage == D3DDECLUSAGE_POSITIONT;
    }
    self->fvf = matching_fvf(self);
    return self;
}

HRESULT WINAPI nf_device_CreateVertexDeclaration(IDirect3DDevice9Ex *self, const D3DVERTEXELEMENT9 *elements,
                                                 IDirect3DVertexDeclaration9 **out)
{
    if (!elements || !out)
        return NF_INVALID("CreateVertexDeclaration: the elements or the result pointer is null");
    *out = NULL;
    UINT count = 0;
    for (; elements[count].Stream != END_STREAM; count++) {
        const D3DVERTEXELEMENT9 *element = &elements[count];
        const char *fault = count == MAXD3DDECLLENGTH           ? "is one too many; is D3DDECL_END() missing?"
                            : element->Stream >= NF_MAX_STREAMS ? "names a stream above 15"
                            : element->Type >= D3DDECLTYPE_UNUSED ? "has no valid type"
                            : element->Offset % 4                 ? "has an offset that is no multiple of 4"
                                                                  : NULL;
        if (fault)
            return NF_REFUSE(E_FAIL, "CreateVertexDeclaration: element %u %s", count, fault);
    }
    *out = (IDirect3DVertexDeclaration9 *)create(nf_device_from(self), elements, count);
    return *out ? D3D_OK : E_OUTOFMEMORY;
}

nf_vertex_declaration *nf_declaration_for_fvf(nf_fvf_cache *cache, nf_device *device, DWORD fvf)
{
    for (size_t i = 0; i < NF_COUNT(cache->held) && cache->held[i]; i++)
        if (cache->held[i]->fvf == fvf)
            return cache->held[i];

    layout wanted = layout_of_fvf(fvf);
    nf_vertex_declaration *self = create(device, wanted.elements, wanted.count);
    if (!self)
        return NULL;
    self->fvf = fvf;
    self->implicit = true;
    NF_CHILD_BIND(cache->held[cache->next], self);
    cache->next = (cache->next + 1) % NF_COUNT(cache->held);
    nf_child_release(self);
    return self;
}

void nf_fvf_cache_free(nf_fvf_cache *cache)
{
    for (size_t i = 0; i < NF_COUNT(cache->held); i++)
        NF_CHILD_BIND(cache->held[i], NULL);
}
