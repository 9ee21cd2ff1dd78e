// A subgroup's products of 16x16 cooperative matrices, after warp_stages.gpu. A matrix in `stages`
// is named by its first packet. GLSL ES has no such matrices.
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

#define Left coopmat<Factor, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseA>
#define Right coopmat<Factor, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseB>
#define Sums coopmat<float, gl_ScopeSubgroup, SIDE, SIDE, gl_MatrixUseAccumulator>

#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor
#define BY_COLUMNS gl_CooperativeMatrixLayoutColumnMajor

#define warp_id() int(gl_SubgroupID)
#define lane_id() int(gl_SubgroupInvocationID)

#define no_sums() Sums(0.0F)
#define multiply_add coopMatMulAdd

// As F32, in rows of SUMS_PITCH.
#define put_sums(first, sums) coopMatStore(sums, stages, uint(first), uint(SUMS_PITCH), BY_ROWS)

Left load_left(int first) {
    Left left;
    coopMatLoad(left, stages, uint(first), uint(A_PITCH), A_ALONG_DEPTH != 0 ? BY_ROWS : BY_COLUMNS);
    return left;
}

Right load_right(int first) {
    Right right;
    coopMatLoad(right, stages, uint(first), uint(B_PITCH), B_ALONG_DEPTH != 0 ? BY_COLUMNS : BY_ROWS);
    return right;
}
