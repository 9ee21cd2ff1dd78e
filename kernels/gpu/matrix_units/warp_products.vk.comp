// A subgroup's products of 16x16 cooperative matrices, which GLSL ES does not have. The factors are
// F16, or BF16 if that is defined as 1.
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require

#if BF16
#extension GL_EXT_bfloat16 : require
#define Factor bfloat16_t
#else
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Factor float16_t
#endif

#define SIDE 16
#define WARP 32
#define warp_id() int(gl_SubgroupID)
#define lane_id() int(gl_SubgroupInvocationID)

#define Left coopmat<Factor, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseA>
#define Right coopmat<Factor, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseB>
#define Sums coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>

#define multiply_add coopMatMulAdd

// A matrix lies in an array of packets. Its first and its pitch count those.
#define ORDER(by_rows) \
    (by_rows ? gl_CooperativeMatrixLayoutRowMajor : gl_CooperativeMatrixLayoutColumnMajor)
#define load_matrix(matrix, packets, first, pitch, by_rows) \
    coopMatLoad(matrix, packets, uint(first), uint(pitch), ORDER(by_rows))
#define put_sums(packets, first, pitch, sums) \
    coopMatStore(sums, packets, uint(first), uint(pitch), ORDER(true))
