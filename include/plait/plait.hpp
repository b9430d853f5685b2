/* Plait for C++17: each built-in as plait::NAME(ctx, ...), on containers and typed views. What is
 * made here frees itself, in any order, and a failure throws plait::error. The rules are those of
 * <plait/plait.h>, whose functions take a plait::context too. */
#ifndef PLAIT_HPP
#define PLAIT_HPP

#include <plait/operands.hpp>

#include <initializer_list>
#include <memory>
#include <tuple>

namespace plait
{

/* A device and its queue. Copies share it, and it closes with the last thing that uses it. */
class context
{
public:
    /* As plait_open. */
    explicit context(const char *device = nullptr)
    {
        plait_context *opened = nullptr;
        check(plait_open(device, &opened));
        shared_.reset(opened, plait_close);
    }
    explicit context(const std::string &device) : context(device.c_str())
    {
    }

    /* Takes over a context of the C API, such as one from plait_open_opencl. */
    static context adopt(plait_context *opened)
    {
        return context(opened, plait_close);
    }

    operator plait_context *() const noexcept
    {
        return shared_.get();
    }
    const plait_info &info() const
    {
        return *plait_get_info(*this);
    }
    void wait() const
    {
        check(plait_wait(*this));
    }
    void set_reproducible(bool on) const
    {
        check(plait_set_reproducible(*this, on));
    }
    void set_deferred(bool on) const
    {
        check(plait_set_deferred(*this, on));
    }
    void flush() const
    {
        check(plait_flush(*this));
    }

private:
    context(plait_context *opened, void (*close)(plait_context *)) : shared_(opened, close)
    {
    }

    std::shared_ptr<plait_context> shared_;
};

/* Copies between contiguous vectors of one type and length, each on the host or the device. */
template <class From, class To> void transfer(plait_context *ctx, From &&from, To &&to)
{
    check(plait_transfer(ctx, detail::place_of(from),
                         detail::pass<detail::scalar, true>(std::forward<To>(to))));
}

/* Elements in the memory of a context's device. It moves, and is not copied. */
template <class T> class vector
{
public:
    /* Uninitialised. */
    vector(const context &ctx, std::int64_t length) : ctx_(ctx)
    {
        check(plait_alloc(ctx, plait_type(type_of<T>), length, &raw_));
    }

    /* A copy of elements on the host. */
    template <class Range, class = std::enable_if_t<detail::is_range<Range>>>
    vector(const context &ctx, const Range &elements)
        : vector(ctx, std::int64_t(std::size(elements)))
    {
        transfer(ctx, plait::view<const T>(elements), *this);
    }

    vector(vector &&other) noexcept
        : ctx_(std::move(other.ctx_)), raw_(std::exchange(other.raw_, empty()))
    {
    }
    vector &operator=(vector &&other) noexcept
    {
        std::swap(ctx_, other.ctx_);
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~vector()
    {
        if (raw_.data)
            plait_free(ctx_, &raw_);
    }

    plait::view<T> view()
    {
        return plait::view<T>(raw_);
    }
    plait::view<const T> view() const
    {
        return plait::view<const T>(raw_);
    }
    const plait_view &raw() const noexcept
    {
        return raw_;
    }
    std::int64_t size() const noexcept
    {
        return raw_.length;
    }

    /* Waits for queued work. */
    std::vector<T> to_host() const
    {
        std::vector<T> elements(static_cast<std::size_t>(size()));
        transfer(ctx_, *this, elements);
        return elements;
    }

private:
    static plait_view empty() noexcept
    {
        return plait_host(plait_type(type_of<T>), nullptr, 0);
    }

    context ctx_;
    plait_view raw_ = empty();
};

template <class Range, class = std::enable_if_t<detail::is_range<Range>>>
vector(const context &, const Range &) -> vector<std::remove_cv_t<detail::element<Range>>>;

/* A call that is checked once and run many times; see plait_bind. */
class bound
{
public:
    void operator()() const
    {
        check(plait_bound_run(shared_.get()));
    }

private:
    friend class kernel;
    template <class Owner>
    bound(plait_bound *call, const Owner &owner)
        : shared_(call, [owner](plait_bound *done) { plait_bound_free(done); })
    {
    }

    std::shared_ptr<plait_bound> shared_;
};

/* A formula that is compiled at run time. Its arguments are its parameters and then its results,
 * and a const output is found when it is called. */
class kernel
{
public:
    kernel(const context &ctx, const std::string &formula, const char *file = nullptr) : ctx_(ctx)
    {
        const plait_kernel *compiled = nullptr;
        check(plait_compile(ctx, formula.c_str(), file, &compiled));
        take(compiled);
    }

    /* The built-in of this name, so that a call of it can be bound. */
    static kernel builtin(const context &ctx, const char *name)
    {
        const plait_kernel *found = nullptr;
        check(plait_find_kernel(name, &found));
        kernel made(ctx);
        made.take(found);
        return made;
    }

    operator const plait_kernel *() const noexcept
    {
        return shared_.get();
    }

    template <class... Args> void operator()(Args &&...args) const
    {
        with_views(plait_run, std::index_sequence_for<Args...>(), std::forward<Args>(args)...);
    }

    template <class... Args> void prepare(Args &&...args) const
    {
        with_views(plait_prepare, std::index_sequence_for<Args...>(), std::forward<Args>(args)...);
    }

    /* A number is copied, and a pointer to one is read at each run. */
    template <class... Args> bound bind(Args &&...args) const
    {
        plait_bound *call = nullptr;
        with_views([&](auto... all) { return plait_bind(all..., &call); },
                   std::index_sequence_for<Args...>(), std::forward<Args>(args)...);
        return bound(call, shared_);
    }

private:
    explicit kernel(context ctx) : ctx_(std::move(ctx))
    {
    }

    void take(const plait_kernel *taken)
    {
        shared_.reset(taken, [ctx = ctx_](const plait_kernel *done) { plait_kernel_free(done); });
        for (int i = 0; i < plait_kernel_parameter_count(taken); i++)
            outputs_ |= std::uint64_t(parameter(i).writes != 0) << i;
    }

    plait_parameter parameter(int i) const
    {
        plait_parameter described;
        check(plait_kernel_parameter(*this, i, &described));
        return described;
    }

    template <class X> auto pass(std::size_t i, X &&x) const
    {
        const bool writes = i < 64 && outputs_ >> i & 1;
        if (writes && !detail::is_writable<X>)
            throw error(PLAIT_ERR_ARGUMENT, std::string("plait_") + plait_kernel_name(*this) +
                                                ": argument '" + parameter(int(i)).name +
                                                "' is an output, but is const or no variable");
        if constexpr (detail::depth<X> == 2)
            return detail::members(x);
        else if constexpr (detail::is_writable<X> &&
                           type_of<std::remove_cv_t<detail::element<X>>> != 0)
            return writes ? detail::place_of(x) : detail::value_of(x);
        else
            return detail::value_of(x);
    }

    /* One expression, as the views of lists live to its end. */
    template <class Use, std::size_t... I, class... Args>
    void with_views(Use use, std::index_sequence<I...>, Args &&...args) const
    {
        check(use(static_cast<plait_context *>(ctx_), shared_.get(),
                  std::initializer_list<plait_view>{pass(I, std::forward<Args>(args))...}.begin(),
                  int(sizeof...(Args))));
    }

    context ctx_;
    std::shared_ptr<const plait_kernel> shared_;
    std::uint64_t outputs_ = 0; /* a bit for each parameter that is written */
};

} // namespace plait

#include <plait/kernels.hpp>

#endif
