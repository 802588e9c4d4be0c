#!/bin/sh
# Folders that a program opens and drops are closed before the descriptors run out.
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh

mkdir "$TEST_TMPDIR/folder" && : >"$TEST_TMPDIR/folder/entry" || exit
cat >"$TEST_TMPDIR/forget.scm" <<'END'
(import (scheme base) (scheme process-context) (scheme write) (srfi 170))
(define folder (string-append (get-environment-variable "TEST_TMPDIR") "/folder"))
(do ((i 0 (+ i 1))) ((= i 100))
  (open-directory folder)
  ((make-directory-files-generator folder)))
(display (directory-files folder))
END

# Windows has no such limit, and Wine itself needs more descriptors.
# shellcheck disable=SC3045
[ -n "${EXE-}" ] || ulimit -n 64
tap_is "200 are dropped" "(entry)" "$("$FOSTER" "$TEST_TMPDIR/forget.scm" 2>&1)"
tap_done
