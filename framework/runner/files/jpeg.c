// JPEG, turned upright as its Exif data asks. Samples are read with no colour profile.
#include "runner/files/tensor_file.h"

#include "core/base.h"
#include "runner/files/tensor_memory.h"

#include <jerror.h>
#include <jpeglib.h>
#include <libexif/exif-data.h>
#include <stdlib.h>
#include <string.h>

enum { EXIF_MARKER = JPEG_APP0 + 1 };

// What brings the stored picture upright: it is mirrored first, and then transposed.
typedef struct {
    bool mirrors_x, mirrors_y, transposes;
} Turn;

// By Exif's Orientation.
static const Turn TURNS[] = {
    [2] = {.mirrors_x = true},
    [3] = {.mirrors_x = true, .mirrors_y = true},
    [4] = {.mirrors_y = true},
    [5] = {.transposes = true},
    [6] = {.mirrors_y = true, .transposes = true},
    [7] = {.mirrors_x = true, .mirrors_y = true, .transposes = true},
    [8] = {.mirrors_x = true, .transposes = true},
};

static void on_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    die("%s: %s", (const char *)jpeg->client_data, message);
}

// After a warning, libjpeg makes up the samples that are missing or damaged. Only these two are
// about fields that it does not need.
static void on_message(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

static Turn find_turn(jpeg_saved_marker_ptr marker) {
    static const char SIGNATURE[] = "Exif";
    while (marker && (marker->data_length < sizeof SIGNATURE ||
                      memcmp(marker->data, SIGNATURE, sizeof SIGNATURE) != 0))
        marker = marker->next;
    if (!marker)
        return (Turn){0};
    ExifData *exif = demand_memory(exif_data_new_from_data(marker->data, marker->data_length));
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int orientation = entry && entry->format == EXIF_FORMAT_SHORT
                                ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                                : 0;
    exif_data_unref(exif);
    return orientation < ASSAY_COUNT(TURNS) ? TURNS[orientation] : (Turn){0};
}

static void read_rows(j_decompress_ptr jpeg, Turn turn, const AssayTensor *picture) {
    const size_t width = jpeg->output_width;
    const size_t height = jpeg->output_height;
    const size_t planes = (size_t)picture->shape.channels;
    uint8_t *row = allocate(width, planes);
    for (size_t line = 0; line < height; line++) {
        jpeg_read_scanlines(jpeg, &row, 1);
        const size_t y = turn.mirrors_y ? height - 1 - line : line;
        for (size_t column = 0; column < width; column++) {
            const size_t x = turn.mirrors_x ? width - 1 - column : column;
            uint8_t *pixel =
                (uint8_t *)picture->data + (turn.transposes ? x * height + y : y * width + x);
            for (size_t plane = 0; plane < planes; plane++)
                pixel[plane * width * height] = row[column * planes + plane];
        }
    }
    free(row);
}

AssayTensor jpeg_parse(const char *path, const char *bytes, size_t size) {
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors),
                                          .client_data = (void *)path};
    errors.error_exit = on_error;
    errors.emit_message = on_message;
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, (const unsigned char *)bytes, size);
    jpeg_save_markers(&jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(&jpeg, TRUE);
    if (jpeg.out_color_space != JCS_GRAYSCALE && jpeg.out_color_space != JCS_RGB)
        die("%s is in CMYK, or in other colours that only a profile explains; save it as RGB",
            path);
    const Turn turn = find_turn(jpeg.marker_list);
    const double dimensions[] = {turn.transposes ? jpeg.image_height : jpeg.image_width,
                                 turn.transposes ? jpeg.image_width : jpeg.image_height,
                                 jpeg.num_components, 1};
    const AssayTensor picture = tensor_for_file(path, ASSAY_U8, dimensions);
    jpeg_start_decompress(&jpeg);
    read_rows(&jpeg, turn, &picture);
    jpeg_finish_decompress(&jpeg);
    jpeg_destroy_decompress(&jpeg);
    return picture;
}
