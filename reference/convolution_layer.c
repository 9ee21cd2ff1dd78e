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
    for (int k = 0; k < form->side; k++)
        for (int i = 0; i < WINOGRAD_TAPS; i++)
            for (int r = 0; r < form->side; r++)
                gains.of[k][i] +=
                    fabs(form->output[output][r] * form->weights[r][i] * form->input[r][k]);
    return gains;
}

// The formula of reference/winograd.h for one channel, with every number in it made positive.
// `corner` is the tile's first input, and `filter` the first of the nine weights.
static double winograd_magnitude(const WeightedLayer *layer, int side, AssayPoint corner,
                                 AssayPoint filter, const Gains *across, const Gains *down) {
    double rows[WINOGRAD_MAX_SIDE][WINOGRAD_TAPS] = {{0}};
    for (filter.y = 0; filter.y < WINOGRAD_TAPS; filter.y++)
        for (filter.x = 0; filter.x < WINOGRAD_TAPS; filter.x++) {
            const double weight = fabs(assay_get(&layer->weights, filter));
            for (int l = 0; l < side; l++)
                rows[l][filter.x] += down->of[l][filter.y] * weight;
        }
    const AssaySteps steps = assay_logical_steps(&layer->src);
    const ptrdiff_t first = assay_index(&layer->src, assay_stored_point(&layer->src, corner));
    double magnitude = 0;
    for (int l = assay_max(-corner.y, 0); l < assay_min(layer->shape.height - corner.y, side); l++)
        for (int k = assay_max(-corner.x, 0); k < assay_min(layer->shape.width - corner.x, side);
             k++) {
            const double *gain = across->of[k];
            const ptrdiff_t index = first + k * steps.x + l * steps.y;
            magnitude += (gain[0] * rows[l][0] + gain[1] * rows[l][1] + gain[2] * rows[l][2]) *
                         fabs(assay_load(layer->type, layer->src.data, index));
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
    AssayPoint corner = {window_column(&op->window, at.x - at.x % form->tile, 0),
                         window_row(&op->window, at.y - at.y % form->tile, 0),
                         first_input_channel(op, at.z), at.n};
    Products products = {.magnitude = fabs(layer_bias(layer, at.z)),
                         .terms = depth + 1 + 6 * form->side};
    for (int c = 0; c < depth; c++, corner.z++)
        products.magnitude += winograd_magnitude(layer, form->side, corner,
                                                 (AssayPoint){0, 0, c, at.z}, &across, &down);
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
