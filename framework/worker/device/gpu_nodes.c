#include "worker/device/gpu_nodes.h"

#include "core/base.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_RENDER_NODE = 128, NODES_OF_A_KIND = 24 };

// Those of the vendors' own kernel drivers, and WSL's.
static const char *const VENDOR_NODES[] = {"/dev/mali0", "/dev/kgsl-3d0", "/dev/nvidiactl",
                                           "/dev/dxg"};

static void add_if_there(GpuNodes *nodes, const char *path) {
    if (access(path, F_OK) == 0)
        snprintf(nodes->paths[nodes->count++], GPU_NODE_SIZE, "%s", path);
}

static void add_drm_nodes(GpuNodes *nodes, const char *stem, int first) {
    for (int number = first; number < first + NODES_OF_A_KIND; number++) {
        char path[GPU_NODE_SIZE];
        snprintf(path, sizeof path, "/dev/dri/%s%d", stem, number);
        add_if_there(nodes, path);
    }
}

GpuNodes gpu_nodes_of_drm(void) {
    GpuNodes nodes = {0};
    add_drm_nodes(&nodes, "renderD", FIRST_RENDER_NODE);
    add_drm_nodes(&nodes, "card", 0);
    return nodes;
}

static void append_node(char **text, const char *path) {
    text_append(text, "; ", "%s", path);
    char link[2 * GPU_NODE_SIZE + WORD_SIZE];
    char driver[PATH_MAX] = "";
    snprintf(link, sizeof link, "/sys/class/drm%s/device/driver", strrchr(path, '/'));
    if (readlink(link, driver, sizeof driver - 1) > 0 && strchr(driver, '/'))
        text_append(text, " ", "(%s)", strrchr(driver, '/') + 1);
}

// A card is left out, since a server has one that only shows its console.
char *gpu_nodes_why_unused(const char *api) {
    GpuNodes nodes = {0};
    for (int i = 0; i < ASSAY_COUNT(VENDOR_NODES); i++)
        add_if_there(&nodes, VENDOR_NODES[i]);
    add_drm_nodes(&nodes, "renderD", FIRST_RENDER_NODE);
    char *why = NULL;
    for (int i = 0; i < nodes.count; i++) {
        const int error = access(nodes.paths[i], R_OK | W_OK) == 0 ? 0 : errno;
        append_node(&why, nodes.paths[i]);
        if (error)
            text_append(&why, " ", "cannot be opened: %s%s", strerror(error),
                        error == EACCES ? ", so join the group that owns it" : "");
        else
            text_append(&why, " ", "has no %s driver that is installed and new enough", api);
    }
    return why;
}
