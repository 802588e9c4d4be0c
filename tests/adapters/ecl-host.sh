#!/bin/sh
# library: ecl
# The manual's host of ECL does what it says.
. tests/support/tap.sh

run example adapters/ecl-host
tap_is "a plain thread calls ECL" "0 12 squared is 144" "$status $out$err"
tap_done
