#!/bin/sh
# define-c starts a preprocessor on Windows, and binds windows.h.
# CC and TEST_WRAPPER are commands with their arguments.
# shellcheck disable=SC2086,SC2154
. tests/support/tap.sh

tap_ok "the relay compiles" $CC -o "$TEST_TMPDIR/relay.exe" tests/windows/programs/relay.c
cd "$TEST_TMPDIR" || exit

answer_request() {
    set --
    while read -r argument; do set -- "$@" "$argument"; done <request
    rm request
    if $CC "$@" <input >output 2>messages; then : >succeeded; else : >failed; fi
}

while sleep 0.05; do
    [ ! -f request ] || answer_request
done &
trap 'kill $!' EXIT

# scheme COMPILER EXPRESSIONS
scheme() {
    printf '%s\n' "(import (scheme base) (scheme write) (foster ffi)) $2" >program.scm
    run env CC="$1" "$FOSTER" program.scm
}

cat >facts.c <<'END'
#include <stdio.h>
#include <windows.h>
int main(void) {
    printf("(%zu %zu %zu %zu %zu %lu)", sizeof(CONTEXT), _Alignof(CONTEXT), sizeof(BITMAPFILEHEADER),
           sizeof(DCB), offsetof(SYSTEM_INFO, dwNumberOfProcessors), (unsigned long)GENERIC_READ);
}
END
$CC -o facts.exe facts.c
scheme ./relay.exe '(define-c (header "windows.h"))
  (write (list (c-sizeof "CONTEXT") (c-alignof "CONTEXT") (c-sizeof "BITMAPFILEHEADER") (c-sizeof "DCB")
               (c-offsetof "SYSTEM_INFO" (quote dwNumberOfProcessors)) GENERIC_READ))
  (write (list (lstrlen "four")
               (c-pointer=? INVALID_HANDLE_VALUE (CreateFile "none" GENERIC_READ 0 #f OPEN_EXISTING 0 #f))
               (= (GetLastError) ERROR_FILE_NOT_FOUND)))'
tap_is "windows.h is laid out as by the compiler, and its functions work" \
    "$(${TEST_WRAPPER-} ./facts.exe)(4 #t #t)" "$out$err"

echo '#define ECHOED GIVEN' >echo.h
scheme ./relay.exe '(define-c (header "echo.h") (define GIVEN "\"a \\\" & %PATH% \\\\\"")) (display ECHOED)'
tap_is "an argument keeps its blanks, quotes and backslashes" "a \" & %PATH% \\" "$out$err"

scheme ./relay.exe '(define-c (header "none.h"))'
tap_contains "the preprocessor's failure is told" "none.h: No such file" "$err"
scheme no-such-compiler '(define-c (header "stdio.h"))'
tap_contains "so is a missing compiler" "there is no program no-such-compiler" "$err"
tap_done
