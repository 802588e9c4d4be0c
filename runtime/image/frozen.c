/* The private names that an image may hold. Users' images hold them for ever, so each must stay in
 * its library, with its meaning: a procedure's arguments, and a record's fields in
 * their order. Names may be added. tests/image/frozen-names.txt repeats the list. */
#include "runtime/image/frozen.h"

#include <stddef.h>

const frozen_name frozen_names[] = {
    /* In what core syntax expands to. */
    {PRIMITIVES_KEY, "%apply-values"},
    {PRIMITIVES_KEY, "%make-record-type"},
    {PRIMITIVES_KEY, "%no-clauses"},
    {PRIMITIVES_KEY, "%record-accessor"},
    {PRIMITIVES_KEY, "%record-constructor"},
    {PRIMITIVES_KEY, "%record-modifier"},
    {PRIMITIVES_KEY, "%record-predicate"},

    /* In what exported macros expand to. */
    {PRIMITIVES_KEY, "%c-named-value"},
    {PRIMITIVES_KEY, "%record-field"},
    {PRIMITIVES_KEY, "%record-of?"},
    {PRIMITIVES_KEY, "%wrong-type"},
    {"foster/private/control", NULL},
    {"foster/private/control", "call-with-guard"},
    {"foster/private/control", "parameterize*"},
    {"foster/private/lazy", "promise-in"},
    {"srfi/41/primitive", "promise->stream"},
    {"srfi/41/primitive", "stream->promise"},
    {"srfi/64", "run-group"},
    {"srfi/64", "run-test"},

    /* The types of built-in records. */
    {"foster/private/comparator", "comparator"},
    {"foster/private/lazy", "promise"},
    {"foster/private/test-runner", "group"},
    {"foster/private/test-runner", "test-runner"},
    {"foster/private/threads", "time"},
    {"foster/threads", "thread-local"},
    {"srfi/111", "box"},
    {"srfi/115", "<regexp-match>"},
    {"srfi/115", "<regexp>"},
    {"srfi/14", "<char-set>"},
    {"srfi/170", "<file-info>"},
    {"srfi/180", "reader"},
    {"srfi/180", "writer"},
    {"srfi/19", "date"},
    {"srfi/27", "random-source"},
    {"srfi/41/primitive", "stream"},
    {"srfi/69", "procedures"},

    /* In the closures that built-in procedures give out. */
    {PRIMITIVES_KEY, "%close-standard-port!"},
    {PRIMITIVES_KEY, "%generator-integer"},
    {PRIMITIVES_KEY, "%generator-real"},
    {PRIMITIVES_KEY, "%inner-sandbox"},
    {PRIMITIVES_KEY, "%suspend"},
    {PRIMITIVES_KEY, "%winds"},
    {"foster/private/eval", "check-version"},
    {"srfi/128", "default<?"},
    {"srfi/128", "default=?"},
    {"srfi/128", "equal<?"},
    {"srfi/128", "eqv<?"},
    {"srfi/180", "read-event"},
    {"srfi/180", "read-next-line"},
    {"srfi/180", "read-next-record"},
    {"srfi/180", "write-event"},
    {"srfi/27", "draw-integer"},
    {"srfi/69", "hash-bound"},
    {"srfi/69", "number-hash"},
    {NULL, NULL},
};
