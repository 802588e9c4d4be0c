# shellcheck shell=sh disable=SC2034,SC2154
# Windows on x86-64, built with mingw-w64 and run under Wine.
level=wine

# From its one-file form, which needs no configure. The macros are those that configure defines,
# but for the last: Wine would put the heap below 4 GB, where ordinary integers look like pointers.
build_collector() {
    enter_source libgc
    mkdir -p "$prefix/bin"
    # shellcheck disable=SC2086
    $CC $CFLAGS -g0 -w -Iinclude -DGC_DLL -DGC_THREADS -DPARALLEL_MARK -DTHREAD_LOCAL_ALLOC \
        -DGC_BUILTIN_ATOMIC -DALL_INTERIOR_POINTERS -DUSE_MUNMAP -DENABLE_DISCLAIM \
        -DGC_ATOMIC_UNCOLLECTABLE -DJAVA_FINALIZATION -DNO_EXECUTE_PERMISSION \
        -DNO_MSGBOX_ON_ERROR -DCONSOLE_LOG -DGC_USE_MEM_TOP_DOWN \
        -shared extra/gc.c -o "$prefix/bin/libgc-1.dll" -Wl,--out-implib,"$prefix/lib/libgc.dll.a"
    rm -rf "$prefix/include/gc" && cp -R include "$prefix/include/gc"
    cp include/extra/gc.h "$prefix/include"
    printf 'Name: bdwgc\nDescription:\nVersion: %s\nLibs: -lgc\n' "${PWD##*-}" \
        >"$prefix/lib/pkgconfig/bdw-gc.pc"
    rm -rf "$prefix/source"
}

prepare() {
    packages gcc-mingw-w64-x86-64-win32 wine wine64
    host=x86_64-w64-mingw32
    CC=$ccache$host-gcc CXX=
    # Else libtool would start Wine to convert paths, and refuse to put a static library in a DLL.
    export lt_cv_to_host_file_cmd=func_convert_file_noop lt_cv_deplibs_check_method=pass_all
    from_source libffi --disable-static --disable-docs --disable-multi-os-directory
    once top-down-collector build_collector
    static_gmp_and_unistring
    use_libraries "$prefix"

    export WINEPREFIX="$prefix/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    export WINEPATH="$PWD/.libs;$prefix/bin;/usr/$host/lib"
    # Debian's Wine has no preloader to reserve Windows's fixed page at 0x7ffe0000. One start in
    # 8,000 would find a randomly placed heap there, and exit with 1 before the program ran.
    TEST_WRAPPER='setarch --addr-no-randomize wine' TEST_SLOWDOWN=3
    cc -shared -fPIC -o load-unwinder.so "$FOSTER_SOURCE/tests/ports/load-unwinder.c"
    TEST_WRAPPER="env LD_PRELOAD=$PWD/load-unwinder.so $TEST_WRAPPER"
    once wine sh -c "$TEST_WRAPPER wineboot --init && wineserver --wait"
    export TEST_EMULATOR=wine
}

build_tests() {
    build test-programs all ${TESTS:+"TESTS=$TESTS"}
}

# Wine's server and services would otherwise start for each program, and inherit its output.
check() {
    trap 'wineserver --kill' EXIT
    wineserver --persistent
    $TEST_WRAPPER wineboot
    build check ${TESTS:+"TESTS=$TESTS"}
}
