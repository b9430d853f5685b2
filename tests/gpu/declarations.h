/* Compares Plait's own declarations of a vendor's API with the vendor's header, included before.
 * A typedef that differs does not compile. */
#ifndef DECLARATIONS_H
#define DECLARATIONS_H

#define SPELLING(name) #name

#define SAME_CONSTANT(name, value) _Static_assert((name) == (value), #name " has another value");

/* A name that the header redefines, as cuda.h does cuMemAlloc, is the symbol of an older ABI.
 * `text` is the name before that. */
#define SAME_SYMBOL(text, name) \
    _Static_assert(sizeof(text) == sizeof SPELLING(name), text " is not the symbol in use");
#define SAME_TYPE(text, result, name, ...)                                              \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)), \
                   text " has another type");

#define SAME_FUNCTION(result, name, ...) \
    SAME_SYMBOL(#name, name) SAME_TYPE(#name, result, name, __VA_ARGS__)

#endif
