// PNG, PGM and PPM. Samples are read as they are stored, with no gamma.
#include "runner/files/tensor_file.h"

#include "core/base.h"
#include "core/tensor.h"
#include "runner/files/tensor_memory.h"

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
static void read_row(const AssayTensor *picture, int y, const unsigned char *row) {
    const AssayShape shape = picture->shape;
    for (int plane = 0; plane < shape.channels; plane++) {
        void *samples = assay_row(picture, plane * shape.height + y);
        for (size_t x = 0, i = (size_t)plane; x < (size_t)shape.width; x++, i += shape.channels) {
            if (picture->type == ASSAY_U16)
                ((uint16_t *)samples)[x] = (uint16_t)(row[2 * i] << 8 | row[2 * i + 1]);
            else
                ((uint8_t *)samples)[x] = row[i];
        }
    }
}

static void write_row(const AssayTensor *tensor, int y, unsigned char *row) {
    const bool wide = tensor->type == ASSAY_U16;
    const AssayShape shape = assay_logical_shape(tensor);
    for (int x = 0; x < shape.width; x++) {
        for (int plane = 0; plane < assay_planes(shape); plane++, row += 1 + wide) {
            const AssayPoint at = assay_stored_point(
                tensor, (AssayPoint){x, y, plane % shape.channels, plane / shape.channels});
            const int sample = (int)assay_get(tensor, at);
            row[0] = (unsigned char)(sample >> 8);
            row[wide] = (unsigned char)sample;
        }
    }
}

static size_t file_row_bytes(const AssayTensor *tensor) {
    return assay_bytes(tensor) / (size_t)assay_logical_shape(tensor).height;
}

static void on_png_error(png_structp png, const char *message) {
    // That is libpng's word for a file that ends too soon.
    die("%s: %s", (const char *)png_get_error_ptr(png),
        text_equal(message, "Read Error") ? "the file is cut short" : message);
}

static void on_png_warning(png_structp png, const char *message) {
    (void)png; // warnings are about colour profiles and the like, which are not used
    (void)message;
}

AssayTensor png_parse(const char *path, const char *bytes, size_t size) {
    FILE *file = demand_memory(fmemopen((void *)bytes, size, "rb"));
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, (void *)path, on_png_error, on_png_warning);
    png_infop info = demand_memory(png_create_info_struct(png));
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
        read_row(&tensor, y, rows[y]);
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
    png_infop info = demand_memory(png_create_info_struct(png));
    png_init_io(png, file);
    png_set_IHDR(png, info, (png_uint_32)picture_width(tensor), (png_uint_32)height,
                 8 * assay_types[tensor->type].size, COLOUR_TYPES[picture_channels(tensor)],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    unsigned char *row = allocate(file_row_bytes(tensor), 1);
    for (int y = 0; y < height; y++) {
        write_row(tensor, y, row);
        png_write_row(png, row);
    }
    free(row);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
}

// The text is followed by a NUL.
static const char *skip_blanks(const char *text) {
    while (isspace((unsigned char)*text) || *text == '#')
        text += *text == '#' ? strcspn(text, "\r\n") : 1;
    return text;
}

static double next_number(const char *path, const char **text) {
    *text = skip_blanks(*text);
    if (!isdigit((unsigned char)**text))
        die("%s is cut short, or has something other than a number where one belongs", path);
    char *end;
    const double number = (double)strtoull(*text, &end, 10);
    *text = end;
    return number;
}

// Whether the bytes are all blanks and whole comments.
static bool is_padding(const char *from, const char *to) {
    while (from < to && (isspace((unsigned char)*from) || *from == '#'))
        from += *from == '#' ? strcspn(from, "\r\n") + 1 : 1;
    return from == to;
}

static bool is_line_end(const char *from, const char *to) {
    return (to - from == 1 || (to - from == 2 && *from == '\r')) && to[-1] == '\n';
}

// The format puts one blank after the header, but people add comments, CRLF and a last line end.
// A sample may look like any of those, so the size of the file must show which it has.
static const char *find_samples(const char *path, const char *bytes, const char *header_end,
                                const char *end, ptrdiff_t size) {
    const char *first = header_end + (*header_end == '#' ? strcspn(header_end, "\r\n") : 0);
    const bool has_crlf = memmem(bytes, (size_t)(header_end - bytes), "\r\n", 2);
    first += has_crlf && strncmp(first, "\r\n", 2) == 0 ? 2 : 1;
    if (end - first < size)
        die("%s is cut short", path);
    if (!is_padding(header_end, first))
        die("%s has no blank after its largest value", path);
    const char *last = end - size;
    const bool may_start_first = first == last || is_line_end(first + size, end);
    const bool may_start_last = first < last && is_padding(header_end, last);
    if (may_start_first && may_start_last)
        die("%s has a spare line end, and it may lie before its samples or after them; save it "
            "again",
            path);
    if (!may_start_first && !may_start_last)
        die("%s has %td bytes more than its header gives; it may hold a second picture, or have "
            "been copied as text",
            path, last - first);
    return may_start_first ? first : last;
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
    if (dimensions[0] * dimensions[1] * dimensions[2] >= (double)size)
        die("%s is cut short", path);
    const AssayTensor tensor = tensor_for_file(path, type, dimensions);
    const AssayShape shape = tensor.shape;
    if (!plain) {
        const char *samples =
            find_samples(path, bytes, text, bytes + size, (ptrdiff_t)assay_bytes(&tensor));
        for (int y = 0; y < shape.height; y++, samples += file_row_bytes(&tensor))
            read_row(&tensor, y, (const unsigned char *)samples);
        if (white == assay_types[type].highest)
            return tensor;
    }
    for (int y = 0; y < shape.height; y++) {
        for (int i = 0; i < shape.width * shape.channels; i++) {
            const AssayPoint at = {i / shape.channels, y, i % shape.channels};
            const double sample = plain ? next_number(path, &text) : assay_get(&tensor, at);
            if (sample > white)
                die("%s holds %.0f, and gives %.0f as its largest value", path, sample, white);
            assay_set(&tensor, at, sample * assay_types[type].highest / white);
        }
    }
    if (plain && isdigit((unsigned char)*skip_blanks(text)))
        die("%s has more samples than its header gives", path);
    return tensor;
}

void pnm_write(FILE *file, const AssayTensor *tensor) {
    const int height = assay_logical_shape(tensor).height;
    fprintf(file, "P%d\n%d %d\n%.0f\n", picture_channels(tensor) == 3 ? 6 : 5,
            picture_width(tensor), height, assay_types[tensor->type].highest);
    unsigned char *row = allocate(file_row_bytes(tensor), 1);
    for (int y = 0; y < height; y++) {
        write_row(tensor, y, row);
        fwrite(row, 1, file_row_bytes(tensor), file);
    }
    free(row);
}
