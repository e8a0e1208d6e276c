#include <ninefold/camera.h>

#include "base/checked.h"

#include <math.h>

/* Short of straight up or down, where "level" would have no direction. */
#define STEEPEST_PITCH D3DXToRadian(89.0f)

static const D3DXVECTOR3 world_up = {0, 1, 0};

nf_camera nf_camera_defaults(void)
{
    return (nf_camera){.kind = NF_CAMERA_LAND,
                       .right = {1, 0, 0},
                       .up = {0, 1, 0},
                       .look = {0, 0, 1},
                       .field_of_view = D3DX_PI / 4,
                       .aspect = 16.0f / 9,
                       .near_plane = 1,
                       .far_plane = 1000};
}

static void add_scaled(D3DXVECTOR3 *sum, const D3DXVECTOR3 *vector, float scale)
{
    *sum = (D3DXVECTOR3){sum->x + vector->x * scale, sum->y + vector->y * scale, sum->z + vector->z * scale};
}

/* Rounding would otherwise skew the axes a little more with every turn. */
static void square_axes(nf_camera *camera)
{
    D3DXVec3Normalize(&camera->look, &camera->look);
    D3DXVec3Cross(&camera->up, &camera->look, &camera->right);
    D3DXVec3Normalize(&camera->up, &camera->up);
    D3DXVec3Cross(&camera->right, &camera->up, &camera->look);
}

/* The level direction to the camera's right. Looking straight up or down keeps the present one. */
static D3DXVECTOR3 level_right(const nf_camera *camera)
{
    D3DXVECTOR3 right = {camera->look.z, 0, -camera->look.x};
    if (D3DXVec3LengthSq(&right) < 1e-12f)
        right = (D3DXVECTOR3){camera->right.x, 0, camera->right.z};
    if (D3DXVec3LengthSq(&right) < 1e-12f)
        right = (D3DXVECTOR3){1, 0, 0};
    D3DXVec3Normalize(&right, &right);
    return right;
}

void nf_camera_look_at(nf_camera *camera, const D3DXVECTOR3 *target)
{
    D3DXVECTOR3 look = *target;
    add_scaled(&look, &camera->position, -1);
    if (!(D3DXVec3LengthSq(&look) > 0))
        return;
    D3DXVec3Normalize(&camera->look, &look);
    camera->right = level_right(camera);
    square_axes(camera);
}

void nf_camera_walk(nf_camera *camera, float distance)
{
    D3DXVECTOR3 right = level_right(camera), ahead = {-right.z, 0, right.x};
    add_scaled(&camera->position, camera->kind == NF_CAMERA_LAND ? &ahead : &camera->look, distance);
}

void nf_camera_strafe(nf_camera *camera, float distance)
{
    D3DXVECTOR3 right = camera->kind == NF_CAMERA_LAND ? level_right(camera) : camera->right;
    add_scaled(&camera->position, &right, distance);
}

void nf_camera_fly(nf_camera *camera, float distance)
{
    add_scaled(&camera->position, camera->kind == NF_CAMERA_LAND ? &world_up : &camera->up, distance);
}

static void turn(nf_camera *camera, D3DXVECTOR3 axis, float angle)
{
    D3DXMATRIX rotation;
    D3DXMatrixRotationAxis(&rotation, &axis, angle);
    D3DXVec3TransformNormal(&camera->look, &camera->look, &rotation);
    D3DXVec3TransformNormal(&camera->right, &camera->right, &rotation);
    if (camera->kind == NF_CAMERA_LAND)
        camera->right = level_right(camera);
    square_axes(camera);
}

void nf_camera_yaw(nf_camera *camera, float angle)
{
    turn(camera, camera->kind == NF_CAMERA_LAND ? world_up : camera->up, angle);
}

void nf_camera_pitch(nf_camera *camera, float angle)
{
    if (camera->kind == NF_CAMERA_AIRCRAFT) {
        turn(camera, camera->right, angle);
        return;
    }
    float pitch = -asinf(NF_CLAMP(camera->look.y, -1.0f, 1.0f));
    turn(camera, level_right(camera), NF_CLAMP(pitch + angle, -STEEPEST_PITCH, STEEPEST_PITCH) - pitch);
}

void nf_camera_roll(nf_camera *camera, float angle)
{
    if (camera->kind == NF_CAMERA_AIRCRAFT)
        turn(camera, camera->look, angle);
}

D3DXMATRIX nf_camera_view(const nf_camera *camera)
{
    const D3DXVECTOR3 *axes[] = {&camera->right, &camera->up, &camera->look};
    D3DXMATRIX view;
    D3DXMatrixIdentity(&view);
    for (int i = 0; i < 3; i++) {
        view.m[0][i] = axes[i]->x;
        view.m[1][i] = axes[i]->y;
        view.m[2][i] = axes[i]->z;
        view.m[3][i] = -D3DXVec3Dot(axes[i], &camera->position);
    }
    return view;
}

D3DXMATRIX nf_camera_projection(const nf_camera *camera)
{
    D3DXMATRIX projection;
    D3DXMatrixPerspectiveFovLH(&projection, camera->field_of_view, camera->aspect, camera->near_plane,
                               camera->far_plane);
    return projection;
}

HRESULT nf_camera_apply(const nf_camera *camera, IDirect3DDevice9 *device)
{
    D3DXMATRIX view = nf_camera_view(camera), projection = nf_camera_projection(camera);
    HRESULT hr = IDirect3DDevice9_SetTransform(device, D3DTS_VIEW, &view);
    return FAILED(hr) ? hr : IDirect3DDevice9_SetTransform(device, D3DTS_PROJECTION, &projection);
}

nf_ray nf_camera_ray(const nf_camera *camera, float x, float y, float width, float height)
{
    float half_height = tanf(camera->field_of_view / 2);
    nf_ray ray = {camera->position, camera->look};
    add_scaled(&ray.direction, &camera->right, (2 * x / width - 1) * half_height * camera->aspect);
    add_scaled(&ray.direction, &camera->up, (1 - 2 * y / height) * half_height);
    D3DXVec3Normalize(&ray.direction, &ray.direction);
    return ray;
}

nf_frustum nf_camera_frustum(const nf_camera *camera)
{
    D3DXMATRIX view = nf_camera_view(camera), projection = nf_camera_projection(camera), to_clip;
    return nf_frustum_from_matrix(D3DXMatrixMultiply(&to_clip, &view, &projection));
}

nf_frustum nf_frustum_from_matrix(const D3DXMATRIX *to_clip)
{
    static const D3DXPLANE clip_planes[] = {{1, 0, 0, 1},  {-1, 0, 0, 1}, {0, 1, 0, 1},
                                            {0, -1, 0, 1}, {0, 0, 1, 0},  {0, 0, -1, 1}};
    D3DXMATRIX transposed;
    D3DXMatrixTranspose(&transposed, to_clip);
    nf_frustum frustum;
    for (size_t i = 0; i < NF_COUNT(clip_planes); i++) {
        D3DXPlaneTransform(&frustum.planes[i], &clip_planes[i], &transposed);
        D3DXPlaneNormalize(&frustum.planes[i], &frustum.planes[i]);
    }
    return frustum;
}

bool nf_plane_sees_box(const D3DXPLANE *plane, const D3DXVECTOR3 *low, const D3DXVECTOR3 *high)
{
    D3DXVECTOR3 farthest_in = {plane->a > 0 ? high->x : low->x, plane->b > 0 ? high->y : low->y,
                               plane->c > 0 ? high->z : low->z};
    return D3DXPlaneDotCoord(plane, &farthest_in) >= 0;
}

bool nf_frustum_sees_box(const nf_frustum *frustum, const D3DXVECTOR3 *low, const D3DXVECTOR3 *high)
{
    for (size_t i = 0; i < NF_COUNT(frustum->planes); i++)
        if (!nf_plane_sees_box(&frustum->planes[i], low, high))
            return false;
    return true;
}

bool nf_frustum_sees_sphere(const nf_frustum *frustum, const D3DXVECTOR3 *centre, float radius)
{
    for (size_t i = 0; i < NF_COUNT(frustum->planes); i++)
        if (D3DXPlaneDotCoord(&frustum->planes[i], centre) < -radius)
            return false;
    return true;
}
