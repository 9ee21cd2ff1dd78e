#include "worker/device/gles/variables.h"

#include "worker/device/numbers.h"
#include "worker/problem.h"

#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 4 };

static void describe_numbers(Variable *variable) {
    static const struct {
        GLenum scalar;
        int columns;
        GLenum by_rows[4];
    } TYPES[] = {
        {GL_FLOAT, 1, {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}},
        {GL_FLOAT, 2, {0, GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4}},
        {GL_FLOAT, 3, {0, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4}},
        {GL_FLOAT, 4, {0, GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4}},
        {GL_INT, 1, {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}},
        {GL_INT, 1, {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}},
        {GL_UNSIGNED_INT,
         1,
         {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4}},
    };
    for (int i = 0; i < ASSAY_COUNT(TYPES); i++) {
        for (int row = 0; row < 4; row++) {
            if (TYPES[i].by_rows[row] != variable->type)
                continue;
            variable->scalar = TYPES[i].scalar;
            variable->rows = row + 1;
            variable->columns = TYPES[i].columns;
        }
    }
    variable->row_step = NUMBER_SIZE;
    variable->column_step = variable->rows * NUMBER_SIZE;
    variable->array_step = variable->columns * variable->column_step;
}

static void describe_place_in_block(Variable *variable, GLuint program, GLenum interface,
                                    GLuint index) {
    variable->offset = gles_property(program, interface, index, GL_OFFSET);
    variable->array_step = gles_property(program, interface, index, GL_ARRAY_STRIDE);
    variable->column_step = gles_property(program, interface, index, GL_MATRIX_STRIDE);
    if (variable->columns > 1 && gles_property(program, interface, index, GL_IS_ROW_MAJOR)) {
        variable->row_step = variable->column_step;
        variable->column_step = NUMBER_SIZE;
    }
}

Variable variable_describe(GLuint program, GLenum interface, GLuint index) {
    Variable variable = {
        .type = (GLenum)gles_property(program, interface, index, GL_TYPE),
        .location =
            interface == GL_UNIFORM ? gles_property(program, interface, index, GL_LOCATION) : -1,
        .is_in_block = gles_property(program, interface, index, GL_BLOCK_INDEX) >= 0,
        .length = gles_property(program, interface, index, GL_ARRAY_SIZE)};
    gl.GetProgramResourceName(program, interface, index, sizeof variable.name, NULL, variable.name);
    variable.is_array = text_ends_with(variable.name, "[0]");
    if (variable.is_array)
        *strrchr(variable.name, '[') = '\0';
    describe_numbers(&variable);
    if (variable.is_in_block)
        describe_place_in_block(&variable, program, interface, index);
    return variable;
}

int variable_find_arg(const Variable *variable, const Launch *launch) {
    int place = find_named_arg(launch, variable->name);
    // A block that has a name of its own in the shader gives its members as "Block.member".
    const char *dot = variable->is_in_block ? strchr(variable->name, '.') : NULL;
    if (place < 0 && dot)
        place = find_named_arg(launch, dot + 1);
    if (place >= 0 || launch->given || variable->location < 0 ||
        variable->location >= launch->arg_count)
        return place;
    const AssayArg *arg = &launch->args[variable->location];
    const bool has_numbers = arg->kind == ASSAY_ARG_NUMBERS || arg_is_tensor(arg);
    return has_numbers && (!arg->uniform || launch->dialect) ? variable->location : -1;
}

// How many numbers the variable takes of the argument's; 0, with a problem reported, if they do not
// suit it.
static int count_taken(const Variable *variable, const Launch *launch, int place) {
    const Given *given = launch->given && place >= 0 ? &launch->given[place] : NULL;
    const char *origin = given ? given->bound->origin : launch->uniforms_origin;
    const int count = place >= 0 ? launch_number_count(launch, place) : 0;
    const int each = variable->rows * variable->columns;
    const int wanted =
        variable->length > 0 ? variable->length * each : assay_round_up(assay_max(count, 1), each);
    // A driver may drop the end of an array that the shader never reads.
    const bool may_be_cut = variable->is_array && !variable->is_in_block;
    if (given && given->bound->passing != PASS_NUMBERS)
        problem_report(launch_fault(launch), "%s: %s takes numbers; tensors go in 'buffers'",
                       origin, variable->name);
    else if (count != wanted && !(may_be_cut && count > wanted && count % each == 0))
        problem_report(launch_fault(launch), "%s: the uniform %s takes %d values, and %d are given",
                       origin, variable->name, wanted, count);
    return problem_pending() ? 0 : wanted;
}

static size_t offset_of(const Variable *variable, int index) {
    const int column = index / variable->rows;
    const int in_element = index % variable->rows * variable->row_step +
                           column % variable->columns * variable->column_step;
    return (size_t)variable->offset + (size_t)in_element +
           (size_t)(column / variable->columns) * (size_t)variable->array_step;
}

bool variable_store(const Variable *variable, const Launch *launch, char **bytes, size_t *size) {
    const int place = variable_find_arg(variable, launch);
    const int count = count_taken(variable, launch, place);
    if (count == 0)
        return false;
    // An array with no size has whole elements.
    const size_t last_end = offset_of(variable, count - 1) + NUMBER_SIZE;
    const size_t end = variable->length > 0 ? last_end : offset_of(variable, count);
    if (end > *size) {
        *bytes = reallocate(*bytes, end, 1);
        memset(*bytes + *size, 0, end - *size);
        *size = end;
    }
    // Either kind of whole uniform takes any pattern of 32 bits.
    const AssayNumberKind kind = variable->scalar == GL_FLOAT ? ASSAY_FLOATING : ASSAY_UNSIGNED;
    for (int i = 0; i < count && !problem_pending(); i++) {
        const Number number = launch_number(launch, place, i);
        char *misfit = number_misfit(number, kind, NUMBER_SIZE);
        if (misfit)
            problem_report(launch_fault(launch), "%s: for the uniform %s, %s",
                           launch->uniforms_origin, variable->name, misfit);
        else
            store_number(*bytes + offset_of(variable, i), kind, NUMBER_SIZE, number.value);
        free(misfit);
    }
    return !problem_pending();
}

void variable_set(const Variable *variable, const void *bytes) {
    const PFNGLUNIFORM1FVPROC reals[] = {gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv,
                                         gl.Uniform4fv};
    const PFNGLUNIFORM1IVPROC ints[] = {gl.Uniform1iv, gl.Uniform2iv, gl.Uniform3iv, gl.Uniform4iv};
    const PFNGLUNIFORM1UIVPROC unsigneds[] = {gl.Uniform1uiv, gl.Uniform2uiv, gl.Uniform3uiv,
                                              gl.Uniform4uiv};
    const PFNGLUNIFORMMATRIX2FVPROC matrices[3][3] = {
        {gl.UniformMatrix2fv, gl.UniformMatrix2x3fv, gl.UniformMatrix2x4fv},
        {gl.UniformMatrix3x2fv, gl.UniformMatrix3fv, gl.UniformMatrix3x4fv},
        {gl.UniformMatrix4x2fv, gl.UniformMatrix4x3fv, gl.UniformMatrix4fv},
    };
    const GLint location = variable->location;
    if (variable->columns > 1)
        matrices[variable->columns - 2][variable->rows - 2](location, variable->length, GL_FALSE,
                                                            bytes);
    else if (variable->scalar == GL_FLOAT)
        reals[variable->rows - 1](location, variable->length, bytes);
    else if (variable->scalar == GL_INT)
        ints[variable->rows - 1](location, variable->length, bytes);
    else
        unsigneds[variable->rows - 1](location, variable->length, bytes);
}
