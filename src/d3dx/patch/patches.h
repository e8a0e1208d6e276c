/* Patches as plain arrays, and the ID3DXPatchMesh that holds them on a device. */
#ifndef NF_D3DX_PATCH_PATCHES_H
#define NF_D3DX_PATCH_PATCHES_H

#include "d3dx/mesh/geometry.h"
#include "d3dx/patch/surface.h"

/* The geometry's faces are patches, with `shape.size` indices each. So of the calls that take a geometry,
 * only those about its vertices apply, and nf_geometry_free. */
typedef struct nf_patches {
    nf_patch_shape shape;
    nf_geometry net;
} nf_patches;

/* With indices in spirals. D3DXERR_INVALIDMESH where one names no vertex. Free the net in any case. */
HRESULT nf_patches_read(nf_patches *patches, ID3DXPatchMesh *mesh);
HRESULT nf_patches_read_unchecked(nf_patches *patches, ID3DXPatchMesh *mesh);

/* A new mesh, with 32-bit indices if the options ask for them or the vertices need them. */
HRESULT nf_patches_to_mesh(const nf_patches *patches, DWORD options, IDirect3DDevice9 *device,
                           ID3DXPatchMesh **out);

#endif
