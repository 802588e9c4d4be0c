;;; SRFI 19's leap seconds, dates and Julian days. Nothing here depends on the local zone.
(import (scheme base) (srfi 19) (support dates) (support tap))

;;; Leap seconds

(define (lead second) (- (time-second (time-utc->time-tai (utc second))) second))
(define new-year-2017 1483228800)

(test '(0 0 10 36 37) (map lead (list -1 63071999 63072000 (- new-year-2017 1) new-year-2017)))
(test "TAI gains a second at the start of these months"
      '(197207 197301 197401 197501 197601 197701 197801 197901 198001 198107 198207 198307 198507
        198801 199001 199101 199207 199307 199407 199601 199707 199901 200601 200901 201207 201507
        201701)
      (let next ((year 2020) (month 1) (found '()))
        (if (= (+ year month) 1973)
            found
            (let ((second (time-second (date->time-utc (day year month 1)))))
              (next (if (= month 1) (- year 1) year)
                    (- 8 month)
                    (if (= (lead second) (+ (lead (- second 1)) 1))
                        (cons (+ (* year 100) month) found)
                        found))))))

(define around-leap
  (map (lambda (ahead) (make-time time-tai 7 (+ new-year-2017 ahead))) '(35 36 37)))

(test '("2017-01-01T00:59:59+0100" "2017-01-01T00:59:60+0100" "2017-01-01T01:00:00+0100")
      (map (lambda (time) (iso (time-tai->date time 3600))) around-leap))
(test "a leap second comes back from its date" (map parts around-leap)
      (map (lambda (time) (parts (date->time-tai (time-tai->date time -1800)))) around-leap))
(test "UTC gives it the next second's number" '(-1 0 0)
      (map (lambda (time) (- (time-second (time-tai->time-utc time)) new-year-2017)) around-leap))

(test "each conversion between types"
      '((time-tai 1000000032 1) (time-monotonic 1000000032 1) (time-utc 1000000000 1)
        (time-monotonic 1000000032 1) (time-tai 1000000032 1) (time-utc 1000000000 1))
      (let ((time (make-time time-utc 1 1000000000)))
        (map (lambda (convert convert!)
               (let ((wanted (parts (convert time))))
                 (and (eq? time (convert! time)) (equal? wanted (parts time)) wanted)))
             (list time-utc->time-tai time-tai->time-monotonic time-monotonic->time-utc
                   time-utc->time-monotonic time-monotonic->time-tai time-tai->time-utc)
             (list time-utc->time-tai! time-tai->time-monotonic! time-monotonic->time-utc!
                   time-utc->time-monotonic! time-monotonic->time-tai! time-tai->time-utc!))))
(test-error "a time of another type" "time-tai->date: expected a time of the type time-tai"
            (time-tai->date (utc 0)))

;;; Dates

(test '(1969 12 31 23 59 59 5 0) (fields (time-utc->date (make-time time-utc 5 -1) 0)))
(test '(2003 2 22 15 14 19 0 -18000) (fields (time-utc->date (utc 1045944859) -18000)))
(test '(time-monotonic 10 0) (parts (date->time-monotonic (make-date 0 10 0 0 1 1 1970 0))))
(test "1970-01-01T00:00:10Z" (iso (time-monotonic->date (make-time time-monotonic 0 10) 0)))
(test "the year before 1 is -1" '(-1 12 31 23 59 59 0 0)
      (fields (time-utc->date (utc (- (time-second (date->time-utc (day 1 1 1))) 1)) 0)))
(test "leap years" '(366 365 366 365 366)
      (map (lambda (year) (date-year-day (day year 12 31))) '(2000 1900 2024 2023 -1)))
(test '(4 6 1) (map date-week-day (list (day 1970 1 1) (day 2000 1 1) (day -4714 11 24))))
(test "weeks count from the first whole one" '((0 0 1 1) (0 0 0 1))
      (map (lambda (first-day)
             (map (lambda (n) (date-week-number (day 1984 1 n) first-day)) '(1 7 8 9)))
           '(0 1)))
(test '(#t #f #f) (list (date? (day 1 1 1)) (date? (utc 0)) (time? (day 1 1 1))))
(test-error "no such day" "make-date: expected a day from 0 to 28, got 29" (day 1900 2 29))
(test-error "no such month" "a month from 1 to 12" (day 2000 13 1))
(test-error "no such zone" "a zone offset" (time-utc->date (utc 0) 90000))
(test-error "no date" "date->time-utc: expected a date" (date->time-utc (utc 0)))

(test "-4714-11-24T12:00:00Z" (iso (julian-day->date 0 0)))
(test "1858-11-17T00:00:00Z" (iso (modified-julian-day->date 0 0)))
(test "2000-01-01T19:00:00+0100" (iso (julian-day->date 2451545.25 3600)))
(test '(4903089/2 51544)
      (list (date->julian-day (day 2000 1 1)) (date->modified-julian-day (day 2000 1 1))))
(test "each type of time to and from each count of days"
      '(946684800 946684832 946684832 946684800 946684832 946684832)
      (map (lambda (to from days)
             (and (= (from (to days)) days) (time-second (to days))))
           (list julian-day->time-utc julian-day->time-tai julian-day->time-monotonic
                 modified-julian-day->time-utc modified-julian-day->time-tai
                 modified-julian-day->time-monotonic)
           (list time-utc->julian-day time-tai->julian-day time-monotonic->julian-day
                 time-utc->modified-julian-day time-tai->modified-julian-day
                 time-monotonic->modified-julian-day)
           '(4903089/2 4903089/2 4903089/2 51544 51544 51544)))
(test-error "an endless day" "finite" (julian-day->date +inf.0 0))

(test-end)
