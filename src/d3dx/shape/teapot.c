/* The Utah teapot: Martin Newell's Bézier control points (University of Utah, 1975), with the bottom that was
 * added later, as Frank Crow published them in "The Origins of the Teapot" (IEEE CG&A, 1987).
 *
 * Every patch is symmetric, so the points are kept as profiles in the plane through spout and handle. */
#include "base/checked.h"
#include "d3dx/patch/surface.h"
#include "d3dx/shape/builder.h"

/* Six steps to a patch give D3DX's 2,256 faces. */
enum { STEPS = 6 };

/* A row of control points. That of a turned part lies on a circle of radius `x`. That of a tube runs from
 * (x, z) to (far_x, far_z), bulging sideways by `bulge`. */
typedef struct profile_row {
    float x, z, far_x, far_z, bulge;
} profile_row;

static const profile_row pot[] = {
    {1.4f, 2.4f}, {1.3375f, 2.53125f}, {1.4375f, 2.53125f}, {1.5f, 2.4f},  {1.75f, 1.875f}, {2, 1.35f},
    {2, 0.9f},    {2, 0.45f},          {1.5f, 0.225f},      {1.5f, 0.15f}, {1.5f, 0.075f},  {1.425f, 0},
    {0, 0},
};

static const profile_row lid[] = {
    {0, 3.15f}, {0.8f, 3.15f}, {0, 2.85f}, {0.2f, 2.7f}, {0.4f, 2.55f}, {1.3f, 2.55f}, {1.3f, 2.4f},
};

static const profile_row handle[] = {
    {-1.6f, 2.025f, -1.5f, 2.25f, 0.3f}, {-2.3f, 2.025f, -2.5f, 2.25f, 0.3f},
    {-2.7f, 2.025f, -3, 2.25f, 0.3f},    {-2.7f, 1.8f, -3, 1.8f, 0.3f},
    {-2.7f, 1.575f, -3, 1.35f, 0.3f},    {-2.5f, 1.125f, -2.65f, 0.9375f, 0.3f},
    {-2, 0.9f, -1.9f, 0.6f, 0.3f},
};

static const profile_row spout[] = {
    {1.7f, 1.425f, 1.7f, 0.6f, 0.66f},       {2.6f, 1.425f, 3.1f, 0.825f, 0.66f},
    {2.3f, 2.1f, 2.4f, 2.025f, 0.25f},       {2.7f, 2.4f, 3.3f, 2.4f, 0.25f},
    {2.8f, 2.475f, 3.525f, 2.49375f, 0.25f}, {2.9f, 2.475f, 3.45f, 2.5125f, 0.15f},
    {2.8f, 2.4f, 3.2f, 2.4f, 0.15f},
};

static const struct part {
    const profile_row *rows;
    int patches_along, patches_around;
} parts[] = {{pot, 4, 4}, {lid, 2, 4}, {handle, 2, 2}, {spout, 2, 2}};

/* In Newell's axes: z is up. */
static void find_control_points(const profile_row *row, int patch_around, D3DXVECTOR4 points[4])
{
    if (row->bulge == 0) {
        const float arc = 0.56f, r = row->x;
        const nf_vec3 quarter[4] = {{r, 0}, {r, -arc * r}, {arc * r, -r}, {0, -r}};
        for (int i = 0; i < 4; i++) {
            points[i] = (D3DXVECTOR4){quarter[i].x, quarter[i].y, row->z};
            for (int turn = 0; turn < patch_around; turn++)
                points[i] = (D3DXVECTOR4){points[i].y, -points[i].x, row->z};
        }
        return;
    }
    for (int i = 0; i < 4; i++) {
        bool is_far = (i >= 2) != patch_around;
        float y = i == 0 || i == 3 ? 0 : patch_around ? row->bulge : -row->bulge;
        points[i] = is_far ? (D3DXVECTOR4){row->far_x, y, row->far_z} : (D3DXVECTOR4){row->x, y, row->z};
    }
}

/* D3DX's teapot is half Newell's size, with Y up, and the mean of its vertices is the origin. */
static DWORD add_vertex(nf_shape_builder *shape, nf_vec3 point, nf_vec3 normal)
{
    return nf_shape_add_vertex(shape,
                               (nf_vec3){point.x / 2 - 0.021241f, point.z / 2 - 0.869318f, -point.y / 2},
                               (nf_vec3){normal.x, normal.z, -normal.y});
}

/* Returns how many vertices the ring has: one, where it closes at a pole. */
static DWORD add_ring(nf_shape_builder *shape, const struct part *part, int step)
{
    int patch = NF_MIN(step / STEPS, part->patches_along - 1);
    const profile_row *rows = part->rows + 3 * patch, *end = &part->rows[3 * (step / STEPS)];
    if (step % STEPS == 0 && end->x == 0) {
        add_vertex(shape, (nf_vec3){0, 0, end->z}, (nf_vec3){0, 0, step == 0 ? 1 : -1});
        return 1;
    }
    DWORD count = (DWORD)part->patches_around * STEPS;
    nf_patch_shape bicubic;
    nf_patch_shape_set(&bicubic, (D3DXPATCHINFO){D3DXPATCHMESH_RECT, D3DDEGREE_CUBIC, D3DBASIS_BEZIER});
    for (DWORD i = 0; i < count; i++) {
        D3DXVECTOR4 net[16];
        for (int row = 0; row < 4; row++)
            find_control_points(&rows[row], (int)i / STEPS, net + 4 * row);
        double u = (double)(i % STEPS) / STEPS, v = (double)(step - patch * STEPS) / STEPS;
        nf_patch_sample sample;
        nf_patch_weigh(&bicubic, u, v, &sample);
        add_vertex(shape, nf_vec3_from4(nf_patch_blend(&sample, NF_PATCH_VALUE, net)),
                   nf_patch_normal(&bicubic, u, v, net));
    }
    return count;
}

static void add_part(nf_shape_builder *shape, const struct part *part)
{
    DWORD above = shape->vertex_count, above_count = add_ring(shape, part, 0);
    for (int step = 1; step <= part->patches_along * STEPS; step++) {
        DWORD below = above + above_count, below_count = add_ring(shape, part, step);
        DWORD around = NF_MAX(above_count, below_count);
        for (DWORD i = 0; i < around; i++) {
            DWORD next = i + 1 < around ? i + 1 : 0;
            DWORD here = above + (above_count > 1 ? i : 0), under_next = below + (below_count > 1 ? next : 0);
            if (above_count > 1)
                nf_shape_add_face(shape, here, above + next, under_next);
            if (below_count > 1)
                nf_shape_add_face(shape, here, under_next, below + i);
        }
        above = below;
        above_count = below_count;
    }
}

HRESULT WINAPI D3DXCreateTeapot(IDirect3DDevice9 *device, ID3DXMesh **out, ID3DXBuffer **adjacency)
{
    nf_shape_builder shape = {0};
    for (size_t i = 0; i < NF_COUNT(parts); i++)
        add_part(&shape, &parts[i]);
    return nf_shape_finish(&shape, device, out, adjacency);
}
