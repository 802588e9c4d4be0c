;;; Short ways for SRFI 19's tests to make times and dates, and to compare them.
(define-library (support dates)
  (export day fields iso parts utc)
  (import (scheme base) (srfi 19))
  (begin
    (define (parts time) (list (time-type time) (time-second time) (time-nanosecond time)))
    (define (utc second) (make-time time-utc 0 second))
    (define (day year month day) (make-date 0 0 0 0 day month year 0))
    (define (iso date) (date->string date "~4"))

    (define (fields date)
      (map (lambda (field) (field date))
           (list date-year date-month date-day date-hour date-minute date-second date-nanosecond
                 date-zone-offset)))))
