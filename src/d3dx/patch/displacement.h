/* The texture that D3DDECLMETHOD_LOOKUP reads while patches are tessellated. */
#ifndef NF_D3DX_PATCH_DISPLACEMENT_H
#define NF_D3DX_PATCH_DISPLACEMENT_H

#include "d3dx/texture/transfer.h"

typedef struct nf_displacement {
    IDirect3DBaseTexture9 *texture; /* flat, or null */
    D3DTEXTUREFILTERTYPE min_filter, mag_filter, mip_filter;
    D3DTEXTUREADDRESS wrap;
    DWORD bias; /* the bits of a float, as for D3DSAMP_MIPMAPLODBIAS */
} nf_displacement;

/* A copy of the texture's red channel. A zeroed map is 0 everywhere. */
typedef struct nf_displacement_map {
    nf_displacement settings;
    UINT count;
    nf_voxels levels[16];
} nf_displacement_map;

/* Free the map whether this succeeds or not. */
HRESULT nf_displacement_map_read(nf_displacement_map *map, const nf_displacement *settings, bool with_mips);
void nf_displacement_map_free(nf_displacement_map *map);

/* `level` counts halvings of the size, before the bias. */
float nf_displacement_sample(const nf_displacement_map *map, float u, float v, float level);

/* The texels in rows, and round again after the last. */
float nf_displacement_texel(const nf_displacement_map *map, DWORD number);

#endif
