#!/bin/sh
# A date takes the local zone's offset at its own instant. Each zone's rules are spelled out in TZ,
# so no database of zones is needed. Windows does not read TZ: there the claim is only that the
# offset, whatever it is, leads back to the same instant.
# shellcheck source=tests/support/tap.sh
. tests/support/tap.sh

cat >"$TEST_TMPDIR/zones.scm" <<'END'
(import (scheme base) (scheme process-context) (scheme write) (srfi 19))
(define (show text)
  (let* ((date (string->date text (if (= (string-length text) 19) "~5" "~4")))
         (time (date->time-utc date))
         (local (time-utc->date time)))
    (display (cond-expand (windows (time=? time (date->time-utc local)))
                          (else (date->string local "~H:~M~z"))))
    (display " ")))
(for-each show (cdr (command-line)))
END

# shows CLAIM ZONE WANTED TEXT...
shows() {
    claim=$1 zone=$2 wanted="$3 "
    shift 3
    [ -z "${EXE-}" ] || wanted=$(echo "$wanted" | sed 's/[^ ][^ ]*/#t/g')
    tap_is "$claim" "$wanted" "$(TZ=$zone "$FOSTER" "$TEST_TMPDIR/zones.scm" "$@" 2>&1)"
}

new_york=EST5EDT,M3.2.0,M11.1.0
shows "summer time begins at its second, and goes on in far years" $new_york \
    "01:59-0500 03:00-0400 08:00-0400 07:00-0500" \
    2024-03-10T06:59:59Z 2024-03-10T07:00:00Z 2050-07-01T12:00:00Z 99999-01-01T12:00:00Z
shows "text with no zone is local: a repeated hour is the first, a skipped one moves on" $new_york \
    "12:00-0500 12:00-0400 01:30-0400 02:30-0500 03:30-0400" 2024-01-01T12:00:00 \
    2024-07-01T12:00:00 2024-11-03T01:30:00 2024-11-03T02:30:00 2024-03-10T02:30:00
shows "an offset may cross into another year, or lie before 1970" NPT-5:45 \
    "04:45+0545 05:45+0545 05:45+0545" \
    2023-12-31T23:00:00Z 1950-01-01T00:00:00Z -5000-01-01T00:00:00Z
tap_done
