// The files under /dev that show a GPU, whether or not any library can use it.
#ifndef ASSAY_WORKER_DEVICE_GPU_NODES_H
#define ASSAY_WORKER_DEVICE_GPU_NODES_H

enum { MAX_GPU_NODES = 64, GPU_NODE_SIZE = 32 };

typedef struct {
    char paths[MAX_GPU_NODES][GPU_NODE_SIZE];
    int count;
} GpuNodes;

// Render nodes, and then cards.
GpuNodes gpu_nodes_of_drm(void);

// For an API that offers no GPU: why it cannot use those that are there, to be freed. It is NULL if
// there are none.
char *gpu_nodes_why_unused(const char *api);

#endif
