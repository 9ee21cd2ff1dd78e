// A matrix product by cooperative matrices that a whole group holds. The driver then does the
// staging itself, with copies that GLSL has no other way to ask for. The factors have whole packets.
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require

#if BF16
#extension GL_EXT_bfloat16 : require
#define Real bfloat16_t
#else
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Real float16_t
#endif

#define Matrix(Type, rows, columns, use) coopmat<Type, gl_ScopeWorkgroup, rows, columns, use>
#define Sums Matrix(float, TILE_ROWS, TILE_COLUMNS, gl_MatrixUseAccumulator)
#define Results Matrix(Real, TILE_ROWS, TILE_COLUMNS, gl_MatrixUseAccumulator)

#define INSIDE gl_CooperativeMatrixClampModeUndefinedNV
#define CLIPPED gl_CooperativeMatrixClampModeConstantNV

// The tensors once more, in the order of the plan's arguments.
// clang-format off
layout(binding = 0) buffer Dst { Real dst_reals[]; };
layout(binding = 1) readonly buffer C { Real c_reals[]; };
layout(binding = 2) readonly buffer A { Real a_reals[]; };
layout(binding = 3) readonly buffer B { Real b_reals[]; };
// clang-format on

// A mask that changes nothing tells the compiler of an alignment.
#define ALIGNED(elements, is_aligned) (uint(elements) & (is_aligned ? ~7u : ~0u))
#define START(name, is_aligned) ALIGNED(AT(name, int4(0, 0, 0, group_id(2))), is_aligned)
#define LAYOUT(name, size, edges, is_aligned)                                                   \
    setTensorLayoutStrideNV(setTensorLayoutDimensionNV(createTensorLayoutNV(2, edges),          \
                                                       uint(size.y), ALIGNED(size.x, is_aligned)), \
                            ALIGNED(name##_layout.y, is_aligned), 1u)

// The arguments that name a part of a tensor.
#define PART(name, size, edges, is_aligned, left, top, width, height)                     \
    name##_reals, START(name, is_aligned),                                                \
        sliceTensorLayoutNV(LAYOUT(name, size, edges, is_aligned), uint(top), height, uint(left), width)
#define TURNED createTensorViewNV(2, false, 1, 0)

#if A_ALONG_DEPTH
#define LEFT(edges, k) PART(a, a_size, edges, true, k, corner.y, TILE_DEPTH, TILE_ROWS)
#else
#define LEFT(edges, k) PART(a, a_size, edges, true, corner.y, k, TILE_ROWS, TILE_DEPTH), TURNED
#endif
#if B_ALONG_DEPTH
#define RIGHT(edges, k) PART(b, b_size, edges, true, k, corner.x, TILE_DEPTH, TILE_COLUMNS), TURNED
#else
#define RIGHT(edges, k) PART(b, b_size, edges, true, corner.x, k, TILE_COLUMNS, TILE_DEPTH)
#endif

#define STEP(edges, k)                                              \
    {                                                               \
        Matrix(Real, TILE_ROWS, TILE_DEPTH, gl_MatrixUseA) left;    \
        Matrix(Real, TILE_DEPTH, TILE_COLUMNS, gl_MatrixUseB) right; \
        coopMatLoadTensorNV(left, LEFT(edges, k));                                        \
        coopMatLoadTensorNV(right, RIGHT(edges, k));                                       \
        sums = coopMatMulAdd(left, right, sums);                    \
    }

#define OUTPUT_TILE(name, is_aligned) \
    PART(name, int2(columns, rows), CLIPPED, is_aligned, corner.x, corner.y, TILE_COLUMNS, TILE_ROWS)

void main() {
    int2 corner = tile_corner();
    Sums sums = Sums(0.0F);
    int k = 0;
#if MODE
    tensorLayoutNV<2> la = setTensorLayoutStrideNV(setTensorLayoutDimensionNV(createTensorLayoutNV(2), uint(a_size.y), uint(a_size.x) & ~7u), uint(a_layout.y) & ~7u, 1u);
    tensorLayoutNV<2> lb = setTensorLayoutStrideNV(setTensorLayoutDimensionNV(createTensorLayoutNV(2), uint(b_size.y), uint(b_size.x) & ~7u), uint(b_layout.y) & ~7u, 1u);
    tensorViewNV<2, false, 1, 0> turned = createTensorViewNV(2, false, 1, 0);
    uint pa = START(a, true), pb = START(b, true), cx = uint(corner.x) & ~63u, cy = uint(corner.y) & ~63u, kk = 0u;
    uint rounds = uint(depth) / (UNROLL * TILE_DEPTH);
    [[dont_unroll]] for (uint r = 0u; r < rounds; r++)
        unrolled_for (int i = 0; i < UNROLL; i++) {
            Matrix(Real, TILE_ROWS, TILE_DEPTH, gl_MatrixUseA) left;
            Matrix(Real, TILE_DEPTH, TILE_COLUMNS, gl_MatrixUseB) right;
            coopMatLoadTensorNV(left, a_reals, pa, sliceTensorLayoutNV(la, cy, TILE_ROWS, kk, TILE_DEPTH));
#if B_ALONG_DEPTH
            coopMatLoadTensorNV(right, b_reals, pb, sliceTensorLayoutNV(lb, cx, TILE_COLUMNS, kk, TILE_DEPTH), turned);
#else
            coopMatLoadTensorNV(right, b_reals, pb, sliceTensorLayoutNV(lb, kk, TILE_DEPTH, cx, TILE_COLUMNS));
#endif
            sums = coopMatMulAdd(left, right, sums);
            kk += TILE_DEPTH;
        }
    coopMatStoreTensorNV(Results(sums), OUTPUT_TILE(dst, STORES_PACKETS != 0));
#else
    if (corner.x + TILE_COLUMNS <= columns && corner.y + TILE_ROWS <= rows)
        for (; k + UNROLL * TILE_DEPTH <= depth; k += UNROLL * TILE_DEPTH)
            unrolled_for (int i = 0; i < UNROLL; i++)
                STEP(INSIDE, k + i * TILE_DEPTH)
    for (; k < depth; k += TILE_DEPTH)
        STEP(CLIPPED, k)
    sums = sums * alpha;
    if (beta != 0.0F) {
        Results addends;
        coopMatLoadTensorNV(addends, OUTPUT_TILE(c, false));
        sums = sums + Sums(addends) * beta;
    }
    coopMatStoreTensorNV(Results(sums), OUTPUT_TILE(dst, STORES_PACKETS != 0));
#endif
}
