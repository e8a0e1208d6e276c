/* A progressive mesh in a stream: a binary .x file of its finest level, with a NinefoldLevels object in the
 * mesh (docs/x-files.md). */
#ifndef NF_D3DX_XFILE_PROGRESSIVE_STREAM_H
#define NF_D3DX_XFILE_PROGRESSIVE_STREAM_H

#include "d3dx/simplify/levels.h"

/* The container gives the materials. */
HRESULT nf_x_save_levels(const nf_levels *levels, const D3DXMESHCONTAINER *container, IStream *stream);

#endif
