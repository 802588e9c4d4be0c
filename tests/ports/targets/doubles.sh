# shellcheck shell=sh disable=SC2034,SC2154
# The os/ files of the systems that cannot be run here, against the doubles in ../doubles/.
level=doubles
doubles=$FOSTER_SOURCE/tests/ports/doubles

prepare() {
    systems=$(grep -l '^ \* files: ' "$doubles"/*.h | xargs basename -s .h)
}

# listed SYSTEM KEY
listed() {
    sed -n "s|^ \* $2: \([^*]*\).*|\1|p" "$doubles/$1.h"
}

compile() {
    gcc -std=gnu11 -pthread -Wall -Wextra -Werror -I "$FOSTER_SOURCE" \
        -I "$FOSTER_SOURCE/threads/include" "$@"
}

# The double, the real files and the test make one translation unit.
build_double() {
    for header in $(listed "$1" headers); do
        mkdir -p "$(dirname "$1.include/$header")" && : >"$1.include/$header"
    done
    # shellcheck disable=SC2046
    compile -I "$1.include" -include "$doubles/$1.h" \
        $(listed "$1" files | xargs printf ' -include threads/os/%s.c') \
        -o "$1" "$doubles/check.c" tap.o support.o system-posix.o thread-posix.o \
        quota-posix.o secure-posix.o writes-posix.o
}

build_tests() {
    compile -c -o support.o "$FOSTER_SOURCE/tests/support/system-posix.c"
    compile -c "$FOSTER_SOURCE/tests/support/tap.c" "$FOSTER_SOURCE/threads/os/system-posix.c" \
        "$FOSTER_SOURCE/threads/os/thread-posix.c" "$FOSTER_SOURCE/threads/os/quota-posix.c" \
        "$FOSTER_SOURCE/threads/os/secure-posix.c" "$FOSTER_SOURCE/threads/os/writes-posix.c"
    for system in $systems; do
        build_double "$system"
    done
    cp "$doubles/configure.sh" .
}

check() {
    # shellcheck disable=SC2046,SC2086
    sh "$FOSTER_SOURCE/tests/support/harness" generated/tap --failures --comments \
        --exec 'timeout 300' $(printf './%s\n' $systems configure.sh)
}
