/* A pattern is an even grid, as fine as the finest side. Along a coarser side, each point of the grid moves
 * onto the nearest of the side's own, and the triangles that this flattens are dropped. */
#include "d3dx/patch/pattern.h"

#include "base/checked.h"
#include "base/log.h"
#include "base/memory.h"

#include <string.h>

bool nf_cut_set(nf_cut *cut, int sides, const float *segments)
{
    *cut = (nf_cut){sides};
    for (int side = 0; side < sides; side++) {
        if (!(segments[side] > 0 && segments[side] <= NF_PATCH_MAX_SEGMENTS)) {
            nf_log(NF_LOG_ERROR,
                   "a patch's side cannot have %g segments: it needs more than 0 and at most %d",
                   segments[side], NF_PATCH_MAX_SEGMENTS);
            return false;
        }
        cut->segments[side] = NF_MAX((int)segments[side], 1);
    }
    return true;
}

bool nf_cut_set_even(nf_cut *cut, int sides, float segments)
{
    return nf_cut_set(cut, sides, (float[]){segments, segments, segments, segments});
}

/* The cells of the grid along u and along v. */
static nf_patch_place grid_of(const nf_cut *cut)
{
    int u = NF_MAX(cut->segments[0], cut->segments[2]), v = NF_MAX(cut->segments[1], cut->segments[3]);
    return cut->sides == 4 ? (nf_patch_place){u, v} : (nf_patch_place){NF_MAX(u, v), NF_MAX(u, v)};
}

static int count_outer(const nf_cut *cut)
{
    return cut->segments[0] + cut->segments[1] + cut->segments[2] + cut->segments[3];
}

/* In the rows before this one. */
static int count_inner(const nf_cut *cut, nf_patch_place grid, int row)
{
    return (row - 1) * (grid.u - 1) - (cut->sides == 3 ? (row - 1) * row / 2 : 0);
}

DWORD nf_cut_count_points(const nf_cut *cut)
{
    nf_patch_place grid = grid_of(cut);
    return (DWORD)(count_outer(cut) + count_inner(cut, grid, grid.v));
}

/* Euler's formula for a disc. */
DWORD nf_cut_count_faces(const nf_cut *cut)
{
    return 2 * nf_cut_count_points(cut) - (DWORD)count_outer(cut) - 2;
}

DWORD nf_cut_point(const nf_cut *cut, int side, int steps)
{
    while (side-- > 0)
        steps += cut->segments[side];
    return steps == count_outer(cut) ? 0 : (DWORD)steps;
}

/* A tie goes towards the nearer corner. The other way could flatten the triangle beside that corner's. */
static DWORD snap(const nf_cut *cut, int side, int step, int length)
{
    int segments = cut->segments[side], from_corner = NF_MIN(step, length - step);
    int snapped = (2 * from_corner * segments + length - 1) / (2 * length);
    return nf_cut_point(cut, side, from_corner == step ? snapped : segments - snapped);
}

static DWORD point_at(const nf_cut *cut, nf_patch_place grid, int u, int v)
{
    if (v == 0)
        return snap(cut, 0, u, grid.u);
    if (u == 0)
        return snap(cut, cut->sides - 1, grid.v - v, grid.v);
    if (u + (cut->sides == 3 ? v : 0) == grid.u)
        return snap(cut, 1, v, grid.v);
    if (v == grid.v)
        return snap(cut, 2, grid.u - u, grid.u);
    return (DWORD)(count_outer(cut) + count_inner(cut, grid, v) + u - 1);
}

static DWORD *add_face(DWORD *indices, DWORD a, DWORD b, DWORD c)
{
    if (a == b || b == c || c == a)
        return indices;
    memcpy(indices, (DWORD[]){a, b, c}, sizeof(DWORD[3]));
    return indices + 3;
}

static void place_points(const nf_cut *cut, nf_patch_place grid, double (*points)[2])
{
    for (int side = 0; side < cut->sides; side++) {
        for (int step = 0, segments = cut->segments[side]; step < segments; step++, points++) {
            nf_patch_place place = nf_patch_along(cut->sides, side, segments, step);
            (*points)[0] = (double)place.u / segments;
            (*points)[1] = (double)place.v / segments;
        }
    }
    for (int v = 1; v < grid.v; v++) {
        for (int u = 1; u < grid.u - (cut->sides == 3 ? v : 0); u++, points++) {
            (*points)[0] = (double)u / grid.u;
            (*points)[1] = (double)v / grid.v;
        }
    }
}

bool nf_pattern_lay_out(nf_pattern *self, const nf_cut *cut)
{
    if (!memcmp(&self->cut, cut, sizeof *cut))
        return true;
    if (!NF_RESERVE(self->points, self->point_capacity, nf_cut_count_points(cut)) ||
        !NF_RESERVE(self->indices, self->index_capacity, 3 * (size_t)nf_cut_count_faces(cut)))
        return false;
    self->cut = *cut;
    nf_patch_place grid = grid_of(cut);
    place_points(cut, grid, self->points);
    DWORD *indices = self->indices;
    for (int v = 0; v < grid.v; v++) {
        for (int u = 0, cells = grid.u - (cut->sides == 3 ? v : 0); u < cells; u++) {
            DWORD next = point_at(cut, grid, u + 1, v), under = point_at(cut, grid, u, v + 1);
            indices = add_face(indices, point_at(cut, grid, u, v), next, under);
            if (cut->sides == 4 || u + 1 < cells)
                indices = add_face(indices, next, point_at(cut, grid, u + 1, v + 1), under);
        }
    }
    return true;
}

void nf_pattern_free(nf_pattern *self)
{
    nf_free(self->points);
    nf_free(self->indices);
}
