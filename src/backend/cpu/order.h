/* Puts a tile's cut-out shapes, such as trees and fences, nearest first. They must be shaded before they can
 * hide anything, so their order decides how much is shaded in vain. */
#ifndef NF_BACKEND_CPU_ORDER_H
#define NF_BACKEND_CPU_ORDER_H

#include "backend/cpu/pass.h"

/* Moves only shapes of commands that are `sortable`, and never past one that they could tie with. */
void nf_order_shapes(const nf_shape **shapes, size_t count);

#endif
