#!/bin/sh
# A clone builds outside its tree, with clang if there is one, and installs into a fresh prefix:
# the thread library alone, and then all of Foster.
# seconds: 900
. tests/support/installing.sh

is_checkout || { tap_skip "installing a clone" "this is no git checkout" && tap_done; }

compiler=$(command -v clang-19 || command -v clang || echo "$CC")
clone() { git clone --quiet "file://$FOSTER_SOURCE" source && cd source && autoreconf -fi; }
tap_ok "a clone's configure is made" clone

# install_from FOLDER OPTION...
install_from() (
    mkdir "$1" && cd "$1" && shift &&
        ../source/configure --prefix="$prefix" CC="$compiler" CFLAGS=-O0 "$@" && make -j2 install
)

# Its configure is shown no package but bdwgc's.
install_threads() (
    mkdir packages && for package in bdw-gc atomic_ops; do
        cp "$($PKG_CONFIG --variable=pcfiledir "$package")/$package.pc" packages 2>/dev/null
    done
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD/packages install_from threads --disable-scheme
)
tap_ok "the thread library installs alone" install_threads
tap_is "and brings no Scheme" "threads-inline.h threads.h" "$(cd "$prefix/include/foster" && echo *)"
tap_contains "another runtime needs only that" "f(27) = 196418" \
    "$(build_example evaluator foster-threads 2>&1 && ./evaluator 2>&1)"

tap_ok "all of Foster installs" install_from whole
touch source/runtime/bytecode/opcode.h
tap_contains "a changed header makes its users out of date" runtime/vm/run/interpret.o \
    "$(make -C whole runtime/vm/run/interpret.o)"

rm -rf source threads whole
check_demo
tap_done
