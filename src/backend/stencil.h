/* Reads stencil values by drawing, for a back end that can read only the depth of an image. */
#ifndef NF_BACKEND_STENCIL_H
#define NF_BACKEND_STENCIL_H

#include "backend/backend.h"

/* read_image, for `pixels` of the image's own format, which has a stencil. False when memory runs out. */
bool nf_read_with_stencil(nf_backend *backend, nf_view view, nf_rect rect, nf_pixels pixels);

#endif
