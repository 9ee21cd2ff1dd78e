// Each row of blocks is normalised into a small buffer, and is at once added to the scores of every
// row of windows that contains it. So the whole descriptor is never stored, and each load of a
// feature serves several scores.
#include "kernels/simd/detectors/hog_detector.h"

#include "kernels/common/hog_candidates.h"

typedef struct {
    const HogModel *model;
    const CellGrid *cells;
    AssayPair windows;
    int blocks; // how many in a row belong to some window
    Polyphase phases;
    float *features; // for each thread, a line of blocks for each feature
    float *scores;
    ptrdiff_t pitch; // from one row of scores to the next
} Scorer;

typedef struct {
    Cells cells;
    Scorer scorers[HOG_MAX_MODELS];
    Candidates candidates;
} State;

static ptrdiff_t feature_row_size(const Scorer *scorer) {
    return hog_features(&scorer->model->hog) * polyphase_size(scorer->phases);
}

// The operands for adding one row of blocks to some rows of windows. The pointers are those of the
// first window in the top row.
typedef struct {
    const Scorer *scorer;
    const float *features, *weights;
    ptrdiff_t weight_pitch; // from a row of windows to the next
    float *scores;
} Band;

SPECIALISED void score_tile(int rows, int vectors, const Band *band, ptrdiff_t x) {
    const Scorer *scorer = band->scorer;
    const ptrdiff_t line_pitch = polyphase_size(scorer->phases);
    const int features = hog_features(&scorer->model->hog);
    const float *weights = band->weights;
    vf32 sums[SCORE_ROWS][SCORE_VECTORS] = {{{0}}};
    for (int block = 0; block < scorer->model->window.width; block++) {
        const float *line = band->features + polyphase_index(scorer->phases, block) + x;
        for (const float *end = weights + features; weights < end; weights++, line += line_pitch) {
            vf32 values[SCORE_VECTORS];
            for (ptrdiff_t v = 0; v < vectors; v++)
                values[v] = f32_load(line + v * F32_LANES);
            for (ptrdiff_t r = 0; r < rows; r++) {
                const vf32 weight = f32_splat(weights[r * band->weight_pitch]);
                for (int v = 0; v < vectors; v++)
                    sums[r][v] = f32_fma(weight, values[v], sums[r][v]);
            }
        }
    }
    for (ptrdiff_t r = 0; r < rows; r++) {
        for (ptrdiff_t v = 0; v < vectors; v++) {
            float *scores = band->scores + r * scorer->pitch + x + v * F32_LANES;
            f32_store(scores, f32_load(scores) + sums[r][v]);
        }
    }
}

SPECIALISED void score_band(int rows, const Band *band) {
    const ptrdiff_t end = band->scorer->pitch;
    const ptrdiff_t tile = (ptrdiff_t)SCORE_VECTORS * F32_LANES;
    ptrdiff_t x = 0;
    for (; x + tile <= end; x += tile)
        score_tile(rows, SCORE_VECTORS, band, x);
    if (SCORE_VECTORS > 2 && x + tile / 2 <= end) {
        score_tile(rows, SCORE_VECTORS / 2, band, x);
        x += tile / 2;
    }
    if (x < end)
        score_tile(rows, 1, band, x);
}

static void score_rows(int rows, const Band *band) {
    assert(rows >= 1 && rows <= SCORE_ROWS);
    assert(band->scorer->pitch % F32_LANES == 0);
    if (rows == 1)
        score_band(1, band);
    else if (rows == 2)
        score_band(2, band);
    else if (rows == 3)
        score_band(3, band);
    else if (rows == 4)
        score_band(4, band);
    else
        score_band(SCORE_ROWS, band);
}

// Adds row `y` of the blocks to these rows of windows.
static void add_blocks(const Scorer *scorer, int y, AssayRange windows) {
    const HogModel *model = scorer->model;
    const Polyphase phases = scorer->phases;
    float *features = scorer->features + windows.thread * feature_row_size(scorer);
    for (int first = 0; first < phases.period; first++) {
        for (int x = first; x < scorer->blocks; x += HOG_TILE * phases.period) {
            float *lines = features + polyphase_index(phases, x);
            PER_ISA(hog_normalise)(&model->hog, scorer->cells, x, y, lines, polyphase_size(phases));
        }
    }

    const ptrdiff_t row_weights = (ptrdiff_t)model->window.width * hog_features(&model->hog);
    const int step = model->window_step.height;
    for (int row = windows.first, count; row < windows.end; row += count) {
        const int left = windows.end - row;
        count = assay_ceil_div(left, assay_ceil_div(left, SCORE_ROWS));
        const Band band = {scorer, features,
                           (const float *)model->weights.data + (y - row * step) * row_weights,
                           -step * row_weights, scorer->scores + row * scorer->pitch};
        score_rows(count, &band);
    }
}

static void score_windows(const void *context, AssayRange rows) {
    const Scorer *scorer = context;
    const HogModel *model = scorer->model;
    const float bias = ((const float *)model->weights.data)[hog_weight_count(model)];
    for (ptrdiff_t i = rows.first * scorer->pitch; i < rows.end * scorer->pitch; i += F32_LANES)
        f32_store(scorer->scores + i, f32_splat(bias));
    const int step = model->window_step.height;
    const int height = model->window.height;
    for (int y = rows.first * step; y < (rows.end - 1) * step + height; y++) {
        const int highest = assay_ceil_div(assay_max(y + 1 - height, 0), step);
        const AssayRange holders = {assay_max(highest, rows.first),
                                    assay_min(y / step + 1, rows.end), rows.thread};
        if (holders.first < holders.end)
            add_blocks(scorer, y, holders);
    }
}

static Scorer prepare_scorer(AssayCall *call, Cells *cells, const HogModel *model) {
    const int step = model->window_step.width;
    Scorer scorer = {model, PER_ISA(hog_cells_add)(call, cells, &model->hog, step),
                     hog_windows(model, cells->image->shape)};
    scorer.blocks = (scorer.windows.width - 1) * step + model->window.width;
    scorer.phases = polyphase_of(scorer.blocks, step, HOG_TILE);
    scorer.pitch = assay_round_up(scorer.windows.width, F32_LANES);
    const size_t bytes = (size_t)(call->threads * feature_row_size(&scorer)) * sizeof(float);
    scorer.features = memset(assay_keep(call, bytes), 0, bytes);
    scorer.scores =
        assay_scratch(call, (size_t)(scorer.windows.height * scorer.pitch) * sizeof(float));
    return scorer;
}

void PER_ISA(hog_detector_prepare)(AssayCall *call) {
    const HogDetector *op = call->args;
    State *state = call->state = assay_keep(call, sizeof *state);
    state->cells = PER_ISA(hog_cells_prepare)(call, &op->src, op->border);
    for (int i = 0; i < op->model_count; i++)
        state->scorers[i] = prepare_scorer(call, &state->cells, &op->models[i]);
    state->candidates = candidates_prepare(call);
}

static void offer_windows(Candidates *candidates, int model, const Scorer *scorer,
                          float threshold) {
    for (int row = 0; row < scorer->windows.height; row++) {
        const float *scores = scorer->scores + row * scorer->pitch;
        for (int column = 0; column < scorer->windows.width; column++)
            if (scores[column] > threshold)
                candidates_add(candidates, model, column, row, scores[column]);
    }
}

void PER_ISA(hog_detector_run)(const AssayCall *call) {
    const HogDetector *op = call->args;
    State *state = call->state;
    PER_ISA(hog_cells_fill)(call, &state->cells);
    for (int i = 0; i < op->model_count; i++) {
        const Scorer *scorer = &state->scorers[i];
        assay_parallel_with(call, scorer->windows.height, score_windows, scorer);
        offer_windows(&state->candidates, i, scorer, op->threshold);
    }
    *(uint32_t *)op->count.data = (uint32_t)candidates_list(&state->candidates, op, &op->windows);
}

ASSAY_KERNELS({"HOGDetector", BACKEND, "default", HOG_DETECTOR_KERNEL})
