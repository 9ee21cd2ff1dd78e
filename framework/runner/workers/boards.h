// Puts a worker on a machine that ssh or adb reaches.
#ifndef ASSAY_RUNNER_WORKERS_BOARDS_H
#define ASSAY_RUNNER_WORKERS_BOARDS_H

// If the command only connects, as "ssh board" and "adb" do, this copies the right worker over
// unless it is there already, and returns the command that starts it, to be freed. For any other
// command it returns NULL.
char *board_install_worker(const char *command);

#endif
