/* peak-memory COMMAND...: runs the command, and then prints its peak resident size in megabytes. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

int main(int argc, char **argv) {
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    if (argc < 2 || posix_spawnp(&child, argv[1], NULL, NULL, argv + 1, environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0 ||
        getrusage(RUSAGE_CHILDREN, &usage) != 0) {
        fputs("peak-memory: the command failed\n", stderr);
        return EXIT_FAILURE;
    }
    printf("%.1f\n", (double)usage.ru_maxrss * 1024 / 1e6);
    return EXIT_SUCCESS;
}
