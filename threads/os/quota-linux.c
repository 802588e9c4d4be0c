/* The limit on memory that Linux's control groups set, as for a container. A process is in one
 * group of each hierarchy, and is bound by that group's ancestors too. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "threads/os/sys.h"

#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *file_system;
    const char *controller; /* version 2 has one hierarchy for all, and names none */
    const char *limit_file;
} hierarchy;

static const hierarchy version_1 = {"cgroup", "memory", "memory.limit_in_bytes"};
static const hierarchy version_2 = {"cgroup2", NULL, "memory.max"};

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* The least that `limit_of` gives for any line of the file, without its newline. */
static uint64_t least_over_lines(const char *path, uint64_t (*limit_of)(char *, const void *),
                                 const void *data) {
    uint64_t least = UINT64_MAX;
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return least;
    }
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\n")] = '\0';
        least = lesser(least, limit_of(line, data));
    }
    free(line);
    (void)fclose(file);
    return least;
}

/* Parses a line of a limit file. In version 2, a group with no limit has the word "max" there. */
static uint64_t stated_limit(char *line, const void *unused) {
    (void)unused;
    char *end;
    const uint64_t bytes = strtoull(line, &end, 10);
    return end != line ? bytes : UINT64_MAX;
}

/* `group` is a path relative to the mount point. It is empty, or begins with a slash. */
static uint64_t limit_with_ancestors(const char *mount_point, const char *group, const char *file) {
    uint64_t least = UINT64_MAX;
    for (size_t length = 0; length <= strlen(group); length++) {
        char path[PATH_MAX];
        if ((group[length] == '/' || group[length] == '\0') &&
            snprintf(path, sizeof path, "%s%.*s/%s", mount_point, (int)length, group, file) <
                (int)sizeof path) {
            least = lesser(least, least_over_lines(path, stated_limit, NULL));
        }
    }
    return least;
}

static bool lists(char *words, const char *word) {
    for (const char *each; (each = strsep(&words, ",")) != NULL;) {
        if (strcmp(each, word) == 0) {
            return true;
        }
    }
    return false;
}

/* Skips some fields of mountinfo, and takes the next, or "". A blank or a backslash in it is
 * written as a backslash and three octal digits. */
static char *take_field(char **rest, int skipped) {
    char *field;
    do {
        field = strsep(rest, " ");
    } while (skipped-- > 0);
    if (field == NULL) {
        return "";
    }
    for (char *at = field; (at = strchr(at, '\\')) != NULL && strlen(at) >= 4; at++) {
        at[0] = (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0'));
        memmove(at + 1, at + 4, strlen(at + 4) + 1);
    }
    return field;
}

typedef struct {
    const hierarchy *kind;
    const char *group;
} membership;

/* A mount shows only the group that is its root, and that group's descendants. In a container, the
 * root is often the process's own group. */
static uint64_t limit_in_mount(char *line, const void *data) {
    const membership *member = data;
    const char *root = take_field(&line, 3);
    const char *mount_point = take_field(&line, 0);
    line = line != NULL ? strstr(line, " - ") : NULL;
    const char *file_system = take_field(&line, 2);
    char *options = take_field(&line, 1);
    const size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    const bool shows_group = strcmp(file_system, member->kind->file_system) == 0 &&
                             (member->kind->controller == NULL ||
                              (*options != '\0' && lists(options, member->kind->controller))) &&
                             strncmp(member->group, root, hidden) == 0 &&
                             (member->group[hidden] == '/' || member->group[hidden] == '\0');
    return shows_group
               ? limit_with_ancestors(mount_point, member->group + hidden, member->kind->limit_file)
               : UINT64_MAX;
}

/* A line is NUMBER:CONTROLLERS:GROUP. */
static uint64_t limit_of_membership(char *line, const void *unused) {
    (void)unused;
    (void)strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (line == NULL) {
        return UINT64_MAX;
    }
    const membership member = {*controllers == '\0' ? &version_2 : &version_1, line};
    return member.kind == &version_2 || lists(controllers, version_1.controller)
               ? least_over_lines("/proc/self/mountinfo", limit_in_mount, &member)
               : UINT64_MAX;
}

uint64_t sys_memory_quota(void) {
    return least_over_lines("/proc/self/cgroup", limit_of_membership, NULL);
}
