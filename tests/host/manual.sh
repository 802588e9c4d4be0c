#!/bin/sh
# Each example of the README and the manual is true, and each link leads somewhere. A C example is
# a whole program, which is run, or an excerpt from doc/examples/, where other tests run each file.
# shellcheck disable=SC2086
. tests/support/tap.sh

# extract PAGE writes its Scheme examples to one file, and each C example to a file of its own.
extract() {
    rm -f "$TEST_TMPDIR"/example*
    awk -v stem="$TEST_TMPDIR/example" '
        /^```/ { file = $0 == "```scheme" ? stem ".scm" : $0 == "```c" ? stem NR ".c" : ""; next }
        file { print >file }' "$1"
}

squeezed() { cat "$@" | tr -s ' \n' '  '; }
examples=$(squeezed doc/examples/*.c doc/examples/*/*.c)

# For Windows, libtool puts the true program in .libs/ all the same.
run_program() {
    "$FOSTER_BUILD/libtool" --quiet --tag=CC --mode=link $CC $CPPFLAGS $CFLAGS $LDFLAGS -Wall \
        -Wextra -Werror -pthread -Ithreads/include -Iffi/include -no-install -o "$1.out$EXE" "$1" \
        "$FOSTER_BUILD/libfoster.la" "$FOSTER_BUILD/libfoster-threads.la" $2 &&
        (cd "$TEST_TMPDIR" && ${TEST_WRAPPER-} "./${EXE:+.libs/}$(basename "$1").out$EXE")
}

check_c() {
    claim="$1:$(basename "$2" .c | sed 's/example//')"
    case $examples in
    *"$(squeezed "$2")"*) tap_report "$claim is from doc/examples/" 0 ;;
    *)
        libraries=$(grep -q '<gc' "$2" && $PKG_CONFIG --cflags --libs bdw-gc)
        tap_ok "$claim compiles and runs" run_program "$2" "$libraries"
        ;;
    esac
}

dead_links() {
    grep -o ']([^)#:]*[)#]' "$1" | sed 's/^](//; s/.$//' | while read -r link; do
        [ -e "$(dirname "$1")/$link" ] || echo "$link"
    done
}

run_scheme() (
    cd "$TEST_TMPDIR" && "$FOSTER" "$FOSTER_SOURCE/tests/support/run-page.scm" example.scm
)

# A page's C++ must be an excerpt, block by block.
foreign_cxx() {
    awk '/^```/ { if (inside) print ""; inside = $0 == "```cpp"; next } inside { printf "%s ", $0 }' "$1" |
        tr -s ' ' | while read -r block; do
            squeezed doc/examples/*.cc | grep -q -F -e "$block" || echo "$block"
        done
}

found_scheme=no found_c=no
for page in README.md doc/*.md; do
    extract "$page"
    if [ "${TEST_EMULATOR-}" = wine ] && grep -q -s '(header "' "$TEST_TMPDIR/example.scm"; then
        tap_skip "$page's Scheme does what it says" "a program under Wine can run no C compiler"
    elif [ -f "$TEST_TMPDIR/example.scm" ]; then
        found_scheme=yes
        tap_ok "$page's Scheme does what it says" run_scheme
    fi
    for example in "$TEST_TMPDIR"/example*.c; do
        [ -f "$example" ] || continue
        found_c=yes
        check_c "$page" "$example"
    done
    if grep -q '^```cpp' "$page"; then
        tap_is "$page's C++ is from doc/examples/" "" "$(foreign_cxx "$page")"
    fi
    tap_is "$page's links lead to files" "" "$(dead_links "$page")"
done
tap_is "examples were found in Scheme and in C" "yes yes" "$found_scheme $found_c"

for example in doc/examples/*; do
    name=$(basename "$example")
    tap_ok "a test runs $name" \
        grep -r -q -E "(example |examples/)${name%.*}([^a-z-]|$)" tests --include='*.sh'
done
tap_done
