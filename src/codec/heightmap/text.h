/* Heights written as text. */
#ifndef NF_CODEC_HEIGHTMAP_TEXT_H
#define NF_CODEC_HEIGHTMAP_TEXT_H

#include "codec/heightmap/heightmap.h"
#include "codec/words.h"

/* Reads exactly width * height numbers from `rest`, which is the end of `file`. */
nf_heightmap *nf_heightmap_from_text(nf_bytes file, nf_text rest, int width, int height, float declared_void,
                                     const char *format, const nf_progress *progress, nf_error *error);

#endif
