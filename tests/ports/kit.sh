# shellcheck shell=sh disable=SC2034,SC2154
# What a port's file builds on. It runs on Debian, in the port's build tree, under `set -e`.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/foster-ports
prefix=$cache/$port # holds the port's libraries
jobs=${JOBS:-2}
ccache=$(if command -v ccache >/dev/null; then echo 'ccache '; fi)
export CCACHE_NOHASHDIR=1 # so that the ports for this machine share their objects

# A port's `prepare` may change these, TEST_WRAPPER and TEST_SLOWDOWN, and define its own `build_tests`
# and `check`.
host=            # the triplet, for a cross build
configure_flags= # more for Foster's configure
export CC="${ccache}gcc" CXX="${ccache}g++" CFLAGS='-O1 -g1' CPPFLAGS='' LDFLAGS=''
export TEST_WRAPPER='' TEST_SLOWDOWN=1 TEST_SKIPS="$PWD/skips"

# skip TEST REASON
skip() {
    echo "$1: $2" >>"$TEST_SKIPS"
}

: >"$TEST_SKIPS"
skip tests/threads/model.sh 'it checks a model, which is the same on every system'
skip tests/host/install-clone.sh "it builds a clone with the build machine's own libraries"
skip tests/host/install.sh "it builds a release with the build machine's own libraries"

# once NAME COMMAND...: runs the command, unless it has already succeeded for this port.
once() {
    stamp=$prefix/.has-$1
    shift
    if [ ! -f "$stamp" ]; then
        mkdir -p "$prefix"
        ("$@")
        : >"$stamp"
    fi
}

## Packages

# packages PACKAGE...: installs those that this machine lacks.
packages() {
    installed=$(dpkg-query -W -f '${db:Status-Status}\n' "$@" | grep -c '^installed' || :)
    [ "$installed" -lt $# ] || return 0
    sudo=$([ "$(id -u)" -eq 0 ] || echo sudo)
    $sudo apt-get -qq update
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 install \
        --no-install-recommends "$@"
}

# private_apt ARGUMENT...: apt-get, with the state in $state, for $architecture.
private_apt() {
    apt-get -qq -o Dir::State="$state" -o Dir::State::Status=/dev/null -o Dir::Cache="$state" \
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- \
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# use_archive deb|deb-src ARCHITECTURE: points private_apt at this machine's mirror of Debian.
use_archive() {
    architecture=$2 state=$cache/apt/$1-$2
    [ -z "$(find "$state/updated" -mtime 0 2>/dev/null)" ] || return 0
    mkdir -p "$state/lists/partial"
    apt-get indextargets --no-release-info --format "$1 \$(REPO_URI) \$(RELEASE) main" \
        "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" |
        grep /debian/ | sort -u >"$state/sources.list"
    private_apt update
    touch "$state/updated"
}

# unpack_packages ARCHITECTURE PACKAGE...: puts them below $prefix, and installs nothing.
unpack_packages() {
    use_archive deb "$1"
    shift
    rm -rf "$prefix/debs" && mkdir "$prefix/debs" && cd "$prefix/debs" || return
    private_apt download "$@"
    for package in *.deb; do
        dpkg -x "$package" "$prefix"
    done
    rm -r "$prefix/debs"
}

# from_conda PACKAGE...: puts conda-forge's builds in $prefix/conda.
from_conda() {
    once conda micromamba create --quiet --yes --prefix "$prefix/conda" --channel conda-forge "$@"
}

## Libraries

# use_libraries FOLDER: Foster is to be built with the include/ and lib/ of this folder.
use_libraries() {
    CPPFLAGS="$CPPFLAGS -isystem $1/include"
    LDFLAGS="$LDFLAGS -L$1/lib"
    export PKG_CONFIG_LIBDIR="$1/lib/pkgconfig"
}

# conda_collector VERSION: Foster is to be built with that bdwgc.
conda_collector() {
    from_conda --no-deps "bdw-gc=$1"
    export PKG_CONFIG_PATH="$prefix/conda/lib/pkgconfig"
    LDFLAGS="-Wl,-rpath,$prefix/conda/lib"
}

# enter_source DEBIAN-SOURCE-PACKAGE: unpacks it, and goes there.
enter_source() {
    packages dpkg-dev autoconf automake libtool libltdl-dev m4
    use_archive deb-src "$(dpkg --print-architecture)"
    rm -rf "$prefix/source" && mkdir "$prefix/source" && cd "$prefix/source" || return
    private_apt source "$1"
    cd ./*/ || return
    mkdir -p "$prefix/include" "$prefix/lib/pkgconfig"
}

configure_source() {
    [ -f configure ] || autoreconf -fi
    # Debian's patches must not set the makefiles regenerating themselves.
    find . -type f -exec touch -r configure {} +
    ./configure --quiet ${host:+"--host=$host"} --prefix="$prefix" --disable-dependency-tracking \
        CFLAGS="$CFLAGS -g0" "$@"
}

build_source() {
    enter_source "$1"
    shift
    configure_source "$@"
    make -s -j "$jobs" install MAKEINFO=true
    rm -rf "$prefix/source" "$prefix"/lib/*.la
}

# from_source DEBIAN-SOURCE-PACKAGE CONFIGURE-ARGUMENT...: builds it with $CC, into $prefix.
from_source() {
    once "$1" build_source "$@"
}

# archive LIBRARY FLAGS SOURCE...: compiles them to a static library in $prefix. GMP has one file
# stand for several, and tells them apart by a macro.
archive() {
    library=$prefix/lib/lib$1.a compiler="$CC $CFLAGS -g0 -fPIC -w $2"
    shift 2
    # shellcheck disable=SC2086
    basename -s .c "$@" | while read -r name; do
        echo "-DOPERATION_$name -c $1 -o ${1%.c}.o"
        shift
    done | xargs -P "$jobs" -L 1 $compiler
    rm -f "$library"
    printf '%s\n' "$@" | sed 's/c$/o/' | xargs "${host:+$host-}ar" rcs "$library"
}

build_gmp() {
    enter_source gmp
    mkdir -p doc && echo 'all:' >doc/Makefile.in # Debian takes its manual out
    configure_source --disable-shared --disable-assembly
    make -s fac_table.h fib_table.h mp_bases.h trialdivtab.h mpn/fib_table.c mpn/mp_bases.c \
        mpn/jacobitab.h mpn/perfsqr.h
    archive gmp '-D__GMP_WITHIN_GMP -I. -Impn' mpn/*.c mp_*.c assert.c errno.c memory.c tal-reent.c
    cp gmp.h "$prefix/include" && cp gmp.pc "$prefix/lib/pkgconfig"
    rm -rf "$prefix/source"
}

# These files ask nothing of the system, so they need no configure. The headers are this machine's.
build_unistring() {
    enter_source libunistring
    cp -R /usr/include/unistring /usr/include/uni[!s]*.h /usr/include/unistr.h "$prefix/include"
    echo '#include <stdint.h>' >"$prefix/include/unistring/stdint.h"
    cd lib || return
    cp unicase/special-casing.in.h unicase/special-casing.h
    cp "$FOSTER_SOURCE/tests/ports/unistring-config.h" config.h
    archive unistring "-I. -I$prefix/include" \
        unicase/u32-casefold.c unicase/u32-casemap.c unicase/u32-ct-casefold.c \
        unicase/u32-tolower.c unicase/u32-toupper.c unicase/to*.c unicase/empty-*.c \
        unicase/cased.c unicase/ignorable.c unicase/special-casing.c \
        unictype/categ_test.c unictype/categ_of.c unictype/categ_none.c unictype/categ_Lt.c \
        unictype/categ_Nd.c unictype/combiningclass.c unictype/decdigit.c \
        unictype/pr_alphabetic.c unictype/pr_decimal_digit.c unictype/pr_*case.c \
        unictype/pr_cased.c unictype/pr_case_ignorable.c \
        unictype/pr_soft_dotted.c unictype/pr_white_space.c \
        unictype/pr_extended_pictographic.c unigbrk/uc-gbrk-prop.c \
        uninorm/u32-normalize.c uninorm/decompos*.c uninorm/canonical-*.c uninorm/nfd.c \
        unistr/u8-check.c unistr/u8-mb*.c unistr/u8-uctomb*.c \
        unistr/u32-cpy.c unistr/u32-mbtouc-unsafe.c unistr/u32-uctomb.c uniwidth/width.c
    rm -rf "$prefix/source"
}

# The parts of GMP and libunistring that Foster calls. Their own builds would take many minutes.
static_gmp_and_unistring() {
    once gmp-part build_gmp
    # The list of files follows Foster's calls, so a change to it makes a new part.
    files=$(grep -o 'uni[a-z]*/[^ ]*\.c' "$FOSTER_SOURCE/tests/ports/kit.sh" | cksum | cut -d' ' -f1)
    once "unistring-$files" build_unistring
}

# debian_cross ARCHITECTURE TRIPLET [MULTIARCH-NAME]: Debian's cross compiler, and its builds of
# the libraries that Foster and the examples need.
debian_cross() {
    host=$2 CC="$ccache$2-gcc" CXX="$ccache$2-g++"
    packages "gcc-$2" "g++-$2" "libc6-dev-$1-cross"
    once libraries unpack_packages "$1" libgc1 libgc-dev libatomic-ops-dev libffi8 libffi-dev \
        libgmp10 libgmp-dev libunistring2 libunistring-dev libuv1 libuv1-dev libsqlite3-0 \
        libsqlite3-dev libglib2.0-0 libglib2.0-dev libpcre2-8-0 libpcre2-dev
    libraries=$prefix/usr/lib/${3:-$2}
    CPPFLAGS="-isystem $prefix/usr/include -isystem $prefix/usr/include/${3:-$2}"
    # Unlike the newer tag, DT_RPATH also serves the libraries that those libraries need.
    LDFLAGS="-L$libraries -Wl,--disable-new-dtags,-rpath,$libraries"
    export PKG_CONFIG_LIBDIR="$libraries/pkgconfig" PKG_CONFIG_SYSROOT_DIR="$prefix"
}

# emulated QEMU-ARCHITECTURE
emulated() {
    packages qemu-user
    TEST_WRAPPER="qemu-$1 -L /usr/$host" TEST_SLOWDOWN=10
    export TEST_EMULATOR=qemu
}

## Checks

# build MAKE-TARGET...
build() {
    settings="$host $CC $CFLAGS $CPPFLAGS $LDFLAGS $configure_flags"
    if [ "$settings" != "$(cat settings 2>/dev/null)" ]; then
        # shellcheck disable=SC2086
        "$FOSTER_SOURCE/configure" --enable-werror PKG_CONFIG=pkg-config $configure_flags \
            ${host:+"--host=$host" "--build=$("$FOSTER_SOURCE/build-aux/config.guess")"}
        echo "$settings" >settings
    fi
    make --keep-going -j "$jobs" CXX="$CXX" JOBS="$jobs" "$@"
}

build_tests() {
    build test-programs ${TESTS:+"TESTS=$TESTS"}
}

# A port's own `check` must leave its TAP reports in generated/tap/, as `make check` does.
check() {
    build check ${TESTS:+"TESTS=$TESTS"}
}
