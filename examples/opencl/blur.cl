// One pass of a separable filter of three taps, from image to image.
typedef struct {
    int2 step; // from one tap to the next
    uchar shift;
} Pass;

kernel void filter_pass(read_only image2d_t src, write_only image2d_t dst, sampler_t edge,
                        constant uint *taps, Pass pass) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= get_image_dim(dst)))
        return;
    uint4 sum = 0;
    for (int i = 0; i < 3; i++)
        sum += taps[i] * read_imageui(src, edge, at + (i - 1) * pass.step);
    write_imageui(dst, at, sum >> pass.shift);
}
