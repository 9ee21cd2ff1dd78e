"""Manifests that bind OpenCL kernels and GLES shaders. Each distinct source costs a build."""

import pytest
from manifests import (
    FLOOR,
    FLOOR_CASE,
    assert_fails,
    assert_passes,
    assert_refused,
    check,
    manifest,
    need,
)

KERNELS_CL = """
kernel void plain(global float *dst, global const float *src, int count) {
    if (get_global_id(0) < count)
        dst[get_global_id(0)] = floor(src[get_global_id(0)]);
}
kernel void placed(global float *dst, uint2 to, global const float *src, ulong offset, int pitch,
                   global int *none, local float *stage, float zero, short width) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || none)
        return;
    stage[get_local_id(0)] = src[offset + y * pitch + x];
    dst[to.x + y * to.y + x] = floor(stage[get_local_id(0)] - zero);
}
kernel void sampled(write_only image2d_t dst, read_only image2d_t src) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, at, floor(read_imagef(src, at)));
}
__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void narrowed(global short *dst, global const float *src, int count) {
    if (get_global_id(0) < count)
        dst[get_global_id(0)] = src[get_global_id(0)];
}
"""
CL = {
    **FLOOR,
    "backend": "CL",
    "source": "k.cl",
    "entry": "plain",
    "global": '["roundup(src.count, 8)"]',
    "local": "[8]",
}
PLACED = {
    **CL,
    "entry": "placed",
    "args": "[dst, [dst.offset, dst.stride], src, ulong(src.offset), src.stride, null, "
    "local(8 * 4), 0.0, short(src.width)]",
    "global": '["roundup(src.width, 8)", src.height]',
}

SHADER = """// A comment may come first, and speak of the #version line.
#version 310 es
layout(local_size_x = GROUP, local_size_y = 2) in;
layout(std430, binding = 3) readonly buffer Input { float src[]; };
layout(std430, binding = 1) writeonly buffer Output { float dst[]; };
uniform uvec2 size;
uniform ivec4 places;
uniform float zero;
uniform bool enabled;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    ivec2 index = places.xz + at.y * places.yw + at.x;
    if (enabled && all(lessThan(uvec2(at), size)))
        dst[index.x] = floor(src[index.y] - zero);
}
"""
UNIFORMS = (
    "{size: [src.width, src.height], zero: 0, enabled: true, "
    "places: [dst.offset, dst.stride, src.offset, src.stride]}"
)
GLES = {
    "operator": "Floor",
    "variant": "mine",
    "backend": "GLES",
    "source": "k.comp",
    "buffers": "{3: src, 1: dst}",
    "uniforms": UNIFORMS,
    "global": "[src.width, src.height]",
    "defines": "{GROUP: 8}",
    "requires": "DataType == F32",
}


@pytest.fixture
def cl(programs):
    need("CL")
    programs.write("k.cl", KERNELS_CL)
    return programs


@pytest.fixture
def gles(programs):
    need("GLES")
    programs.write("k.comp", SHADER)
    return programs


def test_opencl_takes_every_kind_of_argument(cl):
    documents = [
        manifest(CL),
        manifest(PLACED, variant="mine_placed"),
        manifest(
            CL,
            variant="mine_image",
            entry="sampled",
            args="[image(dst), image(src)]",
            local=None,
            **{"global": "[src.width, src.height]"},
        ),
        manifest(
            CL,
            operator="Copy",
            entry="narrowed",
            local=None,
            args="[dst, float(src), src.count]",
            requires="DataType == S16",
        ),
    ]
    outcome = check(cl, "---\n".join(documents), FLOOR_CASE, "--case=Copy@Shape=9x3:DataType=S16")
    assert_passes(outcome, 4)


def test_an_offset_that_is_passed_is_exercised(cl):
    args = PLACED["args"].replace("ulong(src.offset)", "ulong(0 * src.offset)")
    assert_fails(check(cl, manifest(PLACED, args=args), FLOOR_CASE))


def test_opencl_sources_are_joined_with_includes_defines_and_flags(cl):
    cl.write("à b/first.cl", '\ufeff#include "how.h"\r\n#define APPLY(x) \\\r\n HOW(x)')
    cl.write("à b/inc/how.h", "#pragma once\nfloat down(float x) { return floor(x) + A - B; }\n")
    second = KERNELS_CL[: KERNELS_CL.index("kernel void placed")].replace("floor", "APPLY")
    cl.write("à b/k.cl", "#include <how.h>\n" + second)
    text = manifest(
        CL, source="[first.cl, k.cl]", include="[inc]", defines="{HOW: down, A: 0}", flags="-DB=0"
    )
    assert_passes(check(cl, text, FLOOR_CASE, path="à b/k.yaml"))


def test_an_include_that_is_switched_off_does_not_count(cl):
    cl.write("how.h", "# pragma once\nfloat down(float x) { return floor(x); }\n")
    cl.write("fast.h", "#pragma once\n#define HOW down\n")
    cl.write("old.h", "/* Its end would be that of a comment round it. */\n")
    start = """/*\n#include "old.h"\n*/\n#if 0\n#include "fast.h"\n#endif\n#include "fast.h"
        #include "how.h"\n#include "how.h"\n#ifndef HOW\n#define HOW ceil\n#endif\n"""
    kernel = KERNELS_CL[: KERNELS_CL.index("kernel void placed")].replace("floor", "HOW")
    cl.write("k.cl", start + kernel)
    assert_passes(check(cl, manifest(CL), FLOOR_CASE))


def test_an_opencl_compile_error_shows_the_compilers_message(cl):
    cl.write("k.cl", KERNELS_CL.replace("< count", "< cuont", 1))
    outcome = check(cl, manifest(CL, defines="{A: 1}"), FLOOR_CASE)
    assert_refused(outcome, "k.cl does not compile", "k.cl:3:", "cuont")


def test_a_global_size_that_does_not_fit_the_local_one_is_explained(cl):
    assert_fails(check(cl, manifest(CL, **{"global": "src.count"}), FLOOR_CASE), "135x1x1")


@pytest.mark.parametrize(
    ("changes", "phrases"),
    [
        ({"args": "[dst, src]"}, [":6: args", "takes 3 arguments, and 2 are given"]),
        ({"args": "[dst, src, 1.5]"}, [":6: args", "argument 3", "int"]),
        ({"args": "[dst, 1, src]"}, [":6: args", "argument 2", "float*"]),
        ({"args": "[dst, image(3), 1]"}, [":6: args", "image() takes a tensor"]),
        ({"entry": "plane"}, [":5: entry", "plain"]),
        ({"global": "[roundup(src.count, 8)]"}, [":8: global", "put quotes"]),
        ({"global": '["ceildiv(8, src.width - 27)"]'}, [":8: global", "division by zero"]),
        ({"global": None}, ["'global' is missing"]),
        ({"local": "[TILE]"}, [":9: local", "unknown name 'TILE'"]),
        ({"local": "[1, 1, 1, 1]"}, [":9: local", "at most 3"]),
    ],
    ids=str,
)
def test_an_opencl_fault_names_its_key_and_line(cl, changes, phrases):
    assert_refused(check(cl, manifest(CL, **changes), FLOOR_CASE), "k.yaml:", *phrases)


def test_a_shader_gives_its_types_and_local_size(gles):
    assert_passes(check(gles, manifest(GLES), FLOOR_CASE))
    uniforms = UNIFORMS.replace("src.stride", "dst.stride + 0 * src.stride")
    assert_fails(check(gles, manifest(GLES, uniforms=uniforms), FLOOR_CASE))


def test_shader_sources_are_joined_with_a_bom_and_crlf(gles):
    head, body = SHADER.replace("\n", "\r\n").split("void main")
    gles.write("head.comp", "\ufeff" + head + '#include "down.glsl"\r\n')
    gles.write("down.glsl", "float down(float x) { return floor(x); }")
    gles.write("k.comp", "\ufeffvoid main" + body.replace("floor", "down"))
    assert_passes(check(gles, manifest(GLES, source="[head.comp, k.comp]"), FLOOR_CASE))


def test_a_shader_may_leave_its_version_to_the_host(gles):
    gles.write("k.comp", SHADER.replace("#version 310 es", ""))
    assert_passes(check(gles, manifest(GLES), FLOOR_CASE))


def test_a_shader_compile_error_shows_the_compilers_message(gles):
    gles.write("k.comp", SHADER.replace("(enabled &&", "(enable &&"))
    outcome = check(gles, manifest(GLES), FLOOR_CASE)
    assert_refused(outcome, "k.comp does not compile", "enable")
    assert "0:13(" in outcome.err or "0(13)" in outcome.err  # Mesa's form, or NVIDIA's


@pytest.mark.parametrize(
    ("changes", "phrases"),
    [
        ({"buffers": "{3: src}"}, [":5: buffers", "binding 1"]),
        ({"buffers": "{3: src, 1: 7}"}, [":5: buffers", "to a tensor"]),
        ({"buffers": "{3: src, 1: dts}"}, [":5: buffers", "did you mean dst?"]),
        ({"uniforms": UNIFORMS.replace("zero", "zreo")}, [":6: uniforms", "zero"]),
        ({"uniforms": UNIFORMS.replace(", src.height", "")}, [":6: uniforms", "takes 2 values"]),
        (
            {"uniforms": UNIFORMS.replace("zero: 0", "zero: src")},
            [":6: uniforms", "go in 'buffers'"],
        ),
        (
            {"uniforms": UNIFORMS.replace("[src.width,", "[src.width + 0.5,")},
            [":6: uniforms", "uniform size", "is a real number"],
        ),
        ({"local": "[8]"}, [":10: ", "no 'local'"]),
    ],
    ids=str,
)
def test_a_gles_fault_names_its_key_and_line(gles, changes, phrases):
    assert_refused(check(gles, manifest(GLES, **changes), FLOOR_CASE), "k.yaml:", *phrases)
