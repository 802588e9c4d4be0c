;;; Making, comparing and adding times. Each is a type and one count of nanoseconds.

(define time-duration 'time-duration)
(define time-monotonic 'time-monotonic)
(define time-process 'time-process)
(define time-tai 'time-tai)
(define time-thread 'time-thread)
(define time-utc 'time-utc)

(define (checked-type who type)
  (case type
    ((time-duration time-monotonic time-process time-tai time-thread time-utc) type)
    (else (%wrong-type who "a time type" type))))

;; Programs pass such numbers as (floor (current-second)).
(define (checked-integer who wanted obj)
  (if (integer? obj) (exact obj) (%wrong-type who wanted obj)))

(define (total-nanoseconds who second nanosecond)
  (+ (* (checked-integer who "a whole number of seconds" second) billion)
     (checked-integer who "a whole number of nanoseconds" nanosecond)))

(define (make-time type nanosecond second)
  "A time of that type. Nanoseconds below 0, or from 1,000,000,000 up, carry into the seconds."
  (nanoseconds->time (checked-type 'make-time type)
                     (total-nanoseconds 'make-time second nanosecond)))

(define time-resolution
  (case-lambda
    (()
     "The resolution in nanoseconds of the clock of a time type, which defaults to time-utc."
     (time-resolution time-utc))
    ((type) (max 1 (%read-clock (clock-of 'time-resolution type) #t)))))

;;; Parts

(define (time-type time)
  "The symbol for the time's type, such as time-utc."
  (car (reading-of 'time-type time)))

(define (time-second time)
  "The whole seconds from the time's epoch, rounded down."
  (floor-quotient (cdr (reading-of 'time-second time)) billion))

(define (time-nanosecond time)
  "The nanoseconds after the time's second, from 0 to 999,999,999."
  (floor-remainder (cdr (reading-of 'time-nanosecond time)) billion))

(define (set-time-type! time type)
  "Changes the time's type, and leaves its numbers as they are."
  (set-time! time (checked-type 'set-time-type! type) (cdr (reading-of 'set-time-type! time))))

(define (set-time-second! time second)
  "Changes the time's second."
  (let* ((reading (reading-of 'set-time-second! time))
         (nanosecond (floor-remainder (cdr reading) billion)))
    (set-time! time (car reading) (total-nanoseconds 'set-time-second! second nanosecond))))

(define (set-time-nanosecond! time nanosecond)
  "Changes the time's nanosecond, which carries as in make-time."
  (let* ((reading (reading-of 'set-time-nanosecond! time))
         (second (floor-quotient (cdr reading) billion)))
    (set-time! time (car reading) (total-nanoseconds 'set-time-nanosecond! second nanosecond))))

(define (copy-time time)
  "A new time with the same type, second and nanosecond."
  (let ((reading (reading-of 'copy-time time)))
    (nanoseconds->time (car reading) (cdr reading))))

;;; Comparing

(define (difference who time1 time2)
  (let ((reading (reading-of who time1)))
    (- (cdr reading) (nanoseconds-of who (car reading) time2))))

(define (time=? time1 time2)
  "Whether two times of one type are the same."
  (= (difference 'time=? time1 time2) 0))

(define (time<? time1 time2)
  "Whether time1 is before, or shorter than, time2. They must have one type."
  (< (difference 'time<? time1 time2) 0))

(define (time>? time1 time2)
  "Whether time1 is after, or longer than, time2. They must have one type."
  (> (difference 'time>? time1 time2) 0))

(define (time<=? time1 time2)
  "Whether time1 is no later, or no longer, than time2. They must have one type."
  (<= (difference 'time<=? time1 time2) 0))

(define (time>=? time1 time2)
  "Whether time1 is no earlier, or no shorter, than time2. They must have one type."
  (>= (difference 'time>=? time1 time2) 0))

;;; Arithmetic

(define (overwrite! time result)
  (let ((reading (reading-of #f result)))
    (set-time! time (car reading) (cdr reading))
    time))

(define (time-difference time1 time2)
  "The duration from time2 to time1, which must have one type."
  (nanoseconds->time time-duration (difference 'time-difference time1 time2)))

(define (time-difference! time1 time2)
  "Turns time1 into the duration from time2 to it, and returns it."
  (overwrite! time1 (nanoseconds->time time-duration (difference 'time-difference! time1 time2))))

(define (moved who move time duration)
  (let ((reading (reading-of who time)))
    (nanoseconds->time (car reading)
                       (move (cdr reading) (nanoseconds-of who time-duration duration)))))

(define (add-duration time duration)
  "A new time of the same type that is later by the duration."
  (moved 'add-duration + time duration))

(define (add-duration! time duration)
  "Makes the time later by the duration, and returns it."
  (overwrite! time (moved 'add-duration! + time duration)))

(define (subtract-duration time duration)
  "A new time of the same type that is earlier by the duration."
  (moved 'subtract-duration - time duration))

(define (subtract-duration! time duration)
  "Makes the time earlier by the duration, and returns it."
  (overwrite! time (moved 'subtract-duration! - time duration)))
