/* The C++ header: deduced types, returned results, ownership and errors.
 * Usage: test_cpp DEVICE */
#include "own.plait.hpp"

extern "C" {
#include "check.h"
}

#include <cstring>

namespace
{

using c32 = std::complex<float>;
using doubles = std::vector<double>;

template <class Want, class Got> bool is(const Got &got, const Want &want)
{
    static_assert(std::is_same_v<Got, Want>, "a result has another type");
    return got == want;
}

template <class Call> bool throws(plait_status status, const char *words, Call call)
{
    try {
        call();
    } catch (const plait::error &error) {
        return error.status() == status && std::strstr(error.what(), words);
    }
    return false;
}

void check_containers(const plait::context &ctx)
{
    const doubles x{1, 2, 3, 4};
    std::array<double, 4> y{1, 1, 1, 1};
    double z[4] = {0, 0, 0, 0}, a = 2;
    plait::axpy(ctx, 2, x, y);
    plait::axpy(ctx, &a, plait::view(y).reverse(), z);
    plait::scal(ctx, 0.5F, plait::view(z + 1, 3).slice(0, 2, 2));
    CHECK(z[0] == 18 && z[1] == 7 && z[2] == 10 && z[3] == 3);

    doubles sums(2);
    plait::sum(ctx, plait::view(x).split(2), sums);
    CHECK(is(sums, doubles{3, 7}));
    plait::gather(ctx, std::vector<int>{3, 0}, x, sums);
    CHECK(is(sums, doubles{4, 1}));
    plait::copy(ctx, plait_f64(z, 2), sums);
    CHECK(is(sums, doubles{18, 7}));

    std::vector<plait::f16> halves{plait::f16{0x4200}, plait::f16{0x4400}}; /* 3 and 4 */
    CHECK(is(plait::nrm2(ctx, halves), 5.0F));
}

void check_results(const plait::context &ctx)
{
    const std::vector<c32> z(4, c32(3, 4));
    CHECK(is(plait::nrm2(ctx, z), 10.0F));
    CHECK(is(plait::dotu(ctx, z, z), c32(-28, 96)));

    const std::vector<float> big{16777216, 1}, ones{1, 1};
    double exact = 0;
    plait::dot(ctx, big, ones, exact);
    CHECK(is(plait::dot(ctx, big, ones), 16777216.0F) && exact == 16777217);
    CHECK(is(plait::iamin(ctx, big), std::int64_t(1)));

    const doubles p{1, 2}, q{2, 2};
    doubles x{0, 0}, r{7, 8};
    CHECK(is(plait::cg_update(ctx, 4.0, 2.0, p, q, x, r), 25.0) && is(x, doubles{2, 4}));

    double a = 3, b = 4;
    const auto [c, s] = plait::rotg(ctx, a, b);
    CHECK(is(c, 0.6) && is(s, 0.8) && a == 5);

    CHECK(is(plait::mdot(ctx, plait::list(p, q, x), r), doubles{11, 14, 22}));
    const std::vector<doubles> many(40, q);
    CHECK(is(plait::mdot(ctx, many, p), doubles(40, 6)));
    CHECK(is(plait::block_dot(ctx, plait::list(p, q), many).size(), std::size_t(80)));
}

void check_deferral(const plait::context &ctx)
{
    doubles x(20000, 1);
    ctx.set_deferred(true);
    plait::scal(ctx, 3.0, x);
    CHECK(x[0] == 1);
    ctx.flush();
    CHECK(x[0] == 3);
    ctx.set_deferred(false);
}

void check_own_kernels(const plait::context &ctx)
{
    doubles x{0, 0, 0};
    const auto [change, worst] = plait::user_relax(ctx, 0.5, doubles{0, 8, 6}, x);
    CHECK(is(change, 5.0) && is(worst, std::int64_t(1)) && is(x, doubles{0, 4, 3}));
    const auto [m, centre] = plait::user_moments(ctx, std::vector<float>{1, 0, 3});
    CHECK(is(m, std::array<double, 2>{4, 6}) && is(centre, std::complex<double>(1.5, 1)));

    const plait::kernel step(ctx, "kernel step(scalar a, in v[k], inout y) -> (s) {"
                                  "y += a * v[k]; s = sum(y) }");
    const doubles fixed{1, 1, 1};
    double sum = 0, a = 1;
    step.prepare(2, plait::list(fixed, fixed), x, sum);
    step(2, plait::list(fixed, fixed), x, sum);
    CHECK(sum == 19);
    const plait::bound again = step.bind(&a, plait::list(fixed), x, sum);
    a = -1;
    again();
    CHECK(sum == 16);
    plait::kernel::builtin(ctx, "asum").bind(fixed, sum)();
    CHECK(sum == 3);

    CHECK(throws(PLAIT_ERR_ARGUMENT, "'y' is an output",
                 [&] { step(2, plait::list(x), fixed, sum); }));
    CHECK(throws(PLAIT_ERR_ARGUMENT, "'s' is an output",
                 [&] { step(2, plait::list(fixed), x, 0.0); }));
    CHECK(is(x, doubles{3, 7, 6}) && is(fixed, doubles{1, 1, 1}));
}

void check_errors(const plait::context &ctx)
{
    doubles x(3);
    CHECK(throws(PLAIT_ERR_ARGUMENT, "'y'", [&] { plait::axpy(ctx, 1, doubles(2), x); }));
    CHECK(throws(PLAIT_ERR_TYPE, "f32", [&] { plait::axpy(ctx, 1, std::vector<float>(3), x); }));
    CHECK(
        throws(PLAIT_ERR_TYPE, "f64", [&] { return plait::view<float>(plait_f64(x.data(), 3)); }));
    CHECK(throws(PLAIT_ERR_FORMULA, "^",
                 [&] { return plait::kernel(ctx, "kernel f(out y) { y = }"); }));
    CHECK(throws(PLAIT_ERR_ARGUMENT, "abacus", [] { return plait::context("abacus"); }));
}

/* What is made from a context may outlive it. */
void check_device(const char *device)
{
    auto ctx = std::make_unique<plait::context>(device);
    const plait::vector x(*ctx, std::vector<float>{1, 2, 3});
    plait::vector<float> y(*ctx, 3), total(*ctx, 1), empty(*ctx, 0);
    plait::scal_copy(*ctx, 2, x, y);
    CHECK(is(plait::dot(*ctx, x, y), 28.0F) && empty.to_host().empty());
    const plait::bound sum = plait::kernel(*ctx, "kernel f(in x) -> (s) { s = sum(x) }")
                                 .bind(y.view().slice(1, 2), total);
    ctx.reset();
    sum();
    std::vector<plait::vector<float>> moved;
    moved.push_back(std::move(total));
    CHECK(is(moved[0].to_host(), std::vector<float>{10}));
}

} // namespace

int main(int argc, char **argv)
{
    try {
        const plait::context ctx("cpu");
        check_containers(ctx);
        check_results(ctx);
        check_deferral(ctx);
        check_own_kernels(ctx);
        check_errors(ctx);
        check_device(argc > 1 ? argv[1] : "cpu");
    } catch (const std::exception &error) {
        if (std::strstr(error.what(), "plait_open"))
            check_skip("%s", error.what());
        else
            CHECK_FAIL("%s", error.what());
    }
    return check_summary();
}
