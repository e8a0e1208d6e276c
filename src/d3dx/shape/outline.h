/* A glyph's outline as closed polygons, with the points that D3DX's 3D text would have. */
#ifndef NF_D3DX_SHAPE_OUTLINE_H
#define NF_D3DX_SHAPE_OUTLINE_H

#include "platform/font.h"

#include <d3dx9.h>

/* How the sides of an extruded glyph are shaded at a point. */
typedef enum nf_joint {
    NF_JOINT_CORNER,
    NF_JOINT_SMOOTH,
    NF_JOINT_INTO_CURVE,   /* smooth, with the normal of the straight side before it */
    NF_JOINT_OUT_OF_CURVE, /* smooth, with the normal of the straight side after it */
} nf_joint;

typedef struct nf_contour_point {
    D3DXVECTOR2 at;
    nf_joint joint;
    bool curve_before, curve_after, is_control;
} nf_contour_point;

/* Outer contours run clockwise, and holes the other way. Each has at least three points. */
typedef struct nf_contour {
    DWORD first, count;
} nf_contour;

/* A zeroed one is ready, and may be traced into again and again. */
typedef struct nf_text_outline {
    nf_contour_point *points;
    nf_contour *contours;
    size_t point_capacity, contour_capacity;
    DWORD point_count, contour_count;
} nf_text_outline;

/* No point is further than `deviation` from the true curve. */
HRESULT nf_outline_trace(nf_text_outline *outline, nf_font *font, nf_glyph glyph, float deviation,
                         nf_outline_box *box);
void nf_outline_free(nf_text_outline *outline);

/* Clockwise triangles that fill the outline, as numbers of its points, in an array for nf_free. */
HRESULT nf_outline_fill(const nf_text_outline *outline, DWORD **indices, DWORD *index_count);

#endif
