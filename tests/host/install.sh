#!/bin/sh
# A release builds and installs into a fresh prefix, and hosts then need nothing from its source.
# seconds: 900
# shellcheck disable=SC2046,SC2086
. tests/support/installing.sh

if [ ! -f "$FOSTER_SOURCE/MANIFEST" ] && ! is_checkout; then
    tap_skip "installing" "a release is made from a git checkout" && tap_done
fi

install_release() {
    make -C "$FOSTER_BUILD" dist DIST_DIR="$TEST_TMPDIR" && tar -xzf foster-*.tar.gz &&
        cd foster-*/ && ./configure --prefix="$prefix" CFLAGS=-O0 && make -j2 && make install
}
tap_ok "a release builds in its own tree, and installs" install_release || tap_done

files_below() { (cd "$1" && find . ! -type d | sort); }
make -C foster-*/ install DESTDIR="$PWD/stage" >log 2>&1
tap_is "DESTDIR stages the same files" "$(files_below "$prefix")" "$(files_below "stage$prefix")"
make -C foster-*/ uninstall DESTDIR="$PWD/stage" >log 2>&1
tap_is "uninstall removes them all" "" "$(files_below stage)"
tap_ok "another prefix may be given to make" make -C foster-*/ install prefix="$PWD/other"
tap_is "and the program runs from there" 1 "$(other/bin/foster -e '(display 1)' 2>&1)"
rm -rf foster-*/ other

run "$prefix/bin/foster" -e '(display (map + (list 1 2) (list 3 4)))'
tap_is "the installed program runs" "(4 6)" "$out$err"

if command -v gdb >/dev/null && gdb -nx -batch -ex 'python import gdb' 2>/dev/null; then
    run gdb -nx -batch -ex "source $("$PKG_CONFIG" --variable=gdb_extension foster)" -ex 'help foster'
    tap_contains "pkg-config names the gdb extension" "foster backtrace" "$out$err"
    scripts=$prefix/share/gdb/auto-load
    run gdb -nx -batch -iex "add-auto-load-scripts-directory $scripts" \
        -iex "add-auto-load-safe-path $prefix/share" -ex 'tbreak main' -ex run -ex 'foster threads' \
        "$prefix/bin/foster"
    tap_contains "and gdb loads it with the library" "Scheme frame" "$out$err"
else
    tap_skip "gdb finds the installed extension" "no gdb with Python"
fi
strict="-Wall -Wextra -Wpedantic -Werror"

# `cons` is also one of Foster's internal names.
cat >scheme.c <<'END'
#include <foster/foster.h>
#include <stdio.h>
long cons(void) { return 41; }
int main(void) {
    foster_fn next;
    if (foster_init(NULL) || foster_function("(lambda (x) (+ x 1))", "long(long)", &next)) {
        return puts(foster_last_message());
    }
    printf("%ld", ((long (*)(long))next)(cons()));
    return foster_shutdown(-1);
}
END
cat >threads.c <<'END'
#include <foster/threads.h>
#include <stdio.h>
static void body(void *number) { printf("%d", *(int *)number); }
int main(void) {
    int number = 42;
    return foster_threads_init(NULL) || foster_thread_call(body, &number);
}
END

# host_prints_42 CLAIM SOURCE FLAG...
host_prints_42() {
    claim=$1
    shift
    run $CC -std=c99 $strict -o host "$@"
    [ "$status" -ne 0 ] || run ./host
    tap_report "$claim" "$(test "$status $out" = "0 42"; echo $?)" "$out" "$err"
}
for pair in scheme.c:foster threads.c:foster-threads; do
    source=${pair%:*} package=${pair#*:}
    host_prints_42 "a C99 host links $package as a shared library" $source \
        $($PKG_CONFIG --cflags --libs $package) -Wl,-rpath,"$prefix/lib"
    host_prints_42 "and fully statically" $source -static \
        $($PKG_CONFIG --static --cflags --libs $package)
done

# shellcheck source=tests/host/installed/neighbours.sh
. "$FOSTER_SOURCE/tests/host/installed/neighbours.sh"

echo '#include <foster/threads-inline.h>' >inline.c
tap_ok "the inline header is clean C11" \
    $CC -std=c11 $strict -fsyntax-only $($PKG_CONFIG --cflags foster-threads) inline.c
if [ -n "$CXX" ]; then
    tap_ok "the other headers are clean C++11" \
        $CXX -x c++ -std=c++11 $strict -fsyntax-only $($PKG_CONFIG --cflags foster) scheme.c
else
    tap_skip "the other headers are clean C++11" "no C++ compiler"
fi

# The layer's test uses each of its templates.
for compiler in g++ "$(basename "$(command -v clang++-19 || echo clang++)")"; do
    claim="foster.hpp is clean C++17 for $compiler"
    if command -v "$compiler" >/dev/null; then
        tap_ok "$claim" "$compiler" -std=c++17 $strict -Wshadow -Wconversion -fsyntax-only \
            -I"$FOSTER_SOURCE" $($PKG_CONFIG --cflags foster) \
            "$FOSTER_SOURCE/tests/api/cplusplus-layer.cc"
    else
        tap_skip "$claim" "no $compiler"
    fi
done

check_demo

build_desk() {
    folder=$FOSTER_SOURCE/doc/examples/embedded
    "$prefix/bin/foster" "$folder/build.scm" && "$prefix/bin/foster" --emit-c desk.image >image.c &&
        $CC -static -o desk "$folder/desk.c" image.c $($PKG_CONFIG --static --cflags --libs foster)
}
tap_ok "a host links statically with an image inside it" build_desk
rm -f desk.image
tap_is "which serves a thread's callback, and calls its host" "3 kilos to zone 2: 440" "$(./desk 2>&1)"
tap_ok "the Scheme reference is installed" grep -q 'vector-binary-search' "$prefix/share/doc/foster/reference.md"

cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.12)
project(host C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FOSTER REQUIRED IMPORTED_TARGET foster)
add_executable(host scheme.c)
target_link_libraries(host PkgConfig::FOSTER)
END
cat >meson.build <<'END'
project('host', 'c')
executable('host', 'scheme.c', dependencies: dependency('foster'))
END
with_cmake() { cmake -S . -B cmake && cmake --build cmake; }
with_meson() { meson setup meson && meson compile -C meson; }
for tool in cmake meson; do
    if command -v $tool >/dev/null; then
        tap_ok "$tool finds the library" with_$tool
        tap_is "and its host runs" 42 "$($tool/host 2>&1)"
    else
        tap_skip "$tool finds the library" "no $tool"
    fi
done

if command -v cmake >/dev/null; then
    # shellcheck source=tests/host/installed/cmake.sh
    . "$FOSTER_SOURCE/tests/host/installed/cmake.sh"
else
    tap_skip "find_package finds the library" "no cmake"
fi

declared() {
    (cd "$prefix/include/foster" && cat "$@") | tr '\n' ' ' | grep -o 'FOSTER_API [^(;#]*(' |
        sed -n 's/.*[ *]\(foster_[a-z0-9_]*\)($/\1/p' | sort
}
defined() { nm -g --defined-only "$@" | awk 'NF == 3 { print $3 }' | sort; }

# exports LIBRARY HEADER...
exports() {
    library=$1
    shift
    declared "$@" >wanted
    sed -n "s/^$library //p" "$FOSTER_SOURCE/tests/host/exports.txt" | sort >listed
    tap_ok "$library's headers declare the names in exports.txt" diff listed wanted
    defined -D "$prefix/lib/$library.so" >got
    tap_ok "$library.so exports just what its headers declare" diff wanted got
    defined "$prefix/lib/$library.a" >got
    tap_ok "and so does $library.a" diff wanted got
    readelf -d "$prefix/lib/$library.so" >dynamic
    tap_ok "its soname has a version" grep "SONAME.*$library\.so\.[0-9]" dynamic
    tap_ok "it is never unloaded" grep NODELETE dynamic
}
exports libfoster-threads threads.h threads-inline.h
exports libfoster foster.h
tap_done
