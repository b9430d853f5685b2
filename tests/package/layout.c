/* What programs that are already built rely on. A struct may gain fields at its end if the library
 * owns it or if it holds its own size; any other has reserved fields to give up. */
#include <plait/generated.h>

#define AT(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #type "." #field)

_Static_assert(sizeof(plait_view) == 96 && sizeof(plait_cost) == 64, "frozen sizes");
_Static_assert(sizeof(plait_parameter) == 88, "frozen sizes");
_Static_assert(sizeof(plait_flat_operand) == 24, "an array's element");
_Static_assert(PLAIT_ERR_EXCHANGE == 9 && PLAIT_I64 == 10, "enumerators are added at the end");
_Static_assert(PLAIT_CL_MEM == 3 && PLAIT_LIST == 6, "enumerators are added at the end");
AT(plait_view, length, 16);
AT(plait_view, offsets, 48);
AT(plait_view, type, 72);
AT(plait_view, base, 75);
AT(plait_cost, flops, 16);
AT(plait_parameter, indexed_by, 52);
AT(plait_info, units, 24);
AT(plait_info, cache_bytes, 40);
AT(plait_info, native_queue, 88);
AT(plait_packet, is_sum, 16);
AT(plait_exchange, size, 0);
AT(plait_exchange, release, 32);
AT(plait_generated, size, 0);
AT(plait_generated, stamp, 32);
AT(plait_generated, loops, 40);
