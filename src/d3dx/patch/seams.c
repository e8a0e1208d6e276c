#include "d3dx/patch/seams.h"

#include "base/memory.h"
#include "base/random.h"

/* The control vertices that shape a side. For a spline those are all the rows but the furthest. Either way, a
 * neighbour lists the same ones backwards. */
typedef struct border {
    int count;
    DWORD vertices[NF_PATCH_MAX_CONTROLS];
} border;

static void list_border(const nf_patches *patches, const DWORD *points, DWORD number, border *out)
{
    const nf_patch_shape *shape = &patches->shape;
    const DWORD *indices = patches->net.indices + (size_t)(number / shape->sides) * shape->size;
    int side = (int)(number % shape->sides), rows = shape->info.Basis == D3DBASIS_BEZIER ? 1 : shape->degree;
    nf_patch_place turn = nf_patch_corner(shape->sides, side + 1),
                   next = nf_patch_corner(shape->sides, side + 2);
    out->count = 0;
    for (int row = 0; row < rows; row++) {
        for (int step = 0; step <= shape->degree; step++) {
            nf_patch_place place = nf_patch_along(shape->sides, side, shape->degree, step);
            place = (nf_patch_place){place.u + row * (next.u - turn.u), place.v + row * (next.v - turn.v)};
            DWORD vertex = indices[nf_patch_control(shape, place)];
            out->vertices[out->count++] = points ? points[vertex] : vertex;
        }
    }
}

static bool is_reverse(const border *self, const border *other)
{
    for (int i = 0; i < self->count; i++)
        if (self->vertices[i] != other->vertices[self->count - 1 - i])
            return false;
    return true;
}

static size_t hash(const border *self, bool backwards)
{
    uint64_t sum = 0;
    for (int i = 0; i < self->count; i++)
        sum = nf_random_mix(sum + 1 + self->vertices[backwards ? self->count - 1 - i : i]);
    return (size_t)sum;
}

/* Takes the side that meets this border out of a list of those that are waiting. */
static DWORD take_partner(const nf_patches *patches, const DWORD *points, const border *own, DWORD *link,
                          DWORD *links)
{
    enum { LONGEST_SEARCH = 256 }; /* only a pile of copies of one patch makes a list that long */
    for (int tried = 0; *link != NF_NONE && tried < LONGEST_SEARCH; link = &links[*link], tried++) {
        DWORD side = *link;
        border other;
        list_border(patches, points, side, &other);
        if (is_reverse(own, &other)) {
            *link = links[side];
            return side;
        }
    }
    return NF_NONE;
}

DWORD *nf_seams_find(const nf_patches *patches, const DWORD *points)
{
    DWORD count = patches->net.face_count * patches->shape.sides;
    size_t size = 1;
    while (size < count)
        size *= 2;
    DWORD *seams = nf_numbers_none(count), *links = nf_numbers_none(count), *buckets = nf_numbers_none(size);
    if (!links || !buckets) {
        nf_free(seams);
        seams = NULL;
    }
    for (DWORD side = 0; seams && points && side < count; side++) {
        border own;
        list_border(patches, points, side, &own);
        if (is_reverse(&own, &own))
            continue; /* it has shrunk to a point */
        seams[side] = take_partner(patches, points, &own, &buckets[hash(&own, true) & (size - 1)], links);
        if (seams[side] != NF_NONE) {
            seams[seams[side]] = side;
        } else {
            DWORD *bucket = &buckets[hash(&own, false) & (size - 1)];
            links[side] = *bucket;
            *bucket = side;
        }
    }
    nf_free(links);
    nf_free(buckets);
    return seams;
}

bool nf_seam_is_shared(const nf_patches *patches, DWORD side, DWORD other)
{
    border own, theirs;
    list_border(patches, NULL, side, &own);
    list_border(patches, NULL, other, &theirs);
    return is_reverse(&own, &theirs);
}
