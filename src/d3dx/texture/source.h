/* The five places that D3DX takes an image or a shader from. */
#ifndef NF_D3DX_TEXTURE_SOURCE_H
#define NF_D3DX_TEXTURE_SOURCE_H

#include "codec/image.h"

#include <d3dx9.h>

typedef struct nf_origin {
    enum { NF_FROM_FILE, NF_FROM_RESOURCE, NF_FROM_MEMORY } place;
    HMODULE module;
    const char *ansi;
    const WCHAR *wide;
    nf_bytes bytes;
} nf_origin;

/* Calls X with the two parts of a function's name that tell the place, its parameters, and the source. */
/* clang-format off */
#define NF_EACH_NAMED_SOURCE(X)                                                                           \
    X(File,         A, (const char *name),                  ((nf_origin){NF_FROM_FILE, .ansi = name}))             \
    X(File,         W, (const WCHAR *name),                 ((nf_origin){NF_FROM_FILE, .wide = name}))             \
    X(Resource,     A, (HMODULE module, const char *name),  ((nf_origin){NF_FROM_RESOURCE, module, .ansi = name})) \
    X(Resource,     W, (HMODULE module, const WCHAR *name), ((nf_origin){NF_FROM_RESOURCE, module, .wide = name}))
#define NF_EACH_SOURCE(X) NF_EACH_NAMED_SOURCE(X) \
    X(FileInMemory,  , (const void *data, UINT size),       ((nf_origin){NF_FROM_MEMORY, .bytes = {data, size}}))
/* clang-format on */
#define NF_PARAMETERS(...) __VA_ARGS__

enum { NF_BITMAP_RESOURCE = 2, NF_DATA_RESOURCE = 10 };

/* Sets the source's bytes. */
bool nf_origin_find_resource(nf_origin *source, uintptr_t type);

/* Logs why a file is missing or damaged. After a success, close the source when done with the image. */
HRESULT nf_origin_decode(nf_origin *source, nf_bitmap *image);
void nf_origin_close(const nf_origin *source, nf_bitmap *image);

/* Describes the image from its mip level `first` down. Does nothing for null. */
void nf_report_image(const nf_bitmap *image, uint32_t first, D3DXIMAGE_INFO *info);

D3DRESOURCETYPE nf_resource_type(nf_image_shape shape);

#endif
