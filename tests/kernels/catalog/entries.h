/* The catalog as plain loops, written from the definitions of the libraries that it serves and not
 * from kernels/. ENTRY(kernel, case, arguments, loop) is expanded twice by oracle.c.
 *
 * An argument is a number, or a variable of oracle.c; a second mention is the same memory. Marks:
 *     >x    only written: NaN on the device, and 0 to the loop if it is a scalar
 *     x'    real            x~  of a type of its own        x#  of integers
 *     x+    positive, if real                               x?  whole, from -2 to 2; indices repeat
 *     X[k]  a list          x[i]  reached through i         x=0  set to that value
 *     X[3]  sites of so many components
 *     a*    complex beside complex vectors, even where the other scalars are real
 *     a^    comes from a vector that is rounded to the common type between passes */
/* clang-format off */

/* Updates. */
ENTRY(fill, , "a >x", EACH x = a)
ENTRY(fill, zero, "0 >x", EACH x = 0)
ENTRY(copy, , "x >y", EACH y = x)
ENTRY(convert, , "x~ >y", EACH y = x)
ENTRY(swap, , "x y", EACH { t = x; x = y; y = t; })
ENTRY(scal, , "a x", EACH x *= a)
ENTRY(scal_copy, , "a x >y", EACH y = a * x)
ENTRY(axpy, , "a x y", EACH y += a * x)
ENTRY(axpby, , "a x b y", EACH y = a * x + b * y)
ENTRY(axpbyz, , "a x~ b y >z", EACH z = a * x + b * y)
ENTRY(axpbyz, mxpy, "-1 x~ 1 y y", EACH y -= x)
ENTRY(axpbyz, xpay, "1 x~ a y y", EACH y = x + a * y)
ENTRY(axpbypczw, , "a x b y c z >w", EACH w = a * x + b * y + c * z)
ENTRY(axpbypczw, cxpaypbz, "1 x a y b z z", EACH z = x + a * y + b * z)
ENTRY(axpy_zpbx, , "a x y~ z b", EACH { y += a * x; x = z + b * x; })
ENTRY(axpy_bzpcx, , "a x y~ b z c", EACH { y += a * x; x = b * z + c * x; })
ENTRY(axpy_bzpcx, caxpyBzpx, "a x y~ b z 1", EACH { y += a * x; x += b * z; })
ENTRY(scal_axpy, , "a x b y", EACH { x *= a; y += b * x; })
ENTRY(scal_axpy, chebyshev, "a' x 1 y", EACH { x = x * a; y += x; })
ENTRY(axpbypz_ymbw, , "a x b y z w", EACH { z += a * x + b * y; y -= b * w; })
ENTRY(normalize, , "xx'+ x >y >d'", d = csqrtl(xx); EACH y = x / d)
ENTRY(normalize, zero, "xx'=0 x x >d'", d = 0)
ENTRY(divide_by_norm, , "d'+ x", EACH x /= d)
ENTRY(divide_by_norm, zero, "d'=0 x", )
ENTRY(divide_by_norm, infinite, "d'=inf x", )
ENTRY(divide_by_norm, nan, "d'=nan x", )

/* Updates with reductions. */
ENTRY(axpbyz_sumsq, , "a x~ b y >z >zz'", EACH { z = a * x + b * y; zz += N(z); })
ENTRY(axpbyz_sumsq, xmyNorm, "1 x~ -1 y y >yy'", EACH { y = x - y; yy += N(y); })
ENTRY(axpy_dot, , "a x y z >d", EACH { y += a * x; d += dot(z, y); })
ENTRY(axpy_dot_re, , "a x y z >d'", EACH { y += a * x; d += re(dot(z, y)); })
ENTRY(axpy_dot_re, axpyReDot, "a' x y x >d'", EACH { y += a * x; d += re(dot(x, y)); })
ENTRY(scal_axpyz_sumsq, , "a' x b y >z >zz'", EACH { x *= a; z = y + b * x; zz += N(z); })
ENTRY(axpbypz_ymbw_dot_sumsq, , "a x b y z~ w u >d >yy'",
      EACH { z += a * x + b * y; y -= b * w; d += dot(u, y); yy += N(y); })

/* Rotations. tests/kernels/conformance has their other cases. */
ENTRY(rot, , "x y c' d", EACH { t = x; x = c * x + d * y; y = c * y - conjl(d) * t; })

/* Functions of each element. */
ENTRY(add_scalar, , "a x >z", EACH z = x + a)
ENTRY(add_integer, , "a'? x#", EACH x += a)
ENTRY(multiply, , "x y~ >w", EACH w = x * y)
ENTRY(multiply, by_real, "x y~' x", EACH x *= y)
ENTRY(add_product, , "a x y z", EACH z += a * x * y)
ENTRY(add_product, addsqr2s2, "a x x z", EACH z += a * (x * x))
ENTRY(add_product3, , "x y z w", EACH w += x * y * z)
ENTRY(divide, , "x y~ >z", EACH z = x / y)
ENTRY(divide, unguarded, "x' y~'=0 >z'", EACH z = re(x) / re(y))
ENTRY(divide_or_zero, , "x y~? >w", EACH w = y != 0 ? x / y : 0)
ENTRY(divide_or_zero, zeros, "x=0 y~=0 >w", EACH w = 0)
ENTRY(reciprocal, , "a x >z", EACH z = a / x)
ENTRY(reciprocal_or_zero, , "x? x", EACH x = x != 0 ? 1 / x : 0)
ENTRY(reciprocal_test, , "x? z >d'", d = 1; EACH { if (x != 0) z = 1 / x; else d = 0; })
ENTRY(reciprocal_test, passes, "x z >d'", d = 1; EACH z = 1 / x)
ENTRY(abs, , "x >z~'", EACH z = cabsl(x))
ENTRY(abs, in_place, "x x", EACH x = cabsl(x))
ENTRY(sqrt_abs, , "x >z~", EACH z = sqrtl(cabsl(x)))
ENTRY(conj, , "x x", EACH x = conjl(x))
ENTRY(exp, , "x x", EACH x = cexpl(x))
ENTRY(log, , "x+ x", EACH x = clogl(x))
ENTRY(maximum, , "x y >w", EACH w = fmaxl(re(x), re(y)))
ENTRY(minimum, , "x y >w", EACH w = fminl(re(x), re(y)))
ENTRY(maximum_abs, , "x y >w", EACH w = fmaxl(cabsl(x), cabsl(y)))
ENTRY(clamp, , "-0.5 1 x' >y'", EACH y = re(x) < -0.5 ? -0.5 : re(x) > 1 ? 1 : x)
ENTRY(clamp, pwmax, "c' inf x' x", EACH x = fmaxl(re(x), re(c)))
ENTRY(clamp, pwmin, "-inf c' x' x", EACH x = fminl(re(x), re(c)))
ENTRY(clamp, nan, "-1 1 x'=nan y'", EACH y = NAN)
ENTRY(threshold, , "c'=1.1 x? >z", EACH z = cabsl(x) >= re(c))
ENTRY(threshold, equal, "1 x'? >z'", EACH z = cabsl(x) >= 1)
ENTRY(constraint_test, , "u'? x'? >m' >d'",
      d = 1; EACH { m = (u == 2 && !(re(x) > 0)) || (u == 1 && !(re(x) >= 0)) ||
                        (u == -1 && !(re(x) <= 0)) || (u == -2 && !(re(x) < 0)); d *= 1 - m; })
ENTRY(constraint_test, passes, "u'=2 x'+ >m' >d'", d = 1; EACH m = 0)

/* Reductions. */
ENTRY(sum, , "x >d", EACH d += x)
ENTRY(mean, , "x >d", EACH d += x; d = n > 0 ? d / n : NAN * (1 + I))
ENTRY(sumsq, , "x >xx'", EACH xx += N(x))
ENTRY(sumsq_diff, , "x y >d'", EACH d += N(x - y))
ENTRY(dot, , "x y >d", EACH d += dot(x, y))
ENTRY(dotu, , "x y >d", EACH d += x * y)
ENTRY(dot_re, , "x y >d'", EACH d += re(dot(x, y)))
ENTRY(dot_weighted, , "x y m~' >d", EACH d += dot(x, y) * m)
ENTRY(dot_sumsq, , "x y >d >xx' >yy'", EACH { d += dot(x, y); xx += N(x); yy += N(y); })
ENTRY(dot_sumsq_weighted, , "x y m~' >d >xx' >yy'",
      EACH { d += dot(x, y) * m; xx += N(x) * m; yy += N(y) * m; })
ENTRY(asum, , "x >d'", EACH d += abs1(x))
ENTRY(nrm1, , "x >d'", EACH d += cabsl(x))
ENTRY(nrm2, , "x >d'", EACH d += N(x); d = csqrtl(d))
ENTRY(nrm1_nrm2, , "x >c' >d'", EACH { c += cabsl(x); d += N(x); } d = csqrtl(d))
ENTRY(nrm_inf, , "x >d'", EACH raise_to(&d, cabsl(x)))
ENTRY(nrm_inf, nan, "x=nan >d'", EACH d = NAN)
ENTRY(wnrm2, , "x w~' >d'", EACH d += N(x * w); d = csqrtl(d))
ENTRY(wrms, , "x w~' >d'", EACH d += N(x * w) / n; d = csqrtl(d))
ENTRY(wrms_masked, , "x w~' m~'? >d'", EACH d += re(m) > 0 ? N(x * w) / n : 0; d = csqrtl(d))
ENTRY(wrms_masked, hides_nan, "x=nan w~' m~'=0 >d'", d = 0)
ENTRY(wrms_masked, hides_inf, "x=0 w~'=inf m~'=0 >d'", d = 0)
ENTRY(max, , "x >d'", d = -INFINITY; EACH raise_to(&d, re(x)))
ENTRY(min, , "x >d'", d = INFINITY; EACH lower_to(&d, re(x)))
ENTRY(argmax, , "x? >c# >d'", c = -1; d = -INFINITY; EACH c = raise_to(&d, re(x)) ? at : c)
ENTRY(argmin, , "x? >c# >d'", c = -1; d = INFINITY; EACH c = lower_to(&d, re(x)) ? at : c)
ENTRY(iamax, , "x? >c#", c = d = -1; EACH c = raise_to(&d, abs1(x)) ? at : c)
ENTRY(iamin, , "x? >c#", c = -1; d = INFINITY; EACH c = lower_to(&d, abs1(x)) ? at : c)
ENTRY(max_part, , "x >d'", EACH { raise_to(&d, fabsl(re(x))); raise_to(&d, fabsl(im(x))); })
ENTRY(max_part, nan, "x=nan >d'", EACH d = NAN)
ENTRY(max_deviation, , "x y~ >d' >c'",
      EACH { if (raise_to(&d, fabsl(re(x - y)))) c = d / fabsl(re(y));
             if (raise_to(&d, fabsl(im(x - y)))) c = d / fabsl(im(y)); })
ENTRY(max_deviation, none, "x=0 y~=0 >d' >c'", d = c = 0)
ENTRY(max_abs_quotient, , "x y >d'", EACH raise_to(&d, cabsl(x / y)))
ENTRY(max_abs_quotient, by_zero, "x y=0 >d'", EACH raise_to(&d, cabsl(x)))
ENTRY(min_quotient, , "1024 p' q'? >d'", d = 1024; EACH if (q != 0) lower_to(&d, re(p / q)))
ENTRY(min_quotient, none, "1024 p' q'=0 >d'", d = 1024)

/* Lists. */
ENTRY(maxpy, , "A[k] X[k] y", EACH FOR_K y += A[k] * X[k])
ENTRY(maxpby, , "A[k] X[k] b y", EACH { y *= b; FOR_K y += A[k] * X[k]; })
ENTRY(maxpby, discards, "A[k] X[k] b=0 >y", EACH { y = 0; FOR_K y += A[k] * X[k]; })
ENTRY(combine, , "C[k] X[k] >z", EACH { z = 0; FOR_K z += C[k] * X[k]; })
ENTRY(maxpy_bxpz, , "A[k] X[k] y~ B[k] z", EACH FOR_K { y += A[k] * X[k]; z += B[k] * X[k]; })
ENTRY(mdot, , "Y[k] x >G[k]", EACH FOR_K G[k] += dot(Y[k], x))
ENTRY(mdotu, , "Y[k] x >G[k]", EACH FOR_K G[k] += x * Y[k])
ENTRY(mdot_weighted, , "Y[k] w m~' >G[k]", EACH FOR_K G[k] += dot(Y[k], w) * m)
ENTRY(block_axpy, , "A[jk] X[j] Y[k]~", EACH FOR_K FOR_J Y[k] += A[j * K + k] * X[j])
ENTRY(block_axpyz, , "A[jk] X[j] Y[k] >Z[k]",
      EACH FOR_K { t = 0; FOR_J t += A[j * K + k] * X[j]; Z[k] = Y[k] + t; })
ENTRY(block_axpyz, in_place, "A[jk] X[j] Y[k] Y", EACH FOR_K FOR_J Y[k] += A[j * K + k] * X[j])
ENTRY(block_dot, , "X[j] Y[k]~ >G[jk]", EACH FOR_K FOR_J G[j * K + k] += dot(X[j], Y[k]))
ENTRY(block_dot, hermitian, "X[k] X >G[kk]",
      EACH FOR_K for (int j = 0; j <= k; j++) G[j * K + k] += dot(X[j], X[k]);
      FOR_K for (int j = 0; j < k; j++) G[k * K + j] = conjl(G[j * K + k]))
ENTRY(block_dot_re, , "X[j] Y[k]~ >G[jk]'", EACH FOR_K FOR_J G[j * K + k] += re(dot(X[j], Y[k])))

/* Fields. */
ENTRY(field_neg, , "X[k]", EACH FOR_K X[k] = -X[k])
ENTRY(field_mul, , "X[k] m~'", EACH FOR_K X[k] = X[k] * m)
ENTRY(field_mul_scale, , "X[k] Y[k] m~' d", EACH FOR_K X[k] = Y[k] * m * d)
ENTRY(field_add_scaled, , "X[k] Y[k] c", EACH FOR_K X[k] += Y[k] * c)
ENTRY(field_add_mul, , "X[k] Y[k] m~'", EACH FOR_K X[k] += Y[k] * m)
ENTRY(field_add_scaled_sumsq, , "X[k] Y[k] a m~' >rr'",
      EACH FOR_K { X[k] += a * Y[k]; rr += N(X[k]) * m; })
ENTRY(field_dot, , ">z X[k] Y[k]", EACH { z = 0; FOR_K z += dot(X[k], Y[k]); })
ENTRY(field_cross, , ">p >q >r u v w x y z",
      EACH { p = v * z - w * y; q = w * x - u * z; r = u * y - v * x; })

/* Gather and scatter. */
ENTRY(gather, , "i? x[i] >y", EACH y = x)
ENTRY(scatter, , "i x y[i]", EACH y = x)
ENTRY(scatter_add, , "i? x y[i]", EACH y += x)
ENTRY(scatter_fill, , "i? a y[i]", EACH y = a)
ENTRY(gather_scatter, , "i? l x[i] y[l]", EACH y = x)
ENTRY(gather_scatter, masked_copy, "i i x[i] y[i]", EACH y = x)
ENTRY(gather_scatter_add, , "i? l? x[i] y[l]", EACH y += x)

/* Conjugate gradients. */
ENTRY(cg_update, , "rho d p q x r >rr'", EACH { x += rho / d * p; r -= rho / d * q; rr += N(r); })
ENTRY(cg_update, solved, "rho=0 d=0 p q x r >rr'", EACH rr += N(r))
ENTRY(cg_update, breakdown, "rho d=0 p q x r >rr'", EACH rr += N(r))
ENTRY(cg_direction, , "rr rho r p", EACH p = r + rr / rho * p)
ENTRY(cg_direction, first, "rr rho=0 r p", EACH p = r)
ENTRY(cg_update_jacobi, , "rho d p q m~' x r >c' >rr'",
      EACH { x += rho / d * p; r -= rho / d * q; c += dot(r, m * r); rr += N(r); })
ENTRY(cg_update_jacobi, breakdown, "rho d=0 p q m~' x r >c' >rr'",
      EACH { c += dot(r, m * r); rr += N(r); })
ENTRY(cg_direction_jacobi, , "c rho m~' r p", EACH p = m * r + c / rho * p)
ENTRY(cg_direction_jacobi, first, "c rho=0 m~' r p", EACH p = m * r)
ENTRY(cg_step, , "a' b' x w y~ z", EACH { y += a * w; z -= a * x; w = z + b * w; })
ENTRY(cg_residual, , "a' x y~ >yy' >d'",
      EACH { t = y; y += a * x; yy += N(y); d += re(dot(y, y - t)); })
ENTRY(cg_sums, , "x y z >xx' >yy' >d' >zz'",
      EACH { xx += N(x); yy += N(y); d += re(dot(y, z)); zz += N(z); })
ENTRY(cg3_start, , "a' v x y >z >w >yy'", EACH { z = x; w = y; x += a * y; y -= a * v; yy += N(y); })
ENTRY(cg3_update, , "a' b' v x y z w >yy'",
      EACH { s = x; t = y; x = b * (x + a * y) + (1 - b) * z; y = b * (y - a * v) + (1 - b) * w;
             z = s; w = t; yy += N(y); })
ENTRY(multishift_update, , "A[k]' X[k] Y[k]~ B[k]' z C[k]'",
      EACH FOR_K { Y[k] += A[k] * X[k]; X[k] = B[k] * z + C[k] * X[k]; })
ENTRY(pipecg_scalars, , "a'+ d'=512 c'+ alpha' >beta'",
      beta = a / c; alpha = a / (d - beta * a / alpha); c = a)
ENTRY(pipecg_scalars, first, "a' d' c'=0 alpha'=0 >beta'", beta = 0; alpha = a / d; c = a)
ENTRY(pipecg_scalars, solved, "a'=0 d'=0 c' alpha' >beta'", alpha = beta = c = 0)
ENTRY(pipecg_update, , "alpha' beta' x y z q s r w u >v >a' >b' >rr'", m = 1; EACH pipecg())
ENTRY(pipecg_update, in_place, "alpha' beta' x y z q s r w u u >a' >b' >rr'",
      m = 1; EACH { pipecg(); u = v; })
ENTRY(pipecg_update_weighted, , "alpha' beta' x y z q s r w u >v m~' >a' >b' >rr'", EACH pipecg())
ENTRY(pipecg_advance, , "A[k]' B[k]'=0.75 X[k] p x",
      EACH FOR_K { p = B[k] * p + X[k]; x += A[k] * p; })
ENTRY(pipecg_advance, any_beta, "A[k]' B[k]'? X[k]? p? x",
      EACH FOR_K { p = B[k] * p + X[k]; x += A[k] * p; })

/* BiCGStab, GMRES, minimal residual and Chebyshev. */
ENTRY(bicgstab_half, , "rr'+ 0 rho d v r >s >alpha >c'", m = 1; bicgstab_half(rho / d))
ENTRY(bicgstab_half, breakdown, "rr'+ 0 rho d=0 v r >s >alpha >c'", m = 1; bicgstab_half(0))
ENTRY(bicgstab_half, solved, "rr'=1 1 rho d v r s alpha c'", )
ENTRY(bicgstab_half_jacobi, , "rr'+ 0 rho d v r m~ >s >q >alpha >c'",
      alpha = rho / d; EACH { s = r - alpha * v; q = m * s; c += N(s); })
ENTRY(bicgstab_half_jacobi, breakdown, "rr'+ 0 rho d=0 v r m~' >s >q >alpha >c'",
      EACH { s = r; q = m * s; c += N(s); })
ENTRY(bicgstab_half_jacobi, solved, "rr'=1 1 rho d v r m~ s q alpha c'", )
ENTRY(bicgstab_half_weighted, , "rr'+ 0 rho d v r >s m~' >alpha >c'", bicgstab_half(rho / d))
ENTRY(bicgstab_half_weighted, breakdown, "rr'+ 0 rho d=0 v r >s m~' >alpha >c'", bicgstab_half(0))
ENTRY(bicgstab_half_weighted, solved, "rr'=0 0 rho d v r s m~' alpha c'", )
ENTRY(bicgstab_update, , "rr'+ 0 rho* alpha c d' p q s t u x >r >omega >beta",
      m = 1; bicgstab_update(c / d))
ENTRY(bicgstab_update, exact, "rr'+ 0 rho* alpha c=0 d'=0 p s s t=0 u x >r >omega >beta",
      m = 1; q = 0; bicgstab_update(0))
ENTRY(bicgstab_update, breakdown, "rr'+ 0 rho*=0 alpha c d' p q s t u x >r >omega >beta",
      m = 1; bicgstab_update(c / d); beta = 0)
ENTRY(bicgstab_update, solved, "rr'=0 0 rho* alpha c d' p q s t u x r omega* beta*", )
ENTRY(bicgstab_update_weighted, , "rr'+ 0 rho* alpha c d' p q s t u x >r m~' >omega >beta",
      bicgstab_update(c / d))
ENTRY(bicgstab_update_weighted, breakdown,
      "rr'+ 0 rho*=0 alpha c d'=0 p q s t u x >r m~' >omega >beta", bicgstab_update(0))
ENTRY(bicgstab_update_weighted, solved, "rr'=1 2 rho* alpha c d' p q s t u x r m~' omega* beta*", )
ENTRY(bicgstab_direction, , "rr'+ 0 beta omega v r p", EACH p = r + beta * (p - omega * v))
ENTRY(bicgstab_direction, solved, "rr'=0 0 beta omega v r p", )
ENTRY(bicgstab_direction_jacobi, , "rr'+ 0 beta omega v r m~ p >q",
      EACH { p = r + beta * (p - omega * v); q = m * p; })
ENTRY(bicgstab_direction_jacobi, solved, "rr'=0 0 beta omega v r m~ p q", )
ENTRY(gmres_update, , "C[k] X[k] w >d'", EACH { FOR_K w -= C[k] * X[k]; d += N(w); })
ENTRY(gmres_update_weighted, , "C[k] X[k] w m~'+ >d'^",
      EACH { FOR_K w -= C[k] * X[k]; d += N(w) * m; })
ENTRY(mr_update, , "a' d c' z y x", EACH { y += a * d / c * x; x -= a * d / c * z; })
ENTRY(mr_update, solved, "a' d=0 c'=0 z y x", )
ENTRY(chebyshev_update, , "a p b w x", EACH { p = a * p + b * w; x += p; })

/* Sites. */
ENTRY(heavy_quark, , "X[12] Z[12] >xx' >rr' >a'", heavy_quark(12, 0))
ENTRY(heavy_quark3, , "X[3] Z[3] >xx' >rr' >a'", heavy_quark(3, 0))
ENTRY(heavy_quark3, zero, "X[3]=0 Z[3] >xx' >rr' >a'", heavy_quark(3, 0))
ENTRY(xpy_heavy_quark, , "X[12] Y[12]~ Z[12] >xx' >rr' >a'", heavy_quark(12, 1))
ENTRY(xpy_heavy_quark3, , "X[3]+ Y[3]~+ Z[3] >xx' >rr' >a'", heavy_quark(3, 1))
