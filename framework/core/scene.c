// A scene is a function of position, so it can be sampled anywhere. It uses only arithmetic that
// IEEE 754 defines exactly.
#include <assay/image.h>

#include <math.h>

// Each cell of a grid holds one shape. The second grid is coarser, and its shapes lie underneath.
static const double FINE_CELL = 23, COARSE_CELL = 97;
static const double SHADE_CELL = 150, TEXTURE_CELL = 3.3, TEXTURE_DEPTH = 14;

typedef struct {
    double x, y;
} Vector;

static AssayRandom generator_at(uint64_t seed, double column, double row) {
    AssayRandom random = {seed + (uint64_t)(int64_t)column * 0xD1B54A32D192ED03U};
    return (AssayRandom){assay_random_bits(&random) + (uint64_t)(int64_t)row};
}

static double lattice_value(uint64_t seed, double column, double row) {
    AssayRandom random = generator_at(seed, column, row);
    return assay_random_real(&random, -1, 1);
}

static double mix(double a, double b, double share) {
    return a + (b - a) * share;
}

// From -1 to 1, and smooth within `cell` pixels.
static double smooth_noise(uint64_t seed, Vector at, double cell) {
    const Vector corner = {floor(at.x / cell), floor(at.y / cell)};
    const Vector part = {at.x / cell - corner.x, at.y / cell - corner.y};
    double rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = mix(lattice_value(seed, corner.x, corner.y + i),
                      lattice_value(seed, corner.x + 1, corner.y + i),
                      part.x * part.x * (3 - 2 * part.x));
    return mix(rows[0], rows[1], part.y * part.y * (3 - 2 * part.y));
}

// How far `at` lies outside a box, a wedge or a disc of about this radius round the origin.
static double distance_from_shape(Vector at, double radius, AssayRandom *random) {
    const int64_t kind = assay_random_int(random, 0, 3);
    const double slope = kind == 0 ? 0 : assay_random_real(random, -1, 1);
    const double length = sqrt(1 + slope * slope);
    const Vector turned = {(at.x + slope * at.y) / length, (at.y - slope * at.x) / length};
    const double half_width = radius * assay_random_real(random, 0.4, 0.7);
    const double half_height = radius * assay_random_real(random, 0.4, 0.7);
    const double box = fmax(fabs(turned.x) - half_width, fabs(turned.y) - half_height);
    if (kind == 2)
        return fmax(box, 0.6 * turned.x + 0.8 * turned.y);
    return kind == 3 ? sqrt(at.x * at.x + at.y * at.y) - 0.8 * radius : box;
}

// Lays the shape of the cell that holds `at` over `ground`, with an edge one pixel wide.
static double add_shape(uint64_t seed, Vector at, double cell, double ground) {
    const Vector corner = {floor(at.x / cell), floor(at.y / cell)};
    AssayRandom random = generator_at(seed, corner.x, corner.y);
    const double brightness = assay_random_real(&random, 0, 255);
    const double radius = cell * assay_random_real(&random, 0.25, 0.45);
    const double room = 0.5 - radius / cell;
    Vector from_centre = at;
    from_centre.x -= cell * (corner.x + 0.5 + assay_random_real(&random, -room, room));
    from_centre.y -= cell * (corner.y + 0.5 + assay_random_real(&random, -room, room));
    const double cover = 0.5 - distance_from_shape(from_centre, radius, &random);
    return cover > 0 ? mix(ground, brightness, fmin(cover, 1)) : ground;
}

static double brightness_at(uint64_t seed, Vector at) {
    const double shade = smooth_noise(seed, at, SHADE_CELL);
    const double ground = add_shape(seed + 1, at, COARSE_CELL, 128 + 70 * shade);
    // The texture fades with the shade, which leaves some flat places.
    const double texture = TEXTURE_DEPTH * shade * smooth_noise(seed + 2, at, TEXTURE_CELL);
    return fmin(fmax(add_shape(seed + 3, at, FINE_CELL, ground) + texture, 0), 255);
}

void assay_draw_moved_scene(const AssayTensor *image, AssayRandom *random, double right,
                            double down) {
    for (int plane = 0; plane < assay_planes(image->shape); plane++) {
        const uint64_t seed = assay_random_bits(random);
        // Off the grid, so that shapes cross the image's border too.
        const double left = assay_random_real(random, 0, 1000) - right;
        const double top = assay_random_real(random, 0, 1000) - down;
        for (int y = 0; y < image->shape.height; y++) {
            void *row = assay_row(image, plane * image->shape.height + y);
            for (int x = 0; x < image->shape.width; x++)
                assay_store(image->type, row, x, brightness_at(seed, (Vector){left + x, top + y}));
        }
    }
}

void assay_draw_scene(const void *args, const AssayTensor *input, AssayRandom *random) {
    (void)args;
    if (input->type == ASSAY_U8)
        assay_draw_moved_scene(input, random, 0, 0);
}
