// Each thread writes one row of results, which h100.tsv holds checksums of.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>

__device__ unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6dU;
  x = (x ^ x >> 12) * 0x297a2d39U;
  return x ^ x >> 15;
}

// The first 64 threads take every pair of eight awkward values.
template <class T>
__device__ void operands(const T (&edges)[8], T& a, T& b) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < 64) a = edges[i % 8], b = edges[i / 8];
}

template <class T>
__device__ T* row(T* out, int width) {
  return out + (blockIdx.x * blockDim.x + threadIdx.x) * width;
}

__global__ void integers(const unsigned* in, unsigned* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned u = scramble(in[i]), v = scramble(u) >> i % 32;
  operands<unsigned>({0, 1, 31, 32, 0x7fffffff, 0x80000000, 0xffffffff, 0xffff}, u, v);
  const int a = u, b = v;
  const bool divides = b != 0 && !(a == INT32_MIN && b == -1);
  unsigned* o = row(out, 40);
  *o++ = u + v, *o++ = u - v, *o++ = u * v, *o++ = u * v + i;
  *o++ = divides ? a / b : 0, *o++ = divides ? a % b : 0;
  *o++ = v ? u / v : 0, *o++ = v ? u % v : 0;
  *o++ = a / 7, *o++ = u % 10, *o++ = __mulhi(a, b), *o++ = __umulhi(u, v);
  *o++ = __mul24(a, b), *o++ = __umul24(u, v);
  *o++ = min(a, b), *o++ = max(u, v), *o++ = abs(a / 2), *o++ = ~u & v | (u ^ i);
  *o++ = u << v % 32, *o++ = u >> v % 32, *o++ = a >> v % 32;
  *o++ = __popc(u), *o++ = __clz(a), *o++ = __ffs(a), *o++ = __brev(u);
  *o++ = __byte_perm(u, v, scramble(i)), *o++ = __sad(a, b, i), *o++ = __usad(u, v, i);
  *o++ = __funnelshift_l(u, v, i), *o++ = __funnelshift_rc(u, v, i % 40);
  *o++ = (signed char)u, *o++ = (short)u * (unsigned char)v, *o++ = (u >> 5) & 0x3f;
  *o++ = a < b, *o++ = u < v && a != 1, *o++ = __hadd(a, b), *o++ = __dp4a(a, b, 3);
  *o++ = (short)((short)u >> 3), *o++ = (unsigned short)u / (unsigned short)(v | 1);
  *o++ = (a << 7) >> 20;
}

#define PTX(text) asm(text : "=r"(*o++) : "r"(u), "r"(v), "r"(i % 37), "r"(i / 7))

// Instructions that the compiler seldom picks, and libraries write by hand.
__global__ void inline_ptx(const unsigned* in, unsigned* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned u = scramble(in[i]), v = scramble(u);
  operands<unsigned>({0, 1, 0x7f800000, 0x3c00bc00, 0x7fffffff, 0x80000000, ~0U, 0x7e00}, u, v);
  unsigned* o = row(out, 20);
  PTX("bfe.u32 %0, %1, %3, %4;");
  PTX("bfe.s32 %0, %1, %3, %4;");
  PTX("bfi.b32 %0, %1, %2, %3, %4;");
  PTX("bfind.s32 %0, %1;");
  PTX("bmsk.clamp.b32 %0, %3, %4;");
  PTX("bmsk.wrap.b32 %0, %3, %4;");
  PTX("lop3.b32 %0, %1, %2, %3, 0x6a;");
  PTX("prmt.b32 %0, %1, %2, %1;");
  PTX("cnot.b32 %0, %1;");
  PTX("shl.b32 %0, %1, %3;");
  PTX("shr.s32 %0, %1, %3;");
  PTX("mad24.hi.s32 %0, %1, %2, %3;");
  PTX("mad.hi.u32 %0, %1, %2, %3;");
  PTX("cvt.sat.s8.s32 %0, %1;");
  PTX("set.ltu.u32.f32 %0, %1, %2;");
  PTX("max.NaN.f32 %0, %1, %2;");
  PTX("mul.rn.ftz.f32 %0, %1, %2;");
  PTX("fma.rn.relu.f16x2 %0, %1, %2, %1;");
  PTX("{.reg .pred p; testp.subnormal.f32 p, %1; setp.lo.xor.u32 p, %1, %2, !p; selp.b32 %0, 1, 2, "
      "p;}");
  PTX("{.reg .pred p, q; setp.gt.f16x2 p|q, %1, %2; selp.b32 %0, 1, 0, p; @q add.u32 %0, %0, 2;}");
}

__global__ void long_integers(const unsigned* in, unsigned long long* out) {
  using Long = unsigned long long;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  Long u = Long{scramble(in[i])} << 32 | scramble(i + 99), v = u * u >> i % 64;
  operands<Long>({0, 1, 63, 1ULL << 32, ~0ULL >> 1, 1ULL << 63, ~0ULL, 0xffffffff}, u, v);
  const long long a = u, b = v;
  const bool divides = b != 0 && b != -1;
  Long* o = row(out, 20);
  *o++ = u + v, *o++ = u - v, *o++ = u * v, *o++ = __mul64hi(a, b), *o++ = __umul64hi(u, v);
  *o++ = divides ? a / b : 0, *o++ = divides ? a % b : 0, *o++ = v ? u / v : 0;
  *o++ = u << v % 64, *o++ = u >> v % 64, *o++ = a >> v % 64, *o++ = min(a, b);
  *o++ = __popcll(u), *o++ = __clzll(a), *o++ = __ffsll(a), *o++ = __brevll(u);
  *o++ = (long long)(int)u * (int)v, *o++ = Long{(unsigned)u} * (unsigned)v + u;
  const unsigned __int128 wide = ((unsigned __int128)u << 64 | v) * (v | 1) + u;
  *o++ = wide >> 64, *o++ = wide;
}

__device__ void floats_for(const float* in, float& a, float& b) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  a = ldexpf(in[i] - 0.5F, i % 40 - 8), b = ldexpf(in[i ^ 1] - 0.25F, i % 7);
  operands<float>({0, -0.0F, 1.5F, -2.5F, 1e-40F, 3e38F, -INFINITY, NAN}, a, b);
}

__global__ void floats(const float* in, float* out) {
  float a, b;
  floats_for(in, a, b);
  float* o = row(out, 28);
  *o++ = a + b, *o++ = a - b, *o++ = a * b, *o++ = a / b, *o++ = fmaf(a, b, 0.3F);
  *o++ = sqrtf(a), *o++ = 1 / b, *o++ = fminf(a, b), *o++ = fmaxf(a, b);
  *o++ = floorf(a), *o++ = ceilf(a), *o++ = truncf(a), *o++ = rintf(a), *o++ = roundf(a);
  *o++ = __fadd_rz(a, b), *o++ = __fadd_rd(a, b), *o++ = __fmul_ru(a, b), *o++ = __fdiv_rd(a, b);
  *o++ = __fmaf_rz(a, b, b), *o++ = __fsqrt_ru(a), *o++ = __saturatef(a), *o++ = copysignf(3, b);
  *o++ = a < b, *o++ = !(a >= b), *o++ = a != b, *o++ = isnan(a) + 2 * isinf(b);
  *o++ = a == a ? -a : 0, *o++ = a == a ? fabsf(a) : 0;
}

// Whether a product is rounded before it is added decides the last bit.
__global__ void products(const float* in, float* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float* x = in + 16 * i;
  float* o = row(out, 8);
  const float kept = x[1] * x[3], taken = x[5] - kept;
  *o++ = kept, *o++ = taken;
  *o++ = x[0] * x[1] + x[2];
  *o++ = x[3] - x[4] * x[5];
  *o++ = x[6] * x[7] - x[8];
  *o++ = x[9] * x[10] + x[11] * x[12];
  *o++ = x[13] * x[14] - x[15] * x[0];
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += x[k] * x[k];
  *o = sum;
}

__global__ void doubles(const double* in, double* out) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  double a = ldexp(in[i] - 0.5, i % 70 - 8), b = in[i ^ 1] + 0.25;
  double* o = row(out, 16);
  *o++ = a + b, *o++ = a - b, *o++ = a * b, *o++ = a / b, *o++ = fma(a, b, 0.3);
  *o++ = sqrt(b), *o++ = 1 / b, *o++ = fmin(a, b), *o++ = floor(a), *o++ = rint(a);
  *o++ = __dadd_ru(a, b), *o++ = __dmul_rz(a, b), *o++ = fabs(a), *o++ = -a, *o++ = a > b;
  *o++ = __hiloint2double(__double2hiint(a), __double2loint(b));
}

__global__ void conversions(const float* in, long long* out) {
  float a, b;
  floats_for(in, a, b);
  const int n = scramble(threadIdx.x);
  const double d = a == a ? a * 1.000000123 : 0;
  long long* o = row(out, 20);
  *o++ = __float2int_rz(a), *o++ = __float2int_rn(a), *o++ = __float2int_rd(a);
  *o++ = __float2uint_ru(a), *o++ = __float2ll_rz(a), *o++ = __float2ull_rn(a);
  *o++ = __double2int_rn(d), *o++ = __double2ll_rd(d), *o++ = __double2uint_rz(d);
  *o++ = __float_as_int(n), *o++ = __float_as_int(__int2float_rz(n));
  *o++ = __float_as_int(__uint2float_ru(n)), *o++ = __float_as_int(1LL * n * n);
  *o++ = __float_as_int(d), *o++ = __float_as_int(__double2float_rd(d));
  *o++ = __double_as_longlong(n), *o++ = __double_as_longlong(3ULL * n * n);
  *o++ = __double_as_longlong(d), *o++ = (unsigned char)(__saturatef(b) * 255);
  *o++ = (short)(__saturatef(b) * -999);
}

__global__ void halves(const float* in, __half* out) {
  float x, y;
  floats_for(in, x, y);
  const __half a = __float2half(x / 64), b = __float2half(y);
  const __half2 p = __halves2half2(a, b), q = __floats2half2_rn(y, 0.7F);
  __half* o = row(out, 18);
  *o++ = a, *o++ = __float2half_rz(x), *o++ = __float2half_rd(x), *o++ = __int2half_rn(threadIdx.x);
  *o++ = __hadd(a, b), *o++ = __hsub(a, b), *o++ = __hmul(a, b), *o++ = __hfma(a, b, b);
  *o++ = __hmax(a, b), *o++ = a < b ? __hneg(a) : __half(1), *o++ = __half2float(a) + 1;
  *o++ = __half2int_rn(b) % 1000, *o++ = hfloor(b), *o++ = __hadd_sat(a, b);
  *o++ = __low2half(__hadd2(p, q)), *o++ = __high2half(__hfma2(p, q, p));
  *o++ = __high2half(__hmul2(p, q)), *o++ = __low2half(__hlt2(p, q));
}

__global__ void brain_floats(const float* in, __nv_bfloat16* out) {
  float x, y;
  floats_for(in, x, y);
  const __nv_bfloat16 a = __float2bfloat16(x), b = __float2bfloat16(y);
  __nv_bfloat16* o = row(out, 6);
  *o++ = a, *o++ = __hadd(a, b), *o++ = __hmul(a, b), *o++ = __hfma(a, b, b);
  *o++ = __bfloat162float(a) * 3, *o++ = __high2bfloat16(__hadd2({a, b}, {b, b}));
}

// These are made of exact instructions alone.
__global__ void exact_maths(const float* in, float* out) {
  const float x = in[threadIdx.x] * 20 - 10;
  float* o = row(out, 7);
  *o++ = sinf(x), *o++ = cosf(x), *o++ = sinf(x * 1e9F), *o++ = logf(x * x), *o++ = log2f(x * x);
  *o++ = sinpif(x), *o++ = fmodf(x, 0.7F);
}

// These start from the hardware's approximations, so they are compared within a tolerance.
__global__ void approximate_maths(const float* in, float* out) {
  const float x = in[threadIdx.x] + 0.25F;
  float* o = row(out, 16);
  *o++ = expf(x), *o++ = exp2f(x), *o++ = powf(x, 2.5F), *o++ = tanf(x), *o++ = tanhf(x);
  *o++ = atan2f(x, 2), *o++ = asinf(x / 2), *o++ = erff(x), *o++ = cbrtf(x), *o++ = rsqrtf(x);
  *o++ = hypotf(x, 3), *o++ = __expf(x), *o++ = __logf(x + 2), *o++ = __sinf(x), *o++ = __cosf(x);
  *o++ = __fdividef(x, 3);
}

__global__ void double_maths(const double* in, double* out) {
  const double x = in[threadIdx.x] + 0.25;
  double* o = row(out, 10);
  *o++ = exp(x), *o++ = log(x + 2), *o++ = pow(x, 2.5), *o++ = sin(x), *o++ = cos(x * 1e12);
  *o++ = atan(x), *o++ = rsqrt(x), *o++ = tanh(x), *o++ = erf(x), *o++ = cbrt(x);
}
