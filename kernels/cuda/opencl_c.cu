// As much of OpenCL C as the shared sources need, in CUDA's C++. OpenCL's prelude and dialect come
// after it. All lie in one namespace, so that these vector types hide CUDA's own.

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define kernel extern "C" __global__
#define reqd_work_group_size(x, y, z) launch_bounds((x) * (y) * (z))
#define local
#define GROUP_MEMORY __shared__
#define FLT_MAX 3.402823466e38F

#define EACH_LANE(count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// clang-format off
template <class T, int N> struct Members;
template <class T> struct Members<T, 2> { T x, y; };
template <class T> struct Members<T, 3> { T x, y, z; };
template <class T> struct Members<T, 4> { T x, y, z, w; };

// The worker writes the swizzle v.zw as v.pick<34>(), or as v.place<34>() where it is assigned to.
constexpr int width_of(int lanes) { return lanes > 999 ? 4 : lanes > 99 ? 3 : 2; }
constexpr int lane_of(int lanes, int from_end) {
    return (from_end > 0 ? lane_of(lanes / 10, from_end - 1) : lanes % 10 - 1);
}

#define LANE_BY_LANE(Result, formula) \
    { Result result; EACH_LANE(N) result[i] = formula; return result; }
#define ARITHMETIC(sign) \
    friend Vector operator sign(Vector a, Vector b) LANE_BY_LANE(Vector, a[i] sign b[i]) \
    friend void operator sign##=(Vector &a, Vector b) { a = a sign b; }
#define SHIFT(sign) \
    ARITHMETIC(sign) \
    template <class U> \
    friend Vector operator sign(Vector a, opencl::Vector<U, N> b) LANE_BY_LANE(Vector, a[i] sign b[i])
#define COMPARISON(sign) \
    friend Mask operator sign(Vector a, Vector b) LANE_BY_LANE(Mask, -int(a[i] sign b[i]))
#define OF_ONE(name) friend Vector name(Vector a) LANE_BY_LANE(Vector, name(a[i]))
#define OF_TWO(name) friend Vector name(Vector a, Vector b) LANE_BY_LANE(Vector, name(a[i], b[i]))
#define ASSIGNMENT(sign) void operator sign##=(Part part) { *this = whole.template pick<LANES>() sign part; }

int mul_hi(int a, int b) { return __mulhi(a, b); }
uint mul_hi(uint a, uint b) { return __umulhi(a, b); }
int popcount(uint bits) { return __popc(bits); }
int clz(uint bits) { return __clz(bits); }
float sign(float x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }
float step(float edge, float x) { return x < edge ? 0 : 1; }

// Its functions are friends, so that a number beside a vector becomes one, as in OpenCL.
template <class T, int N> struct alignas(sizeof(T) * (N + N % 2)) Vector : Members<T, N> {
    typedef opencl::Vector<int, N> Mask;

    T &operator[](int i) { return (&this->x)[i]; }
    T operator[](int i) const { return (&this->x)[i]; }

    Vector() = default;
    Vector(T all) { EACH_LANE(N) (*this)[i] = all; }
    template <class A, class B, class... More> Vector(A a, B b, More... more) { put<0>(a, b, more...); }

    template <int AT> void put() { static_assert(AT == N, "a vector needs a number for each lane"); }
    template <int AT, class... More> void put(T number, More... more) {
        (*this)[AT] = number;
        put<AT + 1>(more...);
    }
    template <int AT, int M, class... More> void put(opencl::Vector<T, M> part, More... more) {
        EACH_LANE(M) (*this)[AT + i] = part[i];
        put<AT + M>(more...);
    }

    template <int LANES, int M = width_of(LANES)> opencl::Vector<T, M> pick() const {
        opencl::Vector<T, M> part;
        constexpr int FROM[] = {lane_of(LANES, 0), lane_of(LANES, 1), lane_of(LANES, 2), lane_of(LANES, 3)};
        EACH_LANE(M) part[i] = (*this)[FROM[M - 1 - i]];
        return part;
    }
    template <int LANES, int M = width_of(LANES)> struct Place {
        typedef opencl::Vector<T, M> Part;
        Vector &whole;
        void operator=(Part part) {
            constexpr int TO[] = {lane_of(LANES, 0), lane_of(LANES, 1), lane_of(LANES, 2), lane_of(LANES, 3)};
            EACH_LANE(M) whole[TO[M - 1 - i]] = part[i];
        }
        ASSIGNMENT(+) ASSIGNMENT(-) ASSIGNMENT(*) ASSIGNMENT(/) ASSIGNMENT(&) ASSIGNMENT(|)
    };
    template <int LANES> Place<LANES> place() { return {*this}; }

    ARITHMETIC(+) ARITHMETIC(-) ARITHMETIC(*) ARITHMETIC(/) ARITHMETIC(%)
    ARITHMETIC(&) ARITHMETIC(|) ARITHMETIC(^) SHIFT(<<) SHIFT(>>)
    COMPARISON(<) COMPARISON(<=) COMPARISON(>) COMPARISON(>=) COMPARISON(==) COMPARISON(!=)
    friend Vector operator-(Vector a) LANE_BY_LANE(Vector, -a[i])
    friend Vector operator~(Vector a) LANE_BY_LANE(Vector, ~a[i])

    OF_ONE(fabs) OF_ONE(floor) OF_ONE(ceil) OF_ONE(trunc) OF_ONE(round) OF_ONE(rint) OF_ONE(sign)
    OF_ONE(sqrt) OF_ONE(rsqrt) OF_ONE(exp) OF_ONE(exp2) OF_ONE(log) OF_ONE(log2) OF_TWO(pow)
    OF_ONE(sin) OF_ONE(cos) OF_ONE(tan) OF_ONE(asin) OF_ONE(acos) OF_ONE(atan)
    OF_ONE(sinh) OF_ONE(cosh) OF_ONE(tanh) OF_ONE(asinh) OF_ONE(acosh) OF_ONE(atanh)
    OF_TWO(min) OF_TWO(max) OF_TWO(fmin) OF_TWO(fmax) OF_TWO(step)
    OF_TWO(mul_hi) OF_ONE(popcount) OF_ONE(clz)
    friend Mask isnan(Vector a) LANE_BY_LANE(Mask, -int(isnan(a[i])))
    friend Mask isinf(Vector a) LANE_BY_LANE(Mask, -int(isinf(a[i])))
    friend T dot(Vector a, Vector b) {
        T sum = a[0] * b[0];
        EACH_LANE(N - 1) sum += a[i + 1] * b[i + 1];
        return sum;
    }
    friend T length(Vector a) { return sqrt(dot(a, a)); }
    friend T distance(Vector a, Vector b) { return length(a - b); }
    friend Vector normalize(Vector a) { return a * rsqrt(dot(a, a)); }
};

template <class T> struct Identity { typedef T Type; };
template <class T> using Same = typename Identity<T>::Type;

template <class T> T clamp(T value, Same<T> low, Same<T> high) { return min(max(value, low), high); }
template <class T> T mix(T a, Same<T> b, Same<T> share) { return a + (b - a) * share; }
template <class T> T select(T no, Same<T> yes, bool condition) { return condition ? yes : no; }
template <class T, int N> Vector<T, N> select(Vector<T, N> no, Same<Vector<T, N>> yes, Vector<int, N> mask)
    LANE_BY_LANE(decltype(no), mask[i] < 0 ? yes[i] : no[i])

template <int N> bool any(Vector<int, N> mask) { int bits = 0; EACH_LANE(N) bits |= mask[i]; return bits < 0; }
template <int N> bool all(Vector<int, N> mask) { return !any(~mask); }

#define REINTERPRET(Type) \
    template <class From> Type as_##Type(From from) { \
        static_assert(sizeof(From) == sizeof(Type), "only a type of the same size can take the bits"); \
        Type bits; \
        memcpy(&bits, &from, sizeof bits); \
        return bits; \
    }
#define VECTOR_TYPE(T, COUNT) \
    typedef Vector<T, COUNT> T##COUNT; \
    template <class From, int N> T##COUNT convert_##T##COUNT(Vector<From, N> from) \
        LANE_BY_LANE(T##COUNT, T(from[i])) \
    REINTERPRET(T##COUNT)
#define TYPES_OF(T) REINTERPRET(T) VECTOR_TYPE(T, 2) VECTOR_TYPE(T, 3) VECTOR_TYPE(T, 4)
TYPES_OF(uchar) TYPES_OF(short) TYPES_OF(ushort) TYPES_OF(int) TYPES_OF(uint) TYPES_OF(float)
REINTERPRET(ulong)
    // clang-format on

    int4 convert_int4_rte(float4 values) {
    int4 wholes;
    EACH_LANE(4) wholes[i] = __float2int_rn(values[i]);
    return wholes;
}

// F16 is only stored, so it needs none of the toolkit's headers.
struct half {
    ushort bits;
};

float widen_half(ushort bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

ushort narrow_to_half(float value) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
    return bits;
}

float vload_half(int index, const half *halves) {
    return widen_half(halves[index].bits);
}

void vstore_half_rte(float value, int index, half *halves) {
    halves[index].bits = narrow_to_half(value);
}

float4 vloada_half4(int index, const half *halves) {
    const ushort4 bits = ((const ushort4 *)halves)[index];
    float4 values;
    EACH_LANE(4) values[i] = widen_half(bits[i]);
    return values;
}

void vstorea_half4_rte(float4 values, int index, half *halves) {
    ushort4 bits;
    EACH_LANE(4) bits[i] = narrow_to_half(values[i]);
    ((ushort4 *)halves)[index] = bits;
}

#define ALONG(sizes, axis) ((axis) == 0 ? sizes.x : (axis) == 1 ? sizes.y : sizes.z)
#define LOCAL_SIZE(axis) ((axis) == 0 ? LOCAL_X : (axis) == 1 ? LOCAL_Y : LOCAL_Z)
#define get_local_id(axis) ALONG(threadIdx, axis)
#define get_group_id(axis) ALONG(blockIdx, axis)
#define get_num_groups(axis) ALONG(gridDim, axis)
#define get_global_id(axis) (get_group_id(axis) * LOCAL_SIZE(axis) + get_local_id(axis))
#define get_global_size(axis) (get_num_groups(axis) * LOCAL_SIZE(axis))
#define barrier(fence) __syncthreads()

#define atomic_add atomicAdd
#define atomic_min atomicMin
#define atomic_or atomicOr
#define atomic_cmpxchg atomicCAS
