# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154
# Compiling and linking for a system that cannot be run here. Zig carries its C library's headers
# and names. Foster's other four libraries are stand-ins: this machine's headers, and its libraries'
# names with nothing behind them.
level=compiled

# stand_in LIBRARY: makes lib/libLIBRARY, with the suffix in $shared.
stand_in() {
    nm --dynamic --defined-only --without-symbol-versions "$(gcc -print-file-name="lib$1.so")" |
        awk '$3 ~ /^_(init|fini|end|edata|_bss_start)$/ { next }
            $2 == "T" { print "void " $3 "(void) {}" }
            $2 ~ /[BDR]/ { print "char " $3 "[64] = {1};" }' >"$prefix/$1.c"
    $CC -w -fno-builtin -shared -fPIC -o "$prefix/lib/lib$1.$shared" "$prefix/$1.c"
}

make_stand_ins() {
    mkdir -p "$prefix/include" "$prefix/lib/pkgconfig"
    cp -R /usr/include/gc /usr/include/unistring /usr/include/uni[!s]*.h /usr/include/unistr.h \
        "/usr/include/$(gcc -dumpmachine)/gmp.h" "$prefix/include"
    # Only libffi's headers differ from one 64-bit processor to another.
    (unpack_packages "$1" libffi-dev)
    cp "$prefix"/usr/include/*/ffi*.h "$prefix/include"
    for package in bdw-gc:gc libffi:ffi gmp:gmp unistring:unistring; do
        stand_in "${package#*:}"
        printf 'Name: stand-in\nDescription:\nVersion: 99\nLibs: -l%s\n' "${package#*:}" \
            >"$prefix/lib/pkgconfig/${package%:*}.pc"
    done
}

# zig_cross ZIG-TARGET TRIPLET
zig_cross() {
    (prefix=$cache/zig && from_conda zig=0.15.2)
    zig=$cache/zig/conda/bin/zig
    export ZIG_GLOBAL_CACHE_DIR="$cache/zig/cache" ZIG_LOCAL_CACHE_DIR="$PWD/zig-cache"
    packages llvm
    export AR="$zig ar" RANLIB="$zig ranlib" NM=llvm-nm
    host=$2 CC="$FOSTER_SOURCE/tests/ports/zig-cc.sh $zig -target $1" CXX='' CFLAGS='-O1 -g0'
    case $1 in
    *macos*) shared=dylib ;;
    *) shared=so ;;
    esac
    case $1 in
    aarch64*) once stand-ins make_stand_ins arm64 ;;
    *) once stand-ins make_stand_ins amd64 ;;
    esac
    use_libraries "$prefix"
}

# A port sets must_choose, since configure passes over a file that fails to compile.
check() {
    build all
    (
        . "$FOSTER_SOURCE/tests/support/tap.sh"
        tap_ok 'both libraries and the program compile and link' test -f command/foster
        for file in $must_choose; do
            tap_contains "configure takes $file.c" "/$file.c" "$(grep ^OS_CHOSEN= config.log)" || :
        done
        tap_done
    ) | tee generated/tap/build
    ! grep -q '^not ok' generated/tap/build
}
