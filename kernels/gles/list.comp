// Appends to a list of 32-bit fields, as kernels/gpu/list.h passes it.
//
// name_claim() counts a work-item's `entries`, and gives the row of the first. The whole group must
// call it, and so costs one atomic in a buffer. name_set() writes one field, if its row exists.
// clang-format off
#define LIST(type, name, place, count_place, capacity_place) \
    layout(std430, binding = place) writeonly buffer name##_block { type name##_fields[]; }; \
    layout(std430, binding = count_place) buffer name##_count_block { int name##_counts[]; }; \
    layout(location = place) uniform ivec4 name##_layout; \
    layout(location = count_place) uniform ivec4 name##_count_layout; \
    layout(location = capacity_place) uniform int name##_capacity; \
    shared int name##_tally; \
    int name##_claim(int entries) { \
        if (gl_LocalInvocationIndex == 0u) name##_tally = 0; \
        barrier(); \
        int before = 0; \
        if (entries > 0) before = atomicAdd(name##_tally, entries); \
        barrier(); \
        if (gl_LocalInvocationIndex == 0u && name##_tally > 0) \
            name##_tally = atomicAdd(name##_counts[name##_count_layout.x], name##_tally); \
        barrier(); \
        return name##_tally + before; \
    } \
    void name##_set(int row, int column, type value) { \
        if (row < name##_capacity) \
            name##_fields[element_index(name##_layout, ivec4(column, row, 0, 0))] = value; \
    }
// clang-format on

#if defined(ENTRY_clear_list)
TENSOR(writeonly, count, 0)

void main() {
    count_words[AT(count, ivec4(0))] = 0u;
}
#endif
