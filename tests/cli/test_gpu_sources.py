"""One source serves OpenCL, GLES and Vulkan, as docs/gpu.md says."""

import re

import pytest
from conftest import ROOT
from plugins import assert_passes_on, shell

PLAN, SOURCE = re.findall(r"(?s)```(?:c|glsl)\n(.*?)```", (ROOT / "docs/gpu.md").read_text())
LAST_ARGUMENT = 'assay_input("src", &op->src)'

GPUS = ["CL", "GLES", "Vulkan"]


def validate(programs, source=SOURCE, more_arguments="", selection="--case=Floor@Shape=37x5"):
    plan = PLAN.replace(LAST_ARGUMENT, LAST_ARGUMENT + more_arguments)
    return validate_plan(programs, plan, "floor_twos.gpu", source, selection)


def validate_plan(programs, plan, file, source, selection):
    programs.write("floor_twos.c", plan)
    programs.write(file, source)
    embed = shell("pkg-config", "assay", "--variable=embed").strip().replace("\\ ", " ")
    shell(embed, "embedded.c", file, cwd=programs.folder)
    includes = [f"-I{ROOT}", f"-I{ROOT}/framework/include"]
    sources = ["floor_twos.c", "embedded.c"]
    shell("cc", "-shared", "-fPIC", *includes, *sources, "-o", "twos.so", cwd=programs.folder)
    return programs.validation("--plugin=twos.so", "--filter=/Floor/twos/", selection)


def errors_by_backend(outcome):
    return {test["backend"]: "\n".join(test["errors"]) for test in outcome.tests.values()}


def test_the_example_passes_on_each(programs):
    assert_passes_on(validate(programs, selection="--mode=precommit"), GPUS)


def test_functions_see_arguments_and_shared_variables(programs):
    source = """
#define OWN_GAIN gains[local_id(1) * LOCAL_X + local_id(0)]

struct Pair {
    float4 low, high; /* a comment (with a bracket */
};

shared float gains[LOCAL_X * LOCAL_Y];

float4 scaled(float4 x) {
    return x * (OWN_GAIN / gain);
}

Pair load(Item item) {
    int i = AT(src, item.at);
    return Pair(src_load(i, item.count), values_load(i + 4, item.count - 4));
}

void main() {
    OWN_GAIN = gain;
    group_barrier();
    Item item = row_item(shape);
    Pair pair = load(item);
    dst_store(AT(dst, item.at), item.count, scaled(floor(pair.low)));
    dst_store(AT(dst, item.at) + 4, item.count - 4, scaled(floor(pair.high)));
}
"""
    more = ', assay_input("values", &op->src), assay_float("gain", 2)'
    assert_passes_on(validate(programs, source, more), GPUS)


def test_a_compile_error_has_the_line_of_the_source(programs):
    outcome = validate(programs, SOURCE.replace("floor(values)", "floor(valeus)"))
    errors = errors_by_backend(outcome)
    assert "floor_twos.gpu:5:" in errors["CL"]
    assert re.search(r"\b5\(\d+\).*valeus", errors["GLES"])


def test_tensors_give_up_views_to_fit_the_storage_blocks(programs):
    more = "".join(f', assay_input("extra{i}", &op->src)' for i in range(10))
    assert_passes_on(validate(programs, more_arguments=more), GPUS)


def test_named_and_positional_arguments_do_not_mix(programs):
    errors = errors_by_backend(validate(programs, more_arguments=", assay_arg_int(1)"))
    assert all("argument 3 has no name" in errors[backend] for backend in GPUS)


@pytest.mark.parametrize(
    "function",
    ["void bump(inout int x) { x++; }", "int first(int pair[2]) { pair[0]++; return pair[0]; }"],
)
def test_a_parameter_that_the_languages_pass_differently_does_not_compile(programs, function):
    errors = errors_by_backend(validate(programs, f"{function}\n{SOURCE}"))
    assert "floor_twos.gpu:1:" in errors["CL"]
    assert not errors["GLES"]


def test_abs_is_signed_in_each(programs):
    source = SOURCE.replace("floor(values)", "floor(values) * float(abs(-shape.w) - 2 < 0)")
    assert_passes_on(validate(programs, source), GPUS)


def test_positional_numbers_are_vulkans_push_constants(programs):
    named = 'assay_output("dst", &op->dst), ' + LAST_ARGUMENT
    positional = "assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src), assay_arg_float(0.5F)"
    source = """
layout(std430, binding = 0) buffer Dst { float dst[]; };
layout(std430, binding = 1) buffer Src { float src[]; };
layout(push_constant) uniform Push { ivec4 dst_layout, src_layout; float gain; ivec4 shape; };
void main() {
    Item item = row_item(shape);
    for (int i = 0; i < item.count; i++)
        dst[AT(dst, item.at) + i] = 2.0 * gain * floor(src[AT(src, item.at) + i]);
}
"""
    plan = PLAN.replace(named, positional).replace('"GPU"', '"Vulkan"')
    outcome = validate_plan(programs, plan, "floor_twos.vk.comp", source, "--case=Floor@Shape=37x5")
    assert_passes_on(outcome, ["Vulkan"])


def test_a_vulkan_source_may_name_its_version(programs):
    source = SOURCE.replace("floor(values)", "floor(values) * float(1.0lf)")
    plan = PLAN.replace('"GPU"', '"Vulkan"')

    def run(head):
        case = "--case=Floor@Shape=37x5"
        return validate_plan(programs, plan, "floor_twos.vk.comp", head + source, case)

    assert "does not compile" in errors_by_backend(run(""))["Vulkan"]
    assert_passes_on(run("// GLSL ES has no double.\n#version 450\n"), ["Vulkan"])


def test_what_only_cuda_takes_is_refused_elsewhere(programs):
    plan = PLAN.replace('.entry = "floor_rows",', '.entry = "floor_rows", .shared_bytes = 64,')
    outcome = validate_plan(programs, plan, "floor_twos.gpu", SOURCE, "--case=Floor@Shape=37x5")
    assert all("only CUDA takes" in errors_by_backend(outcome)[backend] for backend in GPUS)


def test_a_count_of_work_items_that_has_overflowed_is_refused(programs):
    plan = PLAN.replace('.entry = "floor_rows",', '.entry = "floor_rows", .global = {-64},')
    plan = plan.replace("assay_gpu_map(call, &launch, 8)", "assay_gpu_launch(call, &launch)")
    outcome = validate_plan(programs, plan, "floor_twos.gpu", SOURCE, "--case=Floor@Shape=37x5")
    assert all("negative number" in errors_by_backend(outcome)[backend] for backend in GPUS)
