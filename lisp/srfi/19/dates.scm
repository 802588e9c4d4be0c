;;; The Gregorian calendar, the local zone, and dates.
;;;
;;; A day number counts from 1 January 1970. An instant is a count of nanoseconds in UTC. A date's
;;; year before 1 is -1, as in the SRFI; the arithmetic uses an astronomer's year, where it is 0.

(define-record-type date
  (new-date nanosecond second minute hour day month year zone-offset)
  date?
  (nanosecond date-nanosecond)
  (second date-second)
  (minute date-minute)
  (hour date-hour)
  (day date-day)
  (month date-month)
  (year date-year)
  (zone-offset date-zone-offset))

(define (checked-date who obj)
  (if (date? obj) obj (%wrong-type who "a date" obj)))

;;; The calendar

(define seconds-per-day 86400)
(define days-per-400-years 146097)

(define (astronomical year) (if (< year 0) (+ year 1) year))
(define (historical year) (if (< year 1) (- year 1) year))

;; The day number of 1 January. There were 477 leap years from the year 1 to 1969.
(define (start-of-year astronomical-year)
  (let ((before (- astronomical-year 1)))
    (+ (* 365 (- before 1969))
       (floor-quotient before 4) (- (floor-quotient before 100)) (floor-quotient before 400) -477)))

(define (leap-year? astronomical-year)
  (zero? (remainder astronomical-year (if (zero? (remainder astronomical-year 100)) 400 4))))

;; The month 13 gives the length of the year.
(define (days-before-month month astronomical-year)
  (+ (vector-ref '#(0 31 59 90 120 151 181 212 243 273 304 334 365) (- month 1))
     (if (and (> month 2) (leap-year? astronomical-year)) 1 0)))

(define (days-in-month month year)
  (- (days-before-month (+ month 1) (astronomical year))
     (days-before-month month (astronomical year))))

(define (day-number day month year)
  (+ (start-of-year (astronomical year)) (days-before-month month (astronomical year)) day -1))

(define (day-number-of date)
  (day-number (date-day date) (date-month date) (date-year date)))

;; The astronomical year of a day number. The guess is at most two years late.
(define (year-holding days)
  (let search ((year (+ 1971 (floor-quotient (* days 400) days-per-400-years))))
    (if (< days (start-of-year year)) (search (- year 1)) year)))

;; Returns the day, the month and the year.
(define (split-day-number days)
  (let* ((year (year-holding days))
         (days-before (- days (start-of-year year))))
    (let search ((month (min 12 (+ 1 (quotient days-before 29)))))
      (let ((day (- days-before (days-before-month month year) -1)))
        (if (< day 1) (search (- month 1)) (values day month (historical year)))))))

;;; The local zone

;; The system is asked only about the years from 1700 to 2800. No zone changed before those, and
;; the calendar repeats every 400 years.
(define (local-offset second)
  (let ((earliest (* (start-of-year 1700) seconds-per-day))
        (repeating (* (start-of-year 2400) seconds-per-day)))
    (%zone-offset (if (< second repeating)
                      (max second earliest)
                      (+ repeating (remainder (- second repeating)
                                              (* days-per-400-years seconds-per-day)))))))

;; The offset when local clocks showed that many seconds since 1970. If they showed it twice, or
;; jumped over it, this is the offset from before the change.
(define (offset-when-clocks-showed second)
  (define (fits? offset) (= offset (local-offset (- second offset))))
  (let ((before (local-offset (- second seconds-per-day))))
    (if (fits? before)
        before
        (let ((after (local-offset (+ second seconds-per-day))))
          (if (fits? after) after before)))))

;;; Dates

(define (range-in-words noun low high)
  (string-append noun " from " (number->string low) " to " (number->string high)))

(define (checked-field who noun low high obj)
  (if (and (integer? obj) (<= low obj high))
      (exact obj)
      (%wrong-type who (range-in-words noun low high) obj)))

(define (checked-offset who obj)
  (checked-field who "a zone offset" (- seconds-per-day) seconds-per-day obj))

(define (make-date nanosecond second minute hour day month year zone-offset)
  "A date. The zone's offset is in seconds east of Greenwich. A field out of its range is an error."
  (let ((month (checked-field 'make-date "a month" 1 12 month))
        (year (checked-integer 'make-date "a year" year)))
    (new-date (checked-field 'make-date "a nanosecond" 0 (- billion 1) nanosecond)
              (checked-field 'make-date "a second" 0 60 second)
              (checked-field 'make-date "a minute" 0 59 minute)
              (checked-field 'make-date "an hour" 0 23 hour)
              (checked-field 'make-date "a day" 0 (days-in-month month year) day)
              month
              year
              (checked-offset 'make-date zone-offset))))

(define (seconds-on-clock days hour minute second)
  (+ (* days seconds-per-day) (* hour 3600) (* minute 60) second))

(define (seconds-since-1970 date)
  (- (seconds-on-clock (day-number-of date) (date-hour date) (date-minute date) (date-second date))
     (date-zone-offset date)))

(define (date->instant date)
  (+ (* (seconds-since-1970 date) billion) (date-nanosecond date)))

;; The offset is #f for the local zone.
(define (instant->date instant offset)
  (let*-values (((seconds nanosecond) (floor/ instant billion))
                ((offset) (or offset (local-offset seconds)))
                ((days second-of-day) (floor/ (+ seconds offset) seconds-per-day))
                ((minutes second) (floor/ second-of-day 60))
                ((hour minute) (floor/ minutes 60))
                ((day month year) (split-day-number days)))
    (new-date nanosecond second minute hour day month year offset)))

;;; Weeks

(define (date-year-day date)
  "The date's day of the year, where 1 January is 1."
  (checked-date 'date-year-day date)
  (+ (days-before-month (date-month date) (astronomical (date-year date))) (date-day date)))

(define (date-week-day date)
  "The date's day of the week, from 0 for Sunday to 6 for Saturday."
  (floor-remainder (+ (day-number-of (checked-date 'date-week-day date)) 4) 7))

(define (days-into-week date first-day)
  (floor-remainder (- (date-week-day date) first-day) 7))

;; How many weeks have begun in the date's year, up to the date.
(define (weeks-begun date first-day)
  (quotient (- (+ (date-year-day date) 6) (days-into-week date first-day)) 7))

(define (date-week-number date first-day)
  "The date's week of the year, for weeks that begin on first-day (0 is Sunday). The first whole \
   week is 0, and so are any days before it."
  (max 0 (- (weeks-begun (checked-date 'date-week-number date)
                         (checked-field 'date-week-number "a day of the week" 0 6 first-day))
            1)))

;; In ISO 8601 a week begins on Monday, and belongs to the year that has its Thursday.
(define (iso-week-number date)
  (let ((thursday (+ (- (day-number-of date) (days-into-week date 1)) 3)))
    (+ 1 (quotient (- thursday (start-of-year (year-holding thursday))) 7))))
