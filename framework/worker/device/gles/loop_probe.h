// llvmpipe silently ends a shader's loops after 65,535 rounds in all, which would fail a right
// shader. Once that has happened every later loop stops after one round, so a last loop can tell.
#ifndef ASSAY_WORKER_DEVICE_GLES_LOOP_PROBE_H
#define ASSAY_WORKER_DEVICE_GLES_LOOP_PROBE_H

// An atomic counter at binding 0, which counts the invocations whose loops were cut.
#define LOOP_PROBE_COUNTER "assay_cut_loops"

// The first goes before the user's source, and the second after it.
#define LOOP_PROBE_HEAD "#define main assay_users_main\n"
#define LOOP_PROBE_TAIL                                                       \
    "\n#undef main\n"                                                         \
    "layout(binding = 0) uniform highp atomic_uint " LOOP_PROBE_COUNTER ";\n" \
    "void main() {\n"                                                         \
    "    assay_users_main();\n"                                               \
    "    highp uint assay_left = gl_NumWorkGroups.x | 8u;\n"                  \
    "    while (assay_left > 1u)\n"                                           \
    "        assay_left >>= 1;\n"                                             \
    "    if (assay_left != 1u)\n"                                             \
    "        atomicCounterIncrement(" LOOP_PROBE_COUNTER ");\n"               \
    "}\n"

#endif
