#!/bin/sh
# The manual's small hosts do what it says.
. tests/support/tap.sh

run example hello
tap_is "a plain thread calls Scheme" "0 12 squared is 144" "$status $out$err"

run example sandbox
tap_is "a script calls its host" "0 7.5" "$status $(echo "$out$err" | head -n 1)"
tap_contains "whose error has a place" 'order.scm:1:7: no price for "jam"' "$out"
tap_contains "and it cannot open files" "unbound variable" "$(echo "$out" | tail -n 1)"

run example plugins
tap_is "a pool of threads survives a vandal" "0 the ports are open" \
    "$status $(echo "$out$err" | tail -n 1)"
tap_contains "which closes its ports" "event 100: FOSTER_RAISED" "$out"
tap_contains "spins" "event 200: FOSTER_TIMED_OUT" "$out"
tap_contains "recurses" "event 300: FOSTER_" "$out"
tap_contains "and hoards" "event 400: FOSTER_" "$out"
tap_contains "while another plugin answers every event" "doubler answered 4000 of 4000" "$out"
tap_contains "as does one that is reloaded meanwhile" "adjuster answered 4000 of 4000" "$out"

if [ -n "$CXX" ]; then
    run example shop
    tap_is "a C++ host's exception is caught in Scheme, and Scheme's in C++" \
        "0 7.5|no price for jam|<eval>:1:1: price: expected a string, got 5|" \
        "$status $(echo "$out$err" | tr '\n' '|')"
else
    tap_skip "a C++ host's exception is caught in Scheme, and Scheme's in C++" "no C++ compiler"
fi

run example evaluator
tap_contains "another runtime serves four threads" "0 f(24) = 46368 f(25) = 75025 f(26) = 121393 \
f(27) = 196418" "$status $(echo "$out$err" | tr '\n' ' ')"
tap_ok "and they made it collect" test "$(echo "$out" | sed -n 's/ collections//p')" -gt 1

tap_done
