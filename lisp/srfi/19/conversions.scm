;;; Conversions among times, dates and Julian days. Monotonic time has the scale of TAI.

(define (converted nanoseconds from to)
  (cond ((eq? from time-utc) (if (eq? to time-utc) nanoseconds (utc->tai nanoseconds)))
        ((eq? to time-utc) (tai->utc nanoseconds))
        (else nanoseconds)))

;;; Between times

(define (retyped who from to time)
  (nanoseconds->time to (converted (nanoseconds-of who from time) from to)))

(define-syntax define-retyping
  (syntax-rules ()
    ((_ name name! from to)
     (begin
       (define (name time)
         "A new time for the same moment, of the second type in this procedure's name."
         (retyped 'name from to time))
       (define (name! time)
         "Converts the time itself to the second type in this procedure's name, and returns it."
         (overwrite! time (retyped 'name! from to time)))))))

(define-retyping time-utc->time-tai time-utc->time-tai! time-utc time-tai)
(define-retyping time-utc->time-monotonic time-utc->time-monotonic! time-utc time-monotonic)
(define-retyping time-tai->time-utc time-tai->time-utc! time-tai time-utc)
(define-retyping time-tai->time-monotonic time-tai->time-monotonic! time-tai time-monotonic)
(define-retyping time-monotonic->time-utc time-monotonic->time-utc! time-monotonic time-utc)
(define-retyping time-monotonic->time-tai time-monotonic->time-tai! time-monotonic time-tai)

;;; Between times and dates

;; A leap second is the second 60 of the minute before the one that UTC would put it in.
(define (tai->date nanoseconds offset)
  (let* ((instant (tai->utc nanoseconds))
         (leap? (= (- (utc->tai instant) nanoseconds) billion)))
    (if leap?
        (let ((before (instant->date (- instant billion) offset)))
          (new-date (date-nanosecond before) (+ (date-second before) 1) (date-minute before)
                    (date-hour before) (date-day before) (date-month before) (date-year before)
                    (date-zone-offset before)))
        (instant->date instant offset))))

(define (date->tai date)
  (let ((leap (if (= (date-second date) 60) billion 0)))
    (+ (utc->tai (- (date->instant date) leap)) leap)))

;; Defines a procedure of an argument and an optional offset. The expression's offset is #f for the
;; local zone.
(define-syntax define-zoned
  (syntax-rules ()
    ((_ (name argument ...) offset documentation expression)
     (define name
       (case-lambda
         ((argument ...) documentation (let ((offset #f)) expression))
         ((argument ... offset) (let ((offset (checked-offset 'name offset))) expression)))))))

(define-zoned (current-date) zone-offset
  "The date now, in the local zone or at that offset from UTC in seconds."
  (time-in-zone 'current-date time-utc (current-time) zone-offset))

(define (time-in-zone who type time offset)
  ((if (eq? type time-utc) instant->date tai->date) (nanoseconds-of who type time) offset))

(define-syntax define-date-conversions
  (syntax-rules ()
    ((_ type time->date date->time date->nanoseconds)
     (begin
       (define-zoned (time->date time) zone-offset
         "The date at that time, in the local zone or at that offset from UTC in seconds."
         (time-in-zone 'time->date type time zone-offset))
       (define (date->time date)
         "The date's moment, as a time of the type in this procedure's name."
         (nanoseconds->time type (date->nanoseconds (checked-date 'date->time date))))))))

(define-date-conversions time-utc time-utc->date date->time-utc date->instant)
(define-date-conversions time-tai time-tai->date date->time-tai date->tai)
(define-date-conversions time-monotonic time-monotonic->date date->time-monotonic date->tai)

;;; Julian days. An origin is the day, in one of the two counts, at which 1970 began.

(define julian-origin 4881175/2)
(define modified-julian-origin 40587)
(define nanoseconds-per-day (* seconds-per-day billion))

(define (instant->days origin instant)
  (+ origin (/ instant nanoseconds-per-day)))

(define (days->instant who origin days)
  (unless (rational? days) (%wrong-type who "a finite real number of days" days))
  (round (* (- (exact days) origin) nanoseconds-per-day)))

(define (days-at who origin type time)
  (instant->days origin (converted (nanoseconds-of who type time) type time-utc)))

(define-syntax define-day-count
  (syntax-rules ()
    ((_ origin current-days date->days days->date (type time->days days->time) ...)
     (begin
       (define (current-days)
         "The day and fraction of a day now, as an exact number."
         (days-at 'current-days origin time-utc (current-time)))
       (define (date->days date)
         "The day and fraction of a day at that date, as an exact number."
         (instant->days origin (date->instant (checked-date 'date->days date))))
       (define-zoned (days->date day) zone-offset
         "The date at that day and fraction, in the local zone or at that offset from UTC."
         (instant->date (days->instant 'days->date origin day) zone-offset))
       (define (time->days time)
         "The day and fraction of a day at that time, as an exact number."
         (days-at 'time->days origin type time))
       ...
       (define (days->time day)
         "The time at that day and fraction, to the nearest nanosecond."
         (nanoseconds->time type (converted (days->instant 'days->time origin day) time-utc type)))
       ...))))

(define-day-count julian-origin
  current-julian-day date->julian-day julian-day->date
  (time-utc time-utc->julian-day julian-day->time-utc)
  (time-tai time-tai->julian-day julian-day->time-tai)
  (time-monotonic time-monotonic->julian-day julian-day->time-monotonic))

(define-day-count modified-julian-origin
  current-modified-julian-day date->modified-julian-day modified-julian-day->date
  (time-utc time-utc->modified-julian-day modified-julian-day->time-utc)
  (time-tai time-tai->modified-julian-day modified-julian-day->time-tai)
  (time-monotonic time-monotonic->modified-julian-day modified-julian-day->time-monotonic))
