#!/bin/sh
# The manual's example of a callback.
# posix: C compiler that a program under Wine can run
# shellcheck disable=SC2154
. tests/support/tap.sh

run "$FOSTER" doc/examples/qsort.scm
tap_is "qsort sorts with a Scheme comparison" "0: (4 9 15 26 31)" "$status: $out$err"
tap_done
