// Appends to a list of 32-bit fields, as kernels/gpu/list.h passes it. Rows from name_capacity on
// are counted, but do not exist.

#define LIST(type, name) TENSOR(type, name), TENSOR(uint, name##_count), int name##_capacity
#define LIST_ARGS(name) name, name##_layout, name##_count, name##_count_layout, name##_capacity
#define LIST_ROW(name, row) AT(name, (int4)(0, row, 0, 0))

// Counts a work-item's `entries`, and gives the row of the first. The whole group must call it, and
// so costs one atomic in global memory. `tally` is an int of local memory.
#define LIST_CLAIM(name, tally, entries) claim_rows(AT(name##_count, (int4)0), tally, entries)

int claim_rows(global uint *counter, local int *tally, int entries) {
    if (get_local_id(0) == 0)
        *tally = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const int before = entries > 0 ? atomic_add(tally, entries) : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && *tally > 0)
        *tally = atomic_add(counter, (uint)*tally);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *tally + before;
}

#if defined(ENTRY_clear_list)
kernel void clear_list(TENSOR(uint, count)) {
    *AT(count, (int4)0) = 0;
}
#endif
