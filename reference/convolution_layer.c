#include "reference/convolution_layer.h"

#include "reference/winograd.h"

static int first_input_channel(const ConvolutionLayer *op, int output) {
    return output / (op->out_channels / op->groups) * op->layer.weights.shape.channels;
}

Products convolution_products(const ConvolutionLayer *op, AssayPoint at, int filter, double bias) {
    const WeightedLayer *layer = &op->layer;
    const AssayTensor *weights = &layer->weights;
    const int first = first_input_channel(op, at.z);
    Products products = {0};
    products_add(&products, bias);
    for (int j = 0; j < op->window.kernel.height; j++)
        for (int i = 0; i < op->window.kernel.width; i++) {
            const AssayPoint pixel = {window_column(&op->window, at.x, i),
                                      window_row(&op->window, at.y, j), first, at.n};
            if (layer_has_pixel(layer, pixel))
                products_add_channels(&products, layer, pixel, (AssayPoint){i, j, 0, filter},
                                      weights->plane_stride, weights->shape.channels);
        }
    return products;
}

static Products products_at(const ConvolutionLayer *op, AssayPoint stored) {
    const AssayPoint at = assay_logical_point(&op->layer.dst, stored);
    return convolution_products(op, at, at.z, layer_bias(&op->layer, at.z));
}

double convolution_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const ConvolutionLayer *op = args;
    return layer_result(&op->layer, products_at(op, at));
}

// Along one axis: the size with which the product of each tap and each input of a tile reaches one
// of its outputs, if nothing cancels.
typedef struct {
    double of[WINOGRAD_MAX_SIDE][WINOGRAD_TAPS];
} Gains;

static Gains winograd_gains(const Winograd *form, int output) {
    Gains gains = {0};
    for (int r = 0; r < form->side; r++)
        for (int i = 0; i < WINOGRAD_TAPS; i++) {
            const double factor = form->output[output][r] * form->weights[r][i];
            for (int k = 0; factor != 0 && k < form->side; k++)
                gains.of[k][i] += fabs(factor * form->input[r][k]);
        }
    return gains;
}

static double dot(const double a[WINOGRAD_TAPS], const double b[WINOGRAD_TAPS]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The formula of reference/winograd.h, with every number in it made positive. `corner` is the
// tile's first input in the first channel of the group.
static double winograd_magnitude(const WeightedLayer *layer, int side, AssayPoint corner,
                                 int output, const Gains *across, const Gains *down) {
    const AssayTensor *weights = &layer->weights;
    const AssaySteps steps = assay_logical_steps(&layer->src);
    const AssayPair first = {assay_max(-corner.x, 0), assay_max(-corner.y, 0)};
    const AssayPair end = {assay_min(layer->shape.width - corner.x, side),
                           assay_min(layer->shape.height - corner.y, side)};
    ptrdiff_t square = assay_index(&layer->src, assay_stored_point(&layer->src, corner));
    double magnitude = 0;
    for (int c = 0; c < weights->shape.channels; c++, square += steps.z) {
        const void *filter = assay_address(weights, (AssayPoint){0, 0, c, output});
        double taps[WINOGRAD_TAPS][WINOGRAD_TAPS];
        for (int j = 0; j < WINOGRAD_TAPS; j++)
            for (int i = 0; i < WINOGRAD_TAPS; i++)
                taps[i][j] = fabs(assay_load(layer->type, filter, j * weights->stride + i));
        for (int l = first.height; l < end.height; l++) {
            const double row[] = {dot(down->of[l], taps[0]), dot(down->of[l], taps[1]),
                                  dot(down->of[l], taps[2])};
            // Most outputs owe nothing to the square's first and last rows.
            for (int k = first.width; row[0] + row[1] + row[2] > 0 && k < end.width; k++)
                magnitude +=
                    dot(across->of[k], row) * fabs(assay_load(layer->type, layer->src.data,
                                                              square + k * steps.x + l * steps.y));
        }
    }
    return magnitude;
}

// Multiplied out, the formula is a sum of products whose sizes add up to the magnitude above. On
// its way each passes through the sum over channels, the bias, and six one-dimensional transforms
// of at most `side` roundings each. On whole numbers, all of F(2x2) is in whole quarters.
static double winograd_bound(const ConvolutionLayer *op, const Winograd *form,
                             AssayElement element) {
    const WeightedLayer *layer = &op->layer;
    const AssayPoint at = assay_logical_point(&layer->dst, element.at);
    const Gains across = winograd_gains(form, at.x % form->tile);
    const Gains down = winograd_gains(form, at.y % form->tile);
    const int depth = layer->weights.shape.channels;
    const AssayPoint corner = {window_column(&op->window, at.x - at.x % form->tile, 0),
                               window_row(&op->window, at.y - at.y % form->tile, 0),
                               first_input_channel(op, at.z), at.n};
    Products products = {.magnitude = fabs(layer_bias(layer, at.z)),
                         .terms = depth + 1 + 6 * form->side};
    products.magnitude += winograd_magnitude(layer, form->side, corner, at.z, &across, &down);
    const bool holds_quarters = form->tile == 2 && 4 * products.magnitude < 0x1p24;
    if (element.data == ASSAY_DATA_INTEGERS && !holds_quarters)
        element.data = ASSAY_DATA_ARBITRARY;
    return layer_bound(layer, products, &element);
}

double convolution_layer_bound(const void *args, const AssayElement *element) {
    const ConvolutionLayer *op = args;
    if (is_quantised(op->layer.type))
        return 0;
    if (element->model == 0)
        return layer_bound(&op->layer, products_at(op, element->at), element);
    if (!winograd_serves(&op->window))
        return 0;
    return winograd_bound(op, element->model == 1 ? &WINOGRAD_2X2 : &WINOGRAD_4X4, *element);
}

double convolution_layer_flops(const void *args) {
    const ConvolutionLayer *op = args;
    return 2.0 * (double)assay_elements(op->layer.dst.shape) * window_taps(&op->window) *
           op->layer.weights.shape.channels;
}
