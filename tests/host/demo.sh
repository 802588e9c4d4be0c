#!/bin/sh
# The demo counts words as wc does, on libuv's threads, and names each file that it cannot count.
# pkg-config: libuv
. tests/support/tap.sh

run example count-words threads/*/*.[ch] runtime/value/*.[ch]
set -- threads/*/*.[ch] runtime/value/*.[ch]
tap_contains "it agrees with wc on the project's sources" \
    "$(($(cat "$@" | wc -w))) words in $# files" "$out$err"
tap_contains "it shows the stacks of the threads that it adopted" "stack 0x" "$out"

cd "$TEST_TMPDIR" || exit

# counts CLAIM WORDS PRINTF-FORMAT
counts() {
    # shellcheck disable=SC2059
    printf "$3" >text
    run example count-words text
    tap_is "$1" "0 $2" "$status $(echo "$out$err" | sed -n 's/ words* in 1 file,.*//p')"
}
counts "an empty file has no words" 0 ''
counts "nor has one of white space" 0 ' \t\r\n\f\v'
counts "the last word needs no newline" 3 'one\r\ntwo  three'
counts "UTF-8 letters are parts of words" 3 'voil\303\240 \303\240 \346\227\245\346\234\254\n'
counts "Unicode's spaces separate words" 3 'a\302\240b\343\200\200c \342\200\203 \n'
counts "Latin-1 is text too" 3 'd\351j\340 \340 vu\n'

echo one two >good
printf 'one\0two' >binary
mkdir folder
for bad in binary missing folder; do
    run example count-words good $bad good
    tap_contains "$bad is named" "Skipped $bad: " "$err"
    tap_contains "the other files are still counted" "4 words in 2 files" "$out"
    tap_is "and the status tells" 1 "$status"
done

# Its words straddle the chunks that it is read in.
yes 'seven!' | head -n 1000000 >large
export FOSTER_OPTIONS=max-heap-size=32m
run example count-words large large
tap_contains "large files are counted in a small heap" "2000000 words in 2 files" "$out$err"
tap_ok "with collections" test "$(echo "$out" | sed -n 's/.*with \([0-9]*\) collection.*/\1/p')" -gt 0
tap_done
