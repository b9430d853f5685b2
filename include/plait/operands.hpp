/* Typed views for C++17, and how containers become them. Include <plait/plait.hpp>. */
#ifndef PLAIT_OPERANDS_HPP
#define PLAIT_OPERANDS_HPP

#include <plait/plait.h>

#include <array>
#include <complex>
#include <cstdint>
#include <iterator>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

/* The C functions take a void pointer, and so the wrong kind of complex number too. */
plait_view plait_c32(const std::complex<double> *, int64_t) = delete;
plait_view plait_c64(const std::complex<float> *, int64_t) = delete;

namespace plait
{

/* What every failed call throws. what() names the function, the argument and the cause. */
class error : public std::runtime_error
{
public:
    error(plait_status status, const std::string &message) : runtime_error(message), status_(status)
    {
    }
    plait_status status() const noexcept
    {
        return status_;
    }

private:
    plait_status status_;
};

namespace detail
{
[[noreturn, gnu::cold, gnu::noinline]] inline void fail(plait_status status)
{
    throw error(status, plait_last_error());
}
} // namespace detail

/* Throws if a function of the C API has failed. */
inline void check(plait_status status)
{
    if (status != PLAIT_OK)
        detail::fail(status);
}

/* The bits of the half types. */
enum class f16 : std::uint16_t {};
enum class bf16 : std::uint16_t {};

/* The plait_type of an element, or 0. Specialise it for a type of your own, such as __half. */
template <class T>
inline constexpr int type_of = !std::is_integral_v<T> || !std::is_signed_v<T> ? 0
                               : sizeof(T) == 4                               ? PLAIT_I32
                               : sizeof(T) == 8                               ? PLAIT_I64
                                                                              : 0;
template <> inline constexpr int type_of<void> = 0;
template <> inline constexpr int type_of<f16> = PLAIT_F16;
template <> inline constexpr int type_of<bf16> = PLAIT_BF16;
template <> inline constexpr int type_of<float> = PLAIT_F32;
template <> inline constexpr int type_of<double> = PLAIT_F64;
template <> inline constexpr int type_of<std::complex<float>> = PLAIT_C32;
template <> inline constexpr int type_of<std::complex<double>> = PLAIT_C64;

/* A plait_view that knows its elements, and whether they are const. It owns nothing. */
template <class T> class view
{
    static constexpr plait_type type = plait_type(type_of<std::remove_cv_t<T>>);
    static_assert(type != 0, "Plait has no such element type");

public:
    view(T *data, std::int64_t length, plait_memory memory = PLAIT_HOST)
        : raw_(plait_vector(memory, type, data, length))
    {
    }

    /* Of a std::vector, a std::array, a span or a C array. */
    template <class Range, class = std::enable_if_t<std::is_convertible_v<
                               decltype(std::data(std::declval<Range &>())), T *>>>
    view(Range &&range) // NOLINT(bugprone-forwarding-reference-overload): a view is no range
        : view(std::data(range), std::int64_t(std::size(range)))
    {
    }

    /* Of any view of the C API. Throws if it has another type. */
    explicit view(const plait_view &raw) : raw_(raw)
    {
        if (raw.type != type)
            throw error(PLAIT_ERR_TYPE, std::string("plait::view: the view holds ") +
                                            plait_type_name(plait_type(raw.type)) + ", not " +
                                            plait_type_name(type));
    }

    operator view<const T>() const
    {
        return view<const T>(raw_);
    }
    const plait_view &raw() const noexcept
    {
        return raw_;
    }
    std::int64_t size() const noexcept
    {
        return raw_.length;
    }

    /* As plait_slice, plait_at and the others of <plait/view.h>. */
    view slice(std::int64_t first, std::int64_t length, std::int64_t step = 1) const
    {
        return view(plait_slice(raw_, first, length, step));
    }
    view at(std::int64_t i) const
    {
        return view(plait_at(raw_, i));
    }
    view reverse() const
    {
        return view(plait_reverse(raw_));
    }
    view from_one() const
    {
        return view(plait_from_one(raw_));
    }
    view split(std::int64_t count) const
    {
        return view(plait_split(raw_, count));
    }
    view batch(std::int64_t count, std::int64_t stride) const
    {
        return view(plait_batch(raw_, count, stride));
    }

private:
    plait_view raw_;
};

template <class Range>
view(Range &&) -> view<std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>>;

template <class T> class vector;

namespace detail
{

template <class X> using bare = std::remove_cv_t<std::remove_reference_t<X>>;

template <class X> inline constexpr bool is_value = std::is_arithmetic_v<X> || type_of<X> != 0;
template <class X> inline constexpr bool is_raw = std::is_same_v<bare<X>, plait_view>;

/* What an argument holds. Its `depth` is 0 for a number, 1 for a vector and 2 for a list. */
template <class Element, int Depth> struct holds {
    using element = Element;
    static constexpr int depth = Depth;
};

template <class T> holds<T, 1> look_into(const view<T> &);
template <class T> holds<T, 1> look_into(vector<T> &);
template <class T> holds<const T, 1> look_into(const vector<T> &);
holds<void, 1> look_into(const plait_view &);

template <class X, class = void> inline constexpr bool is_range = false;
template <class X>
inline constexpr bool is_range<X, std::void_t<decltype(std::data(std::declval<X &>()))>> = true;

template <class X> auto examine()
{
    using Y = std::remove_reference_t<X>;
    if constexpr (is_range<Y>) {
        using member = decltype(examine<decltype(*std::data(std::declval<Y &>()))>());
        return holds<typename member::element, member::depth + 1>();
    } else if constexpr (std::is_pointer_v<Y>) {
        return holds<std::remove_pointer_t<Y>, 0>();
    } else if constexpr (is_value<bare<X>>) {
        return holds<Y, 0>();
    } else {
        return decltype(look_into(std::declval<Y &>()))();
    }
}

template <class X> using element = typename decltype(examine<X>())::element;
template <class X> inline constexpr int depth = decltype(examine<X>())::depth;

/* A number that is no variable cannot be written, and neither can what is const. */
template <class X>
inline constexpr bool is_writable =
    !std::is_const_v<element<X>> && (std::is_lvalue_reference_v<X> || !is_value<bare<X>>);

/* The memory of an argument that is not a list. */
template <class X> plait_view place_of(X &x)
{
    if constexpr (is_raw<X>)
        return x;
    else if constexpr (is_range<X>)
        return view<element<X>>(x).raw();
    else if constexpr (std::is_pointer_v<X>)
        return view<element<X>>(x, 1).raw();
    else if constexpr (is_value<bare<X>>)
        return view<X>(&x, 1).raw();
    else
        return x.raw();
}

/* The same, but a number is an immediate. */
template <class X> plait_view value_of(X &x)
{
    if constexpr (std::is_arithmetic_v<X>)
        return plait_val(double(x));
    else if constexpr (std::is_convertible_v<X, std::complex<double>>)
        return plait_cval(double(x.real()), double(x.imag()));
    else
        return place_of(x);
}

/* The views of a list's members. A short list allocates nothing. */
class members
{
public:
    template <class List> explicit members(List &list) : count_(std::size(list))
    {
        if (count_ > few_.size())
            many_.resize(count_);
        plait_view *to = many_.empty() ? few_.data() : many_.data();
        for (auto &member : list)
            *to++ = place_of(member);
    }

    operator plait_view() const
    {
        return plait_list(many_.empty() ? few_.data() : many_.data(), std::int64_t(count_));
    }

private:
    std::size_t count_;
    std::array<plait_view, 16> few_;
    std::vector<plait_view> many_;
};

enum shape { scalar, vector_of_elements, list_of_vectors };

/* The view for a parameter of this shape, or what converts to it. */
template <shape Shape, bool Writes, class X> auto pass(X &&x)
{
    static_assert(!Writes || is_writable<X>, "an output of the kernel is const, or no variable");
    static_assert(Shape != scalar || depth<X> < 2, "a scalar of the kernel is given a list");
    static_assert(Shape != vector_of_elements || depth<X> == 1,
                  "the kernel needs a vector here; give a pointer as plait::view(pointer, length)");
    static_assert(Shape != list_of_vectors || depth<X> == 2 || is_raw<X>,
                  "the kernel needs a list of vectors here, such as plait::list(x, y)");
    if constexpr (depth<X> == 2)
        return members(x);
    else if constexpr (Writes)
        return place_of(x);
    else
        return value_of(x);
}

/* ---- The types of returned results ---- */

template <class X> constexpr int type_in()
{
    static_assert(!std::is_void_v<element<X>>,
                  "a plait_view has no C++ type, so give the results as arguments");
    return type_of<std::remove_cv_t<element<X>>>;
}

template <class... X>
inline constexpr bool has_double = ((type_in<X>() == PLAIT_F64 || type_in<X>() == PLAIT_C64) ||
                                    ...);

template <class... X>
inline constexpr bool has_complex = ((type_in<X>() >= PLAIT_C16 && type_in<X>() <= PLAIT_C64) ||
                                     ...);

template <bool IsDouble, bool IsComplex, class Real = std::conditional_t<IsDouble, double, float>>
using number = std::conditional_t<IsComplex, std::complex<Real>, Real>;

} // namespace detail

/* A list of the vectors that are named. They share one element type. */
template <class First, class... Rest> auto list(First &&first, Rest &&...rest)
{
    using T = detail::element<First>;
    static_assert((std::is_same_v<const T, const detail::element<Rest>> && ...),
                  "the members of a list have one element type");
    using member = view<std::conditional_t<(detail::is_writable<Rest> && ...), T, const T>>;
    return std::array<member, 1 + sizeof...(Rest)>{member(detail::place_of(first)),
                                                   member(detail::place_of(rest))...};
}

} // namespace plait

#endif
