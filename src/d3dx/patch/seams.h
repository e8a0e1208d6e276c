/* Which sides of patches meet. Side s of patch p has the number p * sides + s. */
#ifndef NF_D3DX_PATCH_SEAMS_H
#define NF_D3DX_PATCH_SEAMS_H

#include "d3dx/patch/patches.h"

/* For each side, the one that runs the other way through control points at the same places, or NF_NONE. The
 * indices are in rows, and `points` are as in mesh/topology.h; without them nothing meets. For nf_free, or
 * null when out of memory. */
DWORD *nf_seams_find(const nf_patches *patches, const DWORD *points);

/* Whether two sides that meet have the very same control vertices. */
bool nf_seam_is_shared(const nf_patches *patches, DWORD side, DWORD other);

#endif
