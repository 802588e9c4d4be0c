;;; SRFI 19's dates as text, and round trips. Nothing here depends on the local zone.
(import (scheme base) (srfi 19) (srfi 27) (support dates) (support tap))

;;; date->string

(define sample (make-date 120000000 1 2 15 4 5 2006 -12600))

(for-each (lambda (entry) (test (car entry) (cadr entry) (date->string sample (car entry))))
          '(("~~ ~a ~A ~b ~B ~h" "~ Thu Thursday May May May")
            ("~c" "Thu May 04 15:02:01-0330 2006")
            ("~d ~D ~e ~f ~j" "04 05/04/06  4 1.12 124")
            ("~H ~I ~k ~l ~m ~M" "15 03 15  3 05 02")
            ("~n~t~N ~p ~r" "\n\t120000000 PM 03:02:01 PM")
            ("~s ~S ~T" "1146767521 01 15:02:01")
            ("~U ~V ~w ~W" "18 18 4 18")
            ("~x ~X ~y ~Y ~z ~Z" "05/04/06 15:02:01 06 2006 -0330 -0330")
            ("~1 ~2 ~3" "2006-05-04 15:02:01-0330 15:02:01")
            ("~4 ~5" "2006-05-04T15:02:01-0330 2006-05-04T15:02:01")))
(test (date->string sample "~c") (date->string sample))
(test "12 AM 0.0  0 Z UTC 0033" (date->string (day 33 1 1) "~I ~p ~f ~k ~z ~Z ~Y"))
(test "0.000000005 +001932" (date->string (make-date 5 0 0 0 1 1 1900 1172) "~f ~z"))
(test "weeks at the turn of a year" '("53 00 00" "52 01 00" "01 52 53" "53 52 52" "01 00 01")
      (map (lambda (date) (date->string date "~V ~U ~W"))
           (list (day 2005 1 1) (day 2023 1 1) (day 2024 12 30) (day 2020 12 31) (day 2007 1 1))))
(test-error "an unknown directive" "letter at index 4 of \"~Y ~q\"" (date->string sample "~Y ~q"))
(test-error "a last tilde" "letter at index 1" (date->string sample "~"))

;;; string->date

(for-each (lambda (entry)
            (test (car entry) (list-ref entry 2) (iso (string->date (car entry) (cadr entry)))))
          '(("Saturday, December 9, 2006 Z" "~A, ~B ~d, ~Y ~z" "2006-12-09T00:00:00Z")
            ("sat  9 DEC 2006 ~  7 GMT" "~a ~e ~h ~Y ~~ ~k ~Z" "2006-12-09T07:00:00Z")
            ("02/Nov/2002:07:14:11 +0900" "~d~b~Y~H~M~S~z" "2002-11-02T07:14:11+0900")
            ("20060504T150201+05:30" "~Y~m~dT~H~M~S~z" "2006-05-04T15:02:01+0530")
            ("on 4-5-2006-08" "~d~m~Y~z" "2006-05-04T00:00:00-0800")
            ("2024 366 12:30:00 am Z\n" "~Y ~j ~r ~z" "2024-12-31T00:30:00Z")
            ("-1 +0100" "~s ~z" "1970-01-01T00:59:59+0100")
            ("-0044-03-15T12:00:00z" "~4" "-0044-03-15T12:00:00Z")
            ("2016-12-31T18:59:60-0500" "~4" "2016-12-31T18:59:60-0500")))
(test "fractions of a second" '(12000000 123456789 0)
      (map (lambda (text) (date-nanosecond (string->date text "~1 ~f")))
           '("2000-01-01 5.012" "2000-01-01 05.1234567899" "2000-01-01 5")))
(test "two digits give a year within 50 of this one" '(-49 0 50)
      (let ((now (date-year (current-date 0))))
        (map (lambda (ahead)
               (- (date-year (string->date (date->string (day (+ now ahead) 1 1) "~D") "~D")) now))
             '(51 0 50))))

(for-each (lambda (entry)
            (test-error (car entry) (list-ref entry 2) (string->date (car entry) (cadr entry))))
          '(("2023-02-29" "~1" "string->date: expected a day from 1 to 28 at index 8 of \"2023-02")
            ("2023-13-01" "~1" "a month from 1 to 12 at index 5")
            ("2023-01-00" "~1" "a day from 1 to 31 at index 8")
            ("2023/01/01" "~1" "expected \"-\" at index 4")
            ("2023-01-" "~1" "a day from 1 to 31 at index 8")
            ("" "~1" "a year at index 0")
            ("2023-01-011" "~1" "the end of the text at index 10")
            ("2023 366" "~Y ~j" "a day of the year from 1 to 365 at index 5")
            ("2023-01-01T24:00:00" "~5" "an hour from 0 to 23 at index 11")
            ("2023-01-05T23:59:60Z" "~4" "a second from 0 to 59 at index 17")
            ("2023-01-01T00:00:00 EST" "~4" "a zone such as Z, +0100 or -05:30 at index 20")
            ("2023-01-01T00:00:00+0160" "~4" "minutes from 0 to 59 at index 22")
            ("1 Foo 2023" "~d ~b ~Y" "a month's name such as Jan at index 2")
            ("1234567890123456789-01-01" "~1" "at most 18 digits")
            ("12:30" "~H:~M" "a template with a year, a month and a day")
            ("2023" "~q" "letter at index 1 of \"~q\"")
            (2023 "~Y" "expected a string")))

;;; Round trips

(random-source-pseudo-randomize! default-random-source 19 1)

(define (random-within limit) (- (random-integer (* 2 limit)) limit))

(define dates
  (let next ((count 60) (dates '()))
    (if (zero? count)
        dates
        (let ((second (random-within (if (even? count) 2000000000 1000000000000))))
          (next (- count 1)
                (cons (time-utc->date (make-time time-utc (random-integer 1000000000) second)
                                      (if (even? count)
                                          (* 900 (random-within 56))
                                          (random-within 86400)))
                      dates))))))

(define (test-round-trip claim trip)
  (test claim #f
        (let search ((rest dates))
          (and (pair? rest)
               (let ((date (car rest)))
                 (if (equal? (fields date) (fields (trip date (date-zone-offset date))))
                     (search (cdr rest))
                     (fields date)))))))

(test-round-trip "through UTC" (lambda (date zone) (time-utc->date (date->time-utc date) zone)))
(test-round-trip "through TAI" (lambda (date zone) (time-tai->date (date->time-tai date) zone)))
(test-round-trip "through a Julian day"
                 (lambda (date zone) (julian-day->date (date->julian-day date) zone)))
(for-each (lambda (template)
            (test-round-trip template
                             (lambda (date zone)
                               (string->date (date->string date template) template))))
          '("~5.~N~z" "~A ~e ~B ~Y ~l:~M:~f ~p ~Z"))

(test-end)
