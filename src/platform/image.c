#include "base/log.h"
#include "base/memory.h"
#include "platform/raster.h"

/* Deflate packs at most 1032 bytes into one, and a PNG byte holds at most 8 pixels. JPEG packs less well. */
enum { MOST_PIXELS_PER_BYTE = 1032 * 8 };

bool nf_raster_admit(const nf_raster_request *request, nf_raster *raster)
{
    if ((uint64_t)raster->width * raster->height / MOST_PIXELS_PER_BYTE > request->file.size)
        return NF_FAIL(request->error, "the file ends at byte %zu, too soon for %ux%u pixels",
                       request->file.size, raster->width, raster->height);
    return request->make_room(request->context, raster);
}

bool nf_raster_decode(nf_raster_type type, nf_bytes file, nf_raster_make_room *make_room, void *context,
                      nf_error *error)
{
    return (type == NF_RASTER_PNG ? nf_png_read
                                  : nf_jpeg_read)(&(nf_raster_request){file, make_room, context, error});
}

nf_raster_outcome nf_raster_encode(nf_raster_type type, const nf_raster *raster, nf_bytes *file,
                                   nf_error *error)
{
    *file = (nf_bytes){0};
    return (type == NF_RASTER_PNG ? nf_png_write : nf_jpeg_write)(raster, file, error);
}

bool nf_raster_save_png(const nf_raster *raster, const char *path, nf_error *error)
{
    nf_bytes file = {0};
    bool saved = nf_raster_encode(NF_RASTER_PNG, raster, &file, error) == NF_RASTER_DONE &&
                 nf_file_write(path, file.data, file.size, error);
    nf_free((void *)file.data);
    return saved;
}
