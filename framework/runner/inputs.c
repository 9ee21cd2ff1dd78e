#include "runner/inputs.h"

#include "core/tensor.h"
#include "runner/tensor_file.h"
#include "runner/yaml_tree.h"

#include <assay/layout.h>

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static InputFile read_input(const char *tensor, const char *path) {
    InputFile file = {tensor, path};
    file.data = tensor_file_read(path, &file.is_image);
    return file;
}

InputSet inputs_from_flags(TextList assignments) {
    InputSet set = {keep_forever(allocate((size_t)assignments.count, sizeof(InputFile)))};
    for (; set.count < assignments.count; set.count++) {
        char *path = keep_forever(text_copy(assignments.items[set.count]));
        const char *tensor = strsep(&path, "=");
        if (!path || !*tensor || !*path)
            die("an input is given as TENSOR=FILE, as in src=photo.png, not '%s'",
                assignments.items[set.count]);
        for (int i = 0; i < set.count; i++)
            if (strcasecmp(set.files[i].tensor, tensor) == 0)
                die("the input %s is given twice", tensor);
        set.files[set.count] = read_input(tensor, path);
    }
    return set;
}

static int is_image_name(const struct dirent *entry) {
    const char *name = entry->d_name;
    return *name != '.' && (text_ends_with(name, ".png") || text_ends_with(name, ".pgm") ||
                            text_ends_with(name, ".ppm"));
}

int inputs_from_folder(const char *folder, InputSet **sets) {
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_image_name, alphasort);
    if (count <= 0)
        die("the folder of images %s: %s", folder,
            count ? strerror(errno) : "it holds no PNG, PGM or PPM file");
    *sets = keep_forever(allocate((size_t)count, sizeof **sets));
    for (int i = 0; i < count; i++) {
        const InputFile file =
            read_input(NULL, keep_forever(text_format("%s/%s", folder, entries[i]->d_name)));
        char *label = text_copy(entries[i]->d_name);
        for (char *at = label; *at; at++)
            if (*at == '@' || (unsigned char)*at < ' ')
                *at = '_';
        (*sets)[i] = (InputSet){duplicate(&file, sizeof file), 1, label};
        free(entries[i]);
    }
    free(entries);
    return count;
}

int input_target(const InputFile *file, const AssayOperator *op) {
    const int index = file->tensor ? operator_find_tensor(op, file->tensor) : 0;
    return index >= 0 && op->tensors[index].role == ASSAY_INPUT ? index : -1;
}

// A table that shares its name with a parameter, as `points` does with Points, gives it its rows.
static void count_rows(const InputFile *file, const AssayOperator *op, Choice *choice) {
    const int tensor = input_target(file, op);
    if (tensor < 0 || !op->tensors[tensor].columns)
        return;
    const int count = operator_find_param(op, op->tensors[tensor].name);
    if (count < 0 || op->params[count].kind != ASSAY_INT)
        return;
    double least;
    double most;
    param_range(&op->params[count], &least, &most);
    choice->values[count].parts[0] = (int)fmin(fmax(file->data.shape.height, least), most);
    choice->given |= 1U << count;
}

void inputs_adapt(const InputSet *set, const AssayOperator *op, Choice *choice) {
    const int shape = operator_find_param(op, "Shape");
    const int type = operator_find_param(op, "DataType");
    const int layout = operator_find_param(op, "Layout");
    for (int i = 0; i < set->count; i++) {
        const InputFile *file = &set->files[i];
        count_rows(file, op, choice);
        if (input_target(file, op) != 0)
            continue;
        AssayTensor stored = file->data;
        if (layout >= 0 && !file->is_image)
            stored.layout = (AssayLayout)choice->values[layout].parts[0];
        const AssayShape size = assay_logical_shape(&stored);
        if (shape >= 0) {
            // A colour image is grey, unless the case asks for its three planes.
            const bool grey = file->is_image && choice->values[shape].parts[2] != 3;
            choice->values[shape] =
                (Value){{size.width, size.height, grey ? 1 : size.channels, size.batches}};
            choice->given |= 1U << shape;
        }
        if (type >= 0 && !(choice->given >> type & 1) &&
            find_word(op->params[type].choices, assay_types[file->data.type].name) >= 0) {
            choice->values[type].parts[0] = (int)file->data.type;
            choice->given |= 1U << type;
        }
    }
}

// An array is in the tensor's layout already, and an image is put into it.
static AssayShape wanted_shape(const InputFile *file, const AssayTensor *target) {
    return file->is_image ? assay_logical_shape(target) : target->shape;
}

static bool is_greyed(const InputFile *file, AssayShape wanted) {
    return file->is_image && file->data.shape.channels == 3 && wanted.channels == 1;
}

char *inputs_misfit(const InputSet *set, const AssayOperator *op, const Plan *plan) {
    for (int i = 0; i < set->count; i++) {
        const InputFile *file = &set->files[i];
        const int index = input_target(file, op);
        if (index < 0)
            return text_format("%s has no input named %s; its tensors are: %s", op->name,
                               file->tensor, (char *)keep_forever(operator_tensor_names(op)));
        if (!file->tensor && operator_find_param(op, "Shape") < 0)
            return text_format("%s takes no image", op->name);
        AssayShape shape = file->data.shape;
        const AssayShape wanted = wanted_shape(file, &plan->tensors[index]);
        if (is_greyed(file, wanted))
            shape.channels = 1;
        if (!shape_equal(shape, wanted)) {
            char texts[2][VALUE_TEXT_SIZE];
            shape_format(shape, texts[0]);
            shape_format(wanted, texts[1]);
            return text_format("%s is %s, width first, but this case's %s is %s", file->path,
                               texts[0], op->tensors[index].name, texts[1]);
        }
    }
    return NULL;
}

static double convert(const InputFile *file, const AssayTensor *target, AssayPoint at) {
    const AssayTensor *data = &file->data;
    const AssayTypeInfo *type = &assay_types[target->type];
    if (file->is_image)
        at = assay_logical_point(target, at);
    double value = assay_get(data, at);
    if (is_greyed(file, wanted_shape(file, target))) // by the weights of BT.709
        value = rint(0.2126 * value + 0.7152 * assay_get(data, (AssayPoint){at.x, at.y, 1}) +
                     0.0722 * assay_get(data, (AssayPoint){at.x, at.y, 2}));
    if (file->is_image && assay_types[data->type].highest > type->highest)
        value = rint(value * type->highest / assay_types[data->type].highest);
    const double rounded = assay_round_to(target->type, value);
    if (type->is_float ? isinf(rounded) && !isinf(value) : rounded != value)
        die("%s holds %g, which %s cannot hold", file->path, value, type->name);
    return rounded;
}

void inputs_put(Wire *request, const InputSet *set, const AssayOperator *op, const Plan *plan) {
    for (int i = 0; set && i < set->count; i++) {
        const int index = input_target(&set->files[i], op);
        AssayTensor tensor = plan->tensors[index];
        tensor.data = allocate(assay_bytes(&tensor), 1);
        for (int row = 0; row < assay_rows(tensor.shape); row++)
            for (AssayPoint at = assay_row_start(tensor.shape, row); at.x < tensor.shape.width;
                 at.x++)
                assay_set(&tensor, at, convert(&set->files[i], &tensor, at));
        wire_put_int(request, index);
        wire_tensor(request, &tensor);
        free(tensor.data);
    }
    wire_put_int(request, -1);
}
