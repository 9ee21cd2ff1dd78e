// A work-item normalises one block. It reads the bins again for each pass, since a block's could
// outnumber its registers.

typedef struct {
    global const float *corner;
    global const int *places; // of each feature, from the corner
    int features;
} Block;

// Four bins from number `first`. Those past the block's read as 0.
float4 block_bins(Block block, int first) {
    const int4 places = vload4(0, block.places + first);
    const float4 bins = (float4)(block.corner[places.x], block.corner[places.y],
                                 block.corner[places.z], block.corner[places.w]);
    return select((float4)0, bins, first + (int4)(0, 1, 2, 3) < block.features);
}

float reciprocal(float4 sums, float addend) {
    return 1 / (sqrt(sums.x + sums.y + sums.z + sums.w) + addend);
}

// `blocks` holds their number and their step, each way. `form` holds the fields of a FeatureLayout,
// and a block's number of features.
kernel void normalise(TENSOR(float, dst), TENSOR(const float, cells), TENSOR(const int, places),
                      int4 blocks, int4 form, int norm, float addend, float clip) {
    const int2 id = (int2)(get_global_id(0), get_global_id(1));
    if (id.x >= blocks.x || id.y >= blocks.y)
        return;
    const Block block = {AT(cells, (int4)(id.x * blocks.z, 0, id.y * blocks.w, 0)),
                         AT(places, (int4)0), form.w};
    float4 sums = 0;
    for (int i = 0; i < block.features; i += 4) {
        const float4 bins = block_bins(block, i);
        sums += norm == L1 ? bins : bins * bins;
    }
    const float factor = reciprocal(sums, addend);
    const float4 limit = norm == L2HYS ? clip : FLT_MAX;

    float second_factor = 1;
    if (norm == L2HYS) {
        sums = 0;
        for (int i = 0; i < block.features; i += 4) {
            const float4 clipped = fmin(block_bins(block, i) * factor, limit);
            sums += clipped * clipped;
        }
        second_factor = reciprocal(sums, 0.001F);
    }
    global float *quad = AT(dst, (int4)(id.x * form.x, id.y, 0, 0));
    for (int i = 0; i < form.z; i += 4, quad += form.y)
        store_reals(quad, form.z - i, fmin(block_bins(block, i) * factor, limit) * second_factor);
}
