/* Sites: vectors whose elements come in groups of up to 64 components, and block fixed point.
 * Include <plait/plait.h>, not this file.
 *
 * For a parameter written `x[12]`, a plain view of 12 n elements is n sites, one after another. The
 * views below say more. They keep the number of components in `reserved32`. */
#ifndef PLAIT_SITES_H
#define PLAIT_SITES_H

#include <plait/view.h>

enum { PLAIT_MAX_COMPONENTS = 64 };

/* Sites whose component 0 is `first`, and whose component c lies c * gap elements further on in
 * memory. The view's length counts sites, and plait_slice and plait_reverse take whole ones. */
static inline plait_view plait_sites(plait_view first, int components, int64_t gap)
{
    first.reserved32 = components > 0 ? (uint32_t)components : UINT32_MAX;
    first.reserved[1] = gap;
    return first;
}

/* The elements of `v` as sites that lie one after another: x y z x y z. If they are no whole number
 * of sites, the view has a negative length, which every call refuses. */
static inline plait_view plait_interleaved(plait_view v, int components)
{
    const int64_t gap = v.inc;
    if (components > 0 && v.length > 0) {
        v.length = v.length % components == 0 ? v.length / components : -v.length;
        v.inc *= components;
    }
    return plait_sites(v, components, gap);
}

/* The same for components that lie one after another: x x y y z z. */
static inline plait_view plait_apart(plait_view v, int components)
{
    v.length = plait_interleaved(v, components).length;
    return plait_sites(v, components, v.length * v.inc);
}

/* A vector in block fixed point. `integers` has the type PLAIT_Q16, PLAIT_Q8, PLAIT_CQ16 or
 * PLAIT_CQ8, and each site of `components` elements has one f32 in `scales`, which multiplies them.
 * Both are contiguous and in the same kind of memory. The view's length counts elements. Cut it
 * between sites with plait_slice, plait_split or plait_batch, and its scales follow. */
static inline plait_view plait_fixed(plait_view integers, plait_view scales, int components)
{
    const int fits = scales.type == PLAIT_F32 && scales.memory == integers.memory &&
                     scales.layout == PLAIT_SINGLE && (scales.inc == 1 || scales.length < 2) &&
                     scales.length >= 0 && !scales.reserved32 && !scales.reserved[0];
    integers.value[0] = (double)scales.offset * components - (double)integers.offset;
    integers.value[1] = fits ? (double)scales.offset + (double)scales.length : -1;
    return plait_sites(integers, components, (int64_t)(intptr_t)scales.data);
}

#endif
