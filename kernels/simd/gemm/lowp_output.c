#include "kernels/simd/gemm/lowp_output.h"

static void set_scales(StripScales *scales, const WeightedLayer *layer, int first, int columns,
                       int width) {
    scales->method = layer->is_per_channel ? SCALE_BY_LANES : SCALE_ALIKE;
#if defined(VECTOR_IS_AVX512)
    int served = 0;
    while (served < columns && real_scales_serve(channel_requantiser(layer, first + served)))
        served++;
    if (served == columns) {
        scales->method = SCALE_IN_REALS;
        for (int x = 0; x < LOWP_COLUMNS; x++)
            real_scales_set(&scales->reals, x / S32_LANES, x % S32_LANES,
                            channel_requantiser(layer, first + x % width % columns));
        return;
    }
#endif
    for (int x = 0; x < LOWP_COLUMNS; x++)
        lane_scales_set(&scales->lanes, x / S32_LANES, x % S32_LANES,
                        channel_requantiser(layer, first + x % width % columns));
}

const LowpOutput *PER_ISA(lowp_output_prepare)(AssayCall *call, const ConvolutionLayer *op,
                                               int width) {
    const int channels = op->out_channels / op->groups;
    const size_t strips = (size_t)op->groups * (size_t)assay_ceil_div(channels, width);
    LowpOutput *output = assay_keep(call, sizeof *output);
    *output = (LowpOutput){op->layer.requantiser, unsigned_flip(op->layer.type),
                           assay_keep(call, strips * sizeof(StripScales))};
    StripScales *scales = output->strips;
    for (int group = 0; group < op->groups; group++)
        for (int x = 0; x < channels; x += width)
            set_scales(scales++, &op->layer, group * channels + x, assay_min(channels - x, width),
                       width);
    return output;
}

// Its copies of the arguments cannot alias the bytes that it stores.
SPECIALISED void store_rows(LowpMethod method, LowpOutput output, StripScales scales,
                            LowpSums sums) {
    for (ptrdiff_t i = 0; i < sums.rows; i++)
        bytes_store(sums.dst + sums.dst_rows[i], sums.columns,
                    restore_order(
                        4, requantise_row(method, &output, &scales, sums.sums + i * LOWP_VECTORS)));
}

void PER_ISA(lowp_output_store)(const LowpOutput *output, const LowpSums *sums) {
    const StripScales *scales = &output->strips[sums->strip];
    if (VECTOR_BYTES == 64 && scales->method == SCALE_IN_REALS)
        store_rows(SCALE_IN_REALS, *output, *scales, *sums);
    else if (scales->method == SCALE_BY_LANES)
        store_rows(SCALE_BY_LANES, *output, *scales, *sums);
    else
        store_rows(SCALE_ALIKE, *output, *scales, *sums);
}
