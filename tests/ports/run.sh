#!/bin/sh
# run.sh [PORT...]
# Checks Foster on other systems, each in ports/PORT of the build tree, and prints one table.
# With BUILD_ONLY=yes it runs no test, and prints nothing.
#
# A port is a file in targets/. It sets `level` and defines `prepare`, which fetches what the port
# needs, with the functions of kit.sh, and sets the variables that kit.sh lists.
set -u
targets=$FOSTER_SOURCE/tests/ports/targets
unset MAKEFLAGS MFLAGS MAKELEVEL CC CXX CPPFLAGS CFLAGS LDFLAGS EXE PKG_CONFIG

# shellcheck source=/dev/null
check_port() (
    set -e
    . "$FOSTER_SOURCE/tests/ports/kit.sh"
    . "$targets/$port.sh"
    echo "${level:?}" >level
    prepare
    build_tests
    [ "${BUILD_ONLY-}" = yes ] || check
)

claims() {
    find "$port/generated/tap" -type f -exec cat {} + | grep -c "$1"
}

row() {
    printf '%-18s %-10s %6s %6s %7s  %s\n' "$@"
}

skips() {
    sh "$FOSTER_SOURCE/tests/support/list-skips" "$port/generated/tap"
}

# The end of the port's log, less its list of skips, which would crowd out the cause.
print_failure() {
    printf '\nFailed on %s:\n' "$port"
    sed '/^Skipped:$/,$d' "$port/log" | grep -v ' \.* ok$' | tail -n 40
}

print_row() {
    row "$port" "$(cat "$port/level")" $(($(claims '^ok') - $(claims '^ok.*# SKIP'))) \
        "$(claims '^not ok')" "$(skips | grep -c .)" "$(cat "$port/result")"
}

# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(basename -s .sh "$targets"/*.sh)
for port; do
    if [ ! -f "$targets/$port.sh" ]; then
        echo "There is no port '$port'. These exist: $(basename -s .sh "$targets"/*.sh | xargs)" >&2
        exit 2
    fi
done

mkdir -p "$FOSTER_BUILD/ports" && cd "$FOSTER_BUILD/ports" || exit

# What fails here fails again, and is reported, when the port is checked.
if [ "${BUILD_ONLY-}" = yes ]; then
    for port; do
        (mkdir -p "$port" && cd "$port" || exit; check_port) >/dev/null 2>&1 </dev/null
    done
    exit 0
fi

status=0
for port; do
    echo "$(date +%T) $port: see $PWD/$port/log"
    rm -rf "$port/generated/tap" && mkdir -p "$port/generated/tap" || exit
    # As the condition of an `if`, it would run with `set -e` ignored.
    (cd "$port" || exit; check_port) >"$port/log" 2>&1 </dev/null
    # shellcheck disable=SC2181
    if [ $? -eq 0 ]; then
        echo ok >"$port/result"
    else
        echo FAILED >"$port/result"
        status=1
    fi
done

for port; do
    skips | awk -v port="$port" 'NR == 1 { print "\nSkipped on " port ":" } { print "  " $0 }'
done

for port; do
    [ "$(cat "$port/result")" = ok ] || print_failure
done

echo
row port level passed failed skipped result
for port; do
    print_row
done
exit $status
