/* Compares Plait's own declarations of a vendor's API with the vendor's header, included before.
 * A typedef that differs does not compile. */
#ifndef DECLARATIONS_H
#define DECLARATIONS_H

#define SPELLING(name) #name

#define SAME_CONSTANT(name, value) _Static_assert((name) == (value), #name " has another value");

/* A name that the header redefines, as cuda.h does cuMemAlloc, is the symbol of an older ABI. */
#define SAME_FUNCTION(result, name, ...)                                                      \
    _Static_assert(sizeof #name == sizeof SPELLING(name), #name " is not the symbol in use"); \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)),       \
                   #name " has another type");

#endif
