/* Three-component vectors by value, for formulas that read badly through D3DX's pointers. */
#ifndef NF_D3DX_MATH_VEC3_H
#define NF_D3DX_MATH_VEC3_H

#include <d3dx9.h>

typedef D3DXVECTOR3 nf_vec3;

static inline nf_vec3 nf_vec3_from4(D3DXVECTOR4 a)
{
    return (nf_vec3){a.x, a.y, a.z};
}

static inline nf_vec3 nf_vec3_add(nf_vec3 a, nf_vec3 b)
{
    return (nf_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline nf_vec3 nf_vec3_subtract(nf_vec3 a, nf_vec3 b)
{
    return (nf_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline nf_vec3 nf_vec3_scale(nf_vec3 a, float scale)
{
    return (nf_vec3){a.x * scale, a.y * scale, a.z * scale};
}

static inline nf_vec3 nf_vec3_add_scaled(nf_vec3 a, nf_vec3 b, float scale)
{
    return nf_vec3_add(a, nf_vec3_scale(b, scale));
}

static inline float nf_vec3_dot(nf_vec3 a, nf_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline nf_vec3 nf_vec3_cross(nf_vec3 a, nf_vec3 b)
{
    return (nf_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float nf_vec3_length(nf_vec3 a)
{
    return sqrtf(nf_vec3_dot(a, a));
}

/* The zero vector stays zero. */
static inline nf_vec3 nf_vec3_normalize(nf_vec3 a)
{
    float length = nf_vec3_length(a);
    return length == 0 ? (nf_vec3){0, 0, 0} : (nf_vec3){a.x / length, a.y / length, a.z / length};
}

/* Towards the side from which the triangle looks clockwise, and twice as long as its area. */
static inline nf_vec3 nf_triangle_normal(nf_vec3 a, nf_vec3 b, nf_vec3 c)
{
    return nf_vec3_cross(nf_vec3_subtract(b, a), nf_vec3_subtract(c, a));
}

#endif
