/* How a patch's range of (u, v) is cut into triangles, for any number of segments on each side.
 *
 * The points round the sides come first, in order, and then the inner ones. */
#ifndef NF_D3DX_PATCH_PATTERN_H
#define NF_D3DX_PATCH_PATTERN_H

#include "d3dx/patch/surface.h"

enum { NF_PATCH_MAX_SEGMENTS = 4096 };

typedef struct nf_cut {
    int sides;
    int segments[4];
} nf_cut;

/* One count for each side, rounded down but at least 1. False, with a log line, for one out of range. */
bool nf_cut_set(nf_cut *cut, int sides, const float *segments);
bool nf_cut_set_even(nf_cut *cut, int sides, float segments);

/* Neither is more than with the largest count on every side. */
DWORD nf_cut_count_points(const nf_cut *cut);
DWORD nf_cut_count_faces(const nf_cut *cut);

/* The number of the point so many segments along a side. */
DWORD nf_cut_point(const nf_cut *cut, int side, int steps);

typedef struct nf_pattern {
    nf_cut cut;
    double (*points)[2];
    DWORD *indices;
    size_t point_capacity, index_capacity;
} nf_pattern;

/* A zeroed pattern is ready, and one may be laid out again and again. False when out of memory. */
bool nf_pattern_lay_out(nf_pattern *pattern, const nf_cut *cut);
void nf_pattern_free(nf_pattern *pattern);

#endif
