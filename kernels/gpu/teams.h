// A team of work-items shares a line, a quad at a time: four elements in a row, or one from each of
// four lines that lie side by side. teams.gpu has the functions for a source.
#ifndef ASSAY_KERNELS_GPU_TEAMS_H
#define ASSAY_KERNELS_GPU_TEAMS_H

#include "kernels/common/tensor_lines.h"
#include "kernels/gpu/groups.h"

enum {
    MEMBER_QUADS = 4, // unless a team fills its group
    SIDE_BY_SIDE = 8, // quads that neighbouring teams should read together, if there are any
};

typedef struct {
    int size, groups;
    int rounds;               // the quads for each member
    int dst_pitch, src_pitch; // from one quad of a line to the next
} Teams;

// The least power of two that reaches `wanted`, or else `limit`, which is one too.
static inline int power_of_two(int wanted, int limit) {
    int power = 1;
    while (power < wanted && power < limit)
        power *= 2;
    return power;
}

static inline Teams plan_teams(const AssayCall *call, Lines lines) {
    const int group = line_group_size(call);
    const int quads_across = assay_ceil_div(lines.starts.width, QUAD);
    const int step_size = lines.are_rows ? QUAD : 1;
    const int steps = assay_ceil_div(lines.length, step_size);
    const int size = power_of_two(assay_ceil_div(steps, MEMBER_QUADS),
                                  group / power_of_two(quads_across, SIDE_BY_SIDE));
    return (Teams){size, assay_ceil_div(quads_across * assay_rows(lines.starts), group / size),
                   assay_ceil_div(steps, size), (int)lines.dst_step * step_size,
                   (int)lines.src_step * step_size};
}

#define TEAM_ARGS(teams, lines)                                                                   \
    assay_int("team", (teams).size), assay_shape("starts", (lines).starts),                       \
        assay_int("line_length", (lines).length), assay_flag("lines_are_rows", (lines).are_rows), \
        assay_int("dst_pitch", (teams).dst_pitch), assay_int("src_pitch", (teams).src_pitch)

#endif
