// The 3x3 Sobel gradients of an image, whose edge the sampler repeats.
constant sampler_t EDGE =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sobel(read_only image2d_t src, global short *dx, int dx_pitch, global short *dy,
                  int dy_pitch) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= get_image_dim(src)))
        return;
    int2 sum = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            const int pixel = read_imageui(src, EDGE, at + (int2)(x, y)).x;
            sum += pixel * (int2)(x * (2 - y * y), y * (2 - x * x));
        }
    }
    dx[at.y * dx_pitch + at.x] = sum.x;
    dy[at.y * dy_pitch + at.x] = sum.y;
}
