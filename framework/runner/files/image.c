// PNG, PGM and PPM. Samples are read as they are stored, with no gamma.
#include "runner/files/tensor_file.h"

#include "core/base.h"
#include "core/tensor.h"

#include <assay/layout.h>

#include <ctype.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

int picture_channels(const AssayTensor *tensor) {
    return tensor->samples > 2 ? tensor->samples : assay_planes(assay_logical_shape(tensor));
}

static int picture_width(const AssayTensor *tensor) {
    return assay_logical_shape(tensor).width / (tensor->samples > 2 ? tensor->samples : 1);
}

// Files interleave the planes, and keep 16-bit samples high byte first.
static void exchange_row(const AssayTensor *tensor, int y, unsigned char *row, bool reading) {
    const bool wide = tensor->type == ASSAY_U16;
    const AssayShape shape = assay_logical_shape(tensor);
    for (int x = 0; x < shape.width; x++) {
        for (int plane = 0; plane < assay_planes(shape); plane++, row += 1 + wide) {
            const AssayPoint at = assay_stored_point(
                tensor, (AssayPoint){x, y, plane % shape.channels, plane / shape.channels});
            if (reading) {
                assay_set(tensor, at, wide ? row[0] << 8 | row[1] : row[0]);
            } else {
                const int sample = (int)assay_get(tensor, at);
                row[0] = (unsigned char)(sample >> 8);
                row[wide] = (unsigned char)sample;
            }
        }
    }
}

static size_t file_row_bytes(const AssayTensor *tensor) {
    return assay_bytes(tensor) / (size_t)assay_logical_shape(tensor).height;
}

static void on_png_error(png_structp png, const char *message) {
    die("%s: %s", (const char *)png_get_error_ptr(png), message);
}

static void on_png_warning(png_structp png, const char *message) {
    (void)png; // warnings are about colour profiles and the like, which are not used
    (void)message;
}

AssayTensor png_parse(const char *path, const char *bytes, size_t size) {
    FILE *file = fmemopen((void *)bytes, size, "rb");
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_info(png, info);
    png_set_expand(png);
    if (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA ||
        png_get_valid(png, info, PNG_INFO_tRNS))
        png_set_gray_to_rgb(png); // so that alpha is always the fourth channel
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    const double dimensions[] = {png_get_image_width(png, info), png_get_image_height(png, info),
                                 png_get_channels(png, info), 1};
    const AssayTensor tensor = tensor_for_file(
        path, png_get_bit_depth(png, info) == 16 ? ASSAY_U16 : ASSAY_U8, dimensions);
    unsigned char *samples = allocate(assay_bytes(&tensor), 1);
    unsigned char **rows = allocate((size_t)tensor.shape.height, sizeof *rows);
    for (int y = 0; y < tensor.shape.height; y++)
        rows[y] = samples + (size_t)y * file_row_bytes(&tensor);
    png_read_image(png, rows);
    for (int y = 0; y < tensor.shape.height; y++)
        exchange_row(&tensor, y, rows[y], true);
    free(rows);
    free(samples);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    return tensor;
}

void png_write(FILE *file, const AssayTensor *tensor) {
    static const int COLOUR_TYPES[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    const int height = assay_logical_shape(tensor).height;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, (char[]){"writing a PNG"},
                                              on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, (png_uint_32)picture_width(tensor), (png_uint_32)height,
                 8 * assay_types[tensor->type].size, COLOUR_TYPES[picture_channels(tensor)],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    unsigned char *row = allocate(file_row_bytes(tensor), 1);
    for (int y = 0; y < height; y++) {
        exchange_row(tensor, y, row, false);
        png_write_row(png, row);
    }
    free(row);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

// The text is followed by a NUL.
static double next_number(const char *path, const char **text) {
    while (isspace((unsigned char)**text) || **text == '#')
        *text += **text == '#' ? strcspn(*text, "\r\n") : 1;
    if (!isdigit((unsigned char)**text))
        die("%s is cut short, or has something other than a number where one belongs", path);
    char *end;
    const double number = (double)strtoull(*text, &end, 10);
    *text = end;
    return number;
}

AssayTensor pnm_parse(const char *path, const char *bytes, size_t size) {
    const bool plain = bytes[1] < '4';
    const char *text = bytes + 2;
    double dimensions[] = {0, 0, bytes[1] == '3' || bytes[1] == '6' ? 3 : 1, 1};
    dimensions[0] = next_number(path, &text);
    dimensions[1] = next_number(path, &text);
    const double white = next_number(path, &text);
    if (white < 1 || white > UINT16_MAX)
        die("%s gives %.0f as its largest value, which must be from 1 to 65535", path, white);
    const AssayType type = white > UINT8_MAX ? ASSAY_U16 : ASSAY_U8;
    if (dimensions[0] * dimensions[1] * dimensions[2] * assay_types[type].size >=
        (double)(bytes + size - text))
        die("%s is cut short", path);
    const AssayTensor tensor = tensor_for_file(path, type, dimensions);
    const AssayShape shape = tensor.shape;
    for (int y = 0; y < shape.height; y++) {
        if (!plain)
            exchange_row(&tensor, y,
                         (unsigned char *)text + 1 + (size_t)y * file_row_bytes(&tensor), true);
        for (int i = 0; i < shape.width * shape.channels; i++) {
            const AssayPoint at = {i / shape.channels, y, i % shape.channels};
            const double sample = plain ? next_number(path, &text) : assay_get(&tensor, at);
            assay_set(&tensor, at, sample * assay_types[type].highest / white);
        }
    }
    return tensor;
}

void pnm_write(FILE *file, const AssayTensor *tensor) {
    const int height = assay_logical_shape(tensor).height;
    fprintf(file, "P%d\n%d %d\n%.0f\n", picture_channels(tensor) == 3 ? 6 : 5,
            picture_width(tensor), height, assay_types[tensor->type].highest);
    unsigned char *row = allocate(file_row_bytes(tensor), 1);
    for (int y = 0; y < height; y++) {
        exchange_row(tensor, y, row, false);
        fwrite(row, 1, file_row_bytes(tensor), file);
    }
    free(row);
}
