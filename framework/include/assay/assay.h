// Everything that a plug-in can use.
#ifndef ASSAY_ASSAY_H
#define ASSAY_ASSAY_H

#include <assay/gpu.h>
#include <assay/image.h>
#include <assay/kernel.h>
#include <assay/layout.h>
#include <assay/operator.h>

#endif
