// The sizes in a module, which may follow from its specialisation constants.
#ifndef ASSAY_WORKER_DEVICE_VULKAN_SPIRV_SIZES_H
#define ASSAY_WORKER_DEVICE_VULKAN_SPIRV_SIZES_H

#include "worker/device/vulkan/spirv.h"

#include <assay/gpu.h>

typedef struct {
    uint32_t id;
    double value;
} Constant;

// A module, with the values that a launch gives some of its constants.
typedef struct {
    const Spirv *spirv;
    const Constant *constants;
    int count;
} Specialised;

typedef struct {
    AssayNumberKind kind;
    int size; // 0 if the type is no number
} NumberType;

NumberType spirv_number_type(const Spirv *spirv, uint32_t type);

// A whole constant. It is NaN if it takes more than plain arithmetic to work out.
double spirv_constant(const Specialised *module, uint32_t id);

// An array whose length is open or unknown counts as empty.
double spirv_type_bytes(const Specialised *module, uint32_t type);

// Those of the variables that a work-group shares, without padding.
double spirv_shared_bytes(const Specialised *module);

// Returns false if the module gives no size, or one below 1.
bool spirv_group_size(const Specialised *module, int size[3]);

#endif
