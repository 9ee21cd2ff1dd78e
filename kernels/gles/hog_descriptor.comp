// A work-item normalises one block. It reads the bins again for each pass, since a block's could
// outnumber its registers.
REAL_OUTPUT(dst, 0)
REAL_INPUT(cells, 1)
S32_INPUT(places, 2)                       // of each feature, from a block's corner
layout(location = 3) uniform ivec4 blocks; // their number and their step, each way
layout(location = 4) uniform ivec4 form;   // a FeatureLayout, and a block's number of features
layout(location = 5) uniform int norm;
layout(location = 6) uniform float addend;
layout(location = 7) uniform float clip;

// Four bins from number `first`. Those past the block's read as 0.
vec4 block_bins(int corner, int first) {
    ivec4 at = corner + places_load(AT(places, ivec4(first, 0, 0, 0)), 4);
    vec4 bins = vec4(cells_get(at.x), cells_get(at.y), cells_get(at.z), cells_get(at.w));
    return mix(vec4(0.0), bins, lessThan(first + ivec4(0, 1, 2, 3), ivec4(form.w)));
}

float reciprocal(vec4 sums, float extra) {
    return 1.0 / (sqrt(sums.x + sums.y + sums.z + sums.w) + extra);
}

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    if (id.x >= blocks.x || id.y >= blocks.y)
        return;
    int corner = AT(cells, ivec4(id.x * blocks.z, 0, id.y * blocks.w, 0));
    vec4 sums = vec4(0.0);
    for (int i = 0; i < form.w; i += 4) {
        vec4 bins = block_bins(corner, i);
        sums += norm == L1 ? bins : bins * bins;
    }
    float factor = reciprocal(sums, addend);

    float second_factor = 1.0;
    if (norm == L2HYS) {
        sums = vec4(0.0);
        for (int i = 0; i < form.w; i += 4) {
            vec4 clipped = min(block_bins(corner, i) * factor, clip);
            sums += clipped * clipped;
        }
        second_factor = reciprocal(sums, 0.001);
    }
    int quad = AT(dst, ivec4(id.x * form.x, id.y, 0, 0));
    for (int i = 0; i < form.z; i += 4, quad += form.y) {
        vec4 features = block_bins(corner, i) * factor;
        dst_store(quad, form.z - i, norm == L2HYS ? min(features, clip) * second_factor : features);
    }
}
