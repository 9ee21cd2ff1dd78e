#include "worker/device/gles/launches.h"

#include "worker/device/device_limits.h"
#include "worker/device/gles/blocks.h"
#include "worker/device/gles/build.h"
#include "worker/device/gles/units.h"
#include "worker/device/glsl/declarations.h"
#include "worker/device/glsl/loop_probe.h"
#include "worker/problem.h"

#include <stdlib.h>

typedef struct {
    Variable variable;
    char *bytes;
} Uniform;

typedef struct {
    GLuint program, groups[3];
    Blocks blocks;
    Uniform *uniforms;
    Unit *units;
    int uniform_count, unit_count;
} Bound;

static void count_groups(Bound *bound, const Launch *launch) {
    GLint local[3] = {1, 1, 1};
    gl.GetProgramiv(bound->program, GL_COMPUTE_WORK_GROUP_SIZE, local);
    GLuint most[3] = {0};
    for (GLuint i = 0; i < 3; i++)
        gl.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, i, (GLint *)&most[i]);
    limits_count_groups(launch, local, most, bound->groups);
}

// Only the shader can choose an image's unit, and one that names none has unit 0.
static void refuse_shared_image_unit(const Bound *bound, const Launch *launch, const char *name) {
    const Unit *last = &bound->units[bound->unit_count - 1];
    for (const Unit *unit = bound->units; unit < last; unit++)
        if (!unit->sampler && !last->sampler && unit->index == last->index)
            problem_report(launch_fault(launch),
                           "%s: in %s, %s and another image both have binding %u",
                           launch->uniforms_origin, launch->file_name, name, unit->index);
}

static void bind_uniform(Bound *bound, const Launch *launch, GLuint index) {
    Uniform uniform = {variable_describe(bound->program, GL_UNIFORM, index)};
    const Variable *variable = &uniform.variable;
    if (variable->is_in_block || text_equal(variable->name, LOOP_PROBE_COUNTER))
        return;
    Unit unit;
    if (variable->scalar) {
        variable_store(variable, launch, &uniform.bytes, &(size_t){0});
        APPEND(bound->uniforms, bound->uniform_count, uniform);
    } else if (unit_bind(&unit, bound->program, variable, launch, (GLuint)bound->unit_count)) {
        APPEND(bound->units, bound->unit_count, unit);
        refuse_shared_image_unit(bound, launch, variable->name);
    }
}

void *gles_bind(const Launch *launch) {
    if (launch->prelude && !limits_allow_group(gles_device, launch, launch->local))
        return NULL;
    if (launch->dialect &&
        !limit_allows(gles_device, LIMIT_STORAGE_BLOCKS, glsl_block_count(gles_device, launch)))
        return NULL;
    const Object *program = device_program(gles_device, launch, gles_build);
    if (!program)
        return NULL;
    Bound *bound = allocate(1, sizeof *bound);
    bound->program = program->name;
    count_groups(bound, launch);
    bound->blocks = blocks_bind(bound->program, launch);
    GLint uniform_count = 0;
    gl.GetProgramInterfaceiv(bound->program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &uniform_count);
    for (GLuint i = 0; (GLint)i < uniform_count && !problem_pending(); i++)
        bind_uniform(bound, launch, i);
    gles_check_errors("the shader");
    if (!problem_pending())
        return bound;
    gles_unbind(bound);
    return NULL;
}

void gles_unbind(void *handle) {
    Bound *bound = handle;
    gles_current = NULL;
    blocks_free(&bound->blocks);
    for (int i = 0; i < bound->uniform_count; i++)
        free(bound->uniforms[i].bytes);
    for (int i = 0; i < bound->unit_count; i++)
        unit_free(&bound->units[i]);
    free(bound->uniforms);
    free(bound->units);
    free(bound);
}

void gles_enqueue(void *handle, bool stamped) {
    (void)stamped; // one query spans all launches
    const Bound *bound = handle;
    if (gles_current != bound) {
        gles_current = bound;
        gl.UseProgram(bound->program);
        for (int i = 0; i < bound->blocks.count; i++)
            gles_set_block(&bound->blocks.all[i]);
        for (int i = 0; i < bound->uniform_count; i++)
            variable_set(&bound->uniforms[i].variable, bound->uniforms[i].bytes);
        for (int i = 0; i < bound->unit_count; i++)
            unit_set(&bound->units[i]);
    }
    // The barrier that follows every launch covers only storage blocks.
    if (bound->unit_count > 0 || bound->blocks.has_uniform_blocks)
        gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                         GL_UNIFORM_BARRIER_BIT);
    gl.DispatchCompute(bound->groups[0], bound->groups[1], bound->groups[2]);
    gl.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}
