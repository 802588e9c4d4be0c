;;; Time objects and their clocks, which SRFIs 18, 19 and 170 share. They are in this library
;;; because images know the type by this library's name.

;; The reading is a pair of a time type and a number of nanoseconds, and is replaced as a whole, so
;; that no thread sees half of a change. Or it is a real number of seconds in UTC, as seconds->time
;; was given it: that may be infinite, and older images have nothing else.
(define-record-type time
  (reading->time reading)
  time?
  (reading time-reading set-time-reading!))

(define billion 1000000000)

(define (nanoseconds->time type nanoseconds)
  (reading->time (cons type nanoseconds)))

(define (set-time! time type nanoseconds)
  (set-time-reading! time (cons type nanoseconds)))

(define (type-of time)
  (let ((reading (time-reading time)))
    (if (pair? reading) (car reading) 'time-utc)))

;; The reading as a pair, which the caller must not change.
(define (reading-of who time)
  (let ((reading (if (time? time) (time-reading time) (%wrong-type who "a time" time))))
    (cond ((pair? reading) reading)
          ((finite? reading) (cons 'time-utc (round (* (exact reading) billion))))
          (else (%wrong-type who "a finite time" time)))))

;; The nanoseconds of a time that must have that type.
(define (nanoseconds-of who type time)
  (let ((reading (reading-of who time)))
    (if (eq? (car reading) type)
        (cdr reading)
        (%wrong-type who (string-append "a time of the type " (symbol->string type)) time))))

;;; Leap seconds

;; Each second of UTC at which TAI went further ahead, with its lead from then on, the latest first.
;; The International Earth Rotation Service announces them.
(define leads
  '((1483228800 . 37) (1435708800 . 36) (1341100800 . 35) (1230768000 . 34) (1136073600 . 33)
    (915148800 . 32) (867715200 . 31) (820454400 . 30) (773020800 . 29) (741484800 . 28)
    (709948800 . 27) (662688000 . 26) (631152000 . 25) (567993600 . 24) (489024000 . 23)
    (425865600 . 22) (394329600 . 21) (362793600 . 20) (315532800 . 19) (283996800 . 18)
    (252460800 . 17) (220924800 . 16) (189302400 . 15) (157766400 . 14) (126230400 . 13)
    (94694400 . 12) (78796800 . 11) (63072000 . 10)))

;; TAI's lead at an instant. It, and the result, are in nanoseconds.
(define (lead-at instant tai?)
  (let ((second (floor-quotient instant billion)))
    (let search ((rest leads))
      (cond ((null? rest) 0)
            ((>= second (+ (caar rest) (if tai? (cdar rest) 0))) (* (cdar rest) billion))
            (else (search (cdr rest)))))))

(define (utc->tai instant) (+ instant (lead-at instant #f)))

;; UTC has no number for a leap second, which gets that of the second after it.
(define (tai->utc instant) (- instant (lead-at instant #t)))

;;; Clocks

;; An os_clock, of runtime/os/calendar.h.
(define (clock-of who type)
  (case type
    ((time-utc time-tai) 0)
    ((time-monotonic) 1)
    ((time-process) 2)
    ((time-thread) 3)
    (else (%wrong-type who "the time type of a clock" type))))

(define current-time
  (case-lambda
    (()
     "A time object for this moment: in UTC, or by the clock of one of SRFI 19's time types."
     (current-time 'time-utc))
    ((type)
     (let ((now (%read-clock (clock-of 'current-time type) #f)))
       (nanoseconds->time type (if (memq type '(time-tai time-monotonic)) (utc->tai now) now))))))

;;; Seconds

(define (seconds? obj)
  (and (real? obj) (= obj obj)))

(define (time->seconds time)
  "The seconds from the time's epoch, which for UTC is the start of 1970, to that time."
  (unless (time? time) (%wrong-type 'time->seconds "a time" time))
  (let ((reading (time-reading time)))
    (if (pair? reading)
        (+ (floor-quotient (cdr reading) billion) (/ (floor-remainder (cdr reading) billion) 1e9))
        reading)))

(define (seconds->time seconds)
  "The time that many seconds after the start of 1970 in UTC."
  (unless (seconds? seconds) (%wrong-type 'seconds->time "a real number" seconds))
  (reading->time seconds))
