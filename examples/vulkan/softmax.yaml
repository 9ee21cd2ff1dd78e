operator: SoftmaxLayer
variant: subgroups
backend: Vulkan
source: softmax.comp
features: GL_KHR_shader_subgroup_arithmetic
tune: {GROUP: [64, 32, 128, 256]}
buffers: {0: src, 1: dst}
push: {width: src.width, src_pitch: src.stride, dst_pitch: dst.stride, beta: Beta}
constants: {0: GROUP}
global: [src.count / src.width * GROUP]
requires: DataType == F32 and Axis == 0 and Beta > 0
