/* The feature identifiers that cond-expand tests. */
#include "runtime/compile/features.h"

#include "runtime/compile/search.h"
#include "runtime/os/platform.h"
#include "runtime/value/pair.h"
#include "runtime/value/symbol.h"

#include <stdio.h>
#include <string.h>

static const char versioned_name[] = "foster-" PACKAGE_VERSION;

static const char *const language_features[] = {
    "foster",
    versioned_name,
    "r7rs",
    "exact-closed",
    "exact-complex",
    "ratios",
    "ieee-float",
    "full-unicode",
    "threads",
    "regexp-backrefs",
    "regexp-look-around",
    "regexp-non-greedy",
    "regexp-unicode",
    NULL,
};

static void add_names(context *cx, list_builder *features, const char *const *names) {
    for (; *names != NULL; names++) {
        list_add(cx, features, intern_c(cx, *names));
    }
}

/* srfi/1.sld makes the feature srfi-1. */
static void add_srfi(context *cx, list_builder *features, const char *path) {
    const char *number = has_prefix(path, "srfi/") ? path + strlen("srfi/") : "";
    const size_t digits = strspn(number, "0123456789");
    if (digits > 0 && strcmp(number + digits, ".sld") == 0) {
        char name[sizeof "srfi-999999"];
        snprintf(name, sizeof name, "srfi-%.*s", (int)digits, number);
        list_add(cx, features, intern_c(cx, name));
    }
}

value feature_list(context *cx) {
    list_builder features = EMPTY_LIST_BUILDER;
    add_names(cx, &features, language_features);
    for (const builtin_source *source = builtin_sources(); source->path != NULL; source++) {
        add_srfi(cx, &features, source->path);
    }
    add_names(cx, &features, platform_features);
    return features.head;
}
