#!/bin/sh
# pkg-config: guile-3.0
# The manual's host of Guile does what it says.
. tests/support/tap.sh

run example adapters/guile-host
tap_is "a plain thread calls Guile" "0 12 squared is 144" "$status $out"
tap_done
