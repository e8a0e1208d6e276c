/* The steps that clear and draw. */
#include "base/memory.h"
#include "fuzz/program.h"

void fuzz_clear(fuzz_program *program)
{
    RECT rect = fuzz_rect(program);
    DWORD flags = fuzz_integer(program, 8), color = fuzz_word(program), count = fuzz_below(program, 2);
    IDirect3DDevice9_Clear(program->device, count, count ? (const D3DRECT *)&rect : NULL, flags, color,
                           fuzz_float(program, 2), color);
}

static D3DPRIMITIVETYPE choose_primitive(fuzz_program *program)
{
    return fuzz_integer(program, 6) + 1;
}

/* The arrays are just as long as the call says, so that a sanitizer sees any read past them. */
void fuzz_draw_memory(fuzz_program *program)
{
    static const UINT STEPS[] = {0, 1, 2, 1, 3, 1, 1}, EXTRAS[] = {0, 0, 0, 1, 0, 2, 2};
    D3DPRIMITIVETYPE type = choose_primitive(program);
    UINT count = fuzz_below(program, 24), stride = 4 * fuzz_below(program, 16);
    UINT used = type < NF_COUNT(STEPS) ? count * STEPS[type] + EXTRAS[type] : 0;
    float *vertices = nf_alloc((size_t)used * stride);
    uint16_t *indices = nf_alloc_array(used, sizeof *indices);
    fuzz_fill_floats(program, vertices, vertices ? (size_t)used * stride / sizeof(float) : 0,
                     fuzz_below(program, 3) ? 1.5f : 80);
    if (fuzz_below(program, 3) || !indices) {
        IDirect3DDevice9_DrawPrimitiveUP(program->device, type, count, vertices, stride);
    } else {
        fuzz_fill_bytes(program, indices, used * sizeof *indices);
        for (UINT i = 0; i < used; i++)
            indices[i] %= i % 16 == 15 ? 0x10000 : used;
        UINT first = fuzz_below(program, used + 1);
        IDirect3DDevice9_DrawIndexedPrimitiveUP(program->device, type, first, used - first, count, indices,
                                                D3DFMT_INDEX16, vertices, stride);
    }
    nf_free(indices);
    nf_free(vertices);
}

void fuzz_draw_buffers(fuzz_program *program)
{
    static const UINT COUNTS[] = {0, 1, 2, 7, 8, 9, 30, 30, 300, 0x1000000, 0xffffffff};
    IDirect3DDevice9 *device = program->device;
    D3DPRIMITIVETYPE type = choose_primitive(program);
    UINT count = FUZZ_PICK(program, COUNTS), first = fuzz_integer(program, 8),
         base = fuzz_integer(program, 8) - 2;
    IDirect3DVertexBuffer9 *buffer = FUZZ_PICK(program, program->vertices);
    if (buffer && fuzz_below(program, 2))
        IDirect3DDevice9_SetStreamSource(device, 0, buffer, 0, 32);
    if (fuzz_rarely(program)) {
        IDirect3DDevice9_SetStreamSourceFreq(device, 0, D3DSTREAMSOURCE_INDEXEDDATA | fuzz_below(program, 4));
        IDirect3DDevice9_SetStreamSourceFreq(device, 1,
                                             D3DSTREAMSOURCE_INSTANCEDATA | fuzz_integer(program, 3));
    }
    if (fuzz_rarely(program))
        IDirect3DDevice9_ProcessVertices(device, first, base, count, buffer, NULL, 0);
    else if (fuzz_below(program, 2))
        IDirect3DDevice9_DrawPrimitive(device, type, first, count);
    else
        IDirect3DDevice9_DrawIndexedPrimitive(device, type, (INT)base, first, count, first, count);
}

typedef struct corner {
    float x, y, z, rhw;
    D3DCOLOR color;
    float u, v;
} corner;

/* Upright rectangles of one colour, which have a route of their own. */
void fuzz_draw_sprites(fuzz_program *program)
{
    enum { MOST = 5 };
    static const int CORNERS[6] = {0, 1, 2, 2, 1, 3};
    corner corners[MOST][6];
    UINT count = 1 + fuzz_below(program, MOST);
    for (UINT i = 0; i < count; i++) {
        float places[4], texels[4], depth = fuzz_float(program, 0.5f) + 0.5f;
        fuzz_fill_floats(program, places, 4, 120);
        fuzz_fill_floats(program, texels, 4, 2);
        D3DCOLOR color = fuzz_word(program);
        for (int j = 0; j < 6; j++) {
            int across = CORNERS[j] & 1, down = 2 + (CORNERS[j] >> 1);
            corners[i][j] =
                (corner){places[across], places[down], depth, 1, color, texels[across], texels[down]};
        }
    }
    DWORD before = 0;
    IDirect3DDevice9_GetFVF(program->device, &before);
    IDirect3DDevice9_SetFVF(program->device, D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1);
    IDirect3DDevice9_DrawPrimitiveUP(program->device, D3DPT_TRIANGLELIST, 2 * count, corners, sizeof(corner));
    IDirect3DDevice9_SetFVF(program->device, before);
}

void fuzz_use_query(fuzz_program *program)
{
    if (!program->query)
        IDirect3DDevice9_CreateQuery(
            program->device, fuzz_below(program, 2) ? D3DQUERYTYPE_OCCLUSION : fuzz_integer(program, 20),
            &program->query);
    if (!program->query)
        return;
    IDirect3DQuery9_Issue(program->query, fuzz_integer(program, 3));
    DWORD size = fuzz_below(program, 10);
    void *data = nf_alloc(size);
    IDirect3DQuery9_GetData(program->query, data, size, fuzz_below(program, 2));
    nf_free(data);
}
