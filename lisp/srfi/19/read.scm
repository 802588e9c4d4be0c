;;; string->date. It reads each directive's field from the text, and makes a date of the fields.

;; Each of the fields is (name number . index), with the index at which its text began. A name that
;; is read twice keeps the later number.
(define-record-type scanner
  (make-scanner text index fields)
  #f
  (text scanner-text)
  (index scanner-index set-scanner-index!)
  (fields scanner-fields set-scanner-fields!))

(define (peek in)
  (and (< (scanner-index in) (string-length (scanner-text in)))
       (string-ref (scanner-text in) (scanner-index in))))

(define (advance! in count)
  (set-scanner-index! in (+ (scanner-index in) count)))

(define (accept! in char)
  (and (eqv? (peek in) char) (begin (advance! in 1) #t)))

(define (skip-to! in wanted?)
  (do () ((or (not (peek in)) (wanted? (peek in))))
    (advance! in 1)))

(define (at-digit? in)
  (and (peek in) (digit-value (peek in))))

(define (refuse in wanted index)
  (refuse-text 'string->date wanted index (scanner-text in)))

(define (note! in name number index)
  (let ((known (assq name (scanner-fields in))))
    (if known
        (set-cdr! known (cons number index))
        (set-scanner-fields! in (cons (cons name (cons number index)) (scanner-fields in))))))

(define (field in name)
  (let ((known (assq name (scanner-fields in))))
    (and known (cadr known))))

(define (refuse-field in name wanted)
  (refuse in wanted (cddr (assq name (scanner-fields in)))))

;;; Numbers and names

;; Of a year, or of a count of seconds.
(define most-digits 18)

;; The number that the next digits make, or #f if there are too few.
(define (read-digits! in fewest most)
  (let next ((number 0) (count 0))
    (let ((digit (and (< count most) (at-digit? in))))
      (cond (digit (advance! in 1) (next (+ (* number 10) digit) (+ count 1)))
            (else (and (>= count fewest) number))))))

(define (read-in-range! in noun fewest most low high)
  (let* ((start (scanner-index in))
         (number (read-digits! in fewest most)))
    (if (and number (<= low number high))
        number
        (refuse in (range-in-words noun low high) start))))

(define (read-field-here! in name noun fewest most low high)
  (let ((start (scanner-index in)))
    (note! in name (read-in-range! in noun fewest most low high) start)))

(define (read-field! in name noun most low high)
  (skip-to! in char-numeric?)
  (read-field-here! in name noun 1 most low high))

(define (read-blank-padded! in name noun low high)
  (read-field-here! in name noun 1 (if (accept! in #\space) 1 2) low high))

;; Straight after another directive, a hyphen is skipped as a separator, and is no sign.
(define (read-signed! in name noun most may-have-sign?)
  (let ((negative? (and may-have-sign? (accept! in #\-) (at-digit? in))))
    (skip-to! in char-numeric?)
    (let* ((start (scanner-index in))
           (number (or (read-digits! in 1 most) (refuse in noun start))))
      (when (and (= most most-digits) (at-digit? in))
        (refuse in (string-append noun " of at most " (number->string most) " digits") start))
      (note! in name (if negative? (- number) number) start))))

;; Digits past the ninth are dropped.
(define (read-fraction! in followed?)
  (let* ((start (scanner-index in))
         (digits (or (read-digits! in 1 9) (refuse in "a fraction of a second" start))))
    (note! in 'nanosecond (* digits (expt 10 (- (+ start 9) (scanner-index in)))) start)
    (unless followed? (skip-to! in (lambda (char) (not (char-numeric? char)))))))

(define (accept-word! in word)
  (let* ((start (scanner-index in))
         (end (+ start (string-length word))))
    (and (<= end (string-length (scanner-text in)))
         (string-ci=? (substring (scanner-text in) start end) word)
         (begin (set-scanner-index! in end) #t))))

;; The field's number counts from 1. `spelling` makes the expected text of each of the names.
(define (read-name! in name wanted names spelling)
  (skip-to! in char-alphabetic?)
  (let ((start (scanner-index in)))
    (let search ((index 0))
      (cond ((= index (vector-length names)) (refuse in wanted start))
            ((accept-word! in (spelling (vector-ref names index)))
             (note! in name (+ index 1) start))
            (else (search (+ index 1)))))))

;; The hours, and then perhaps minutes and seconds, with or without colons.
(define (read-offset-size! in followed?)
  (define (read-sixtieths! noun)
    (read-in-range! in noun 2 2 0 59))
  (let* ((hours (read-in-range! in "an offset's hours" 2 2 0 24))
         (colons? (accept! in #\:))
         (minutes (and (or colons? (at-digit? in)) (read-sixtieths! "an offset's minutes")))
         (has-seconds? (and minutes (if colons?
                                        (accept! in #\:)
                                        (and (not followed?) (at-digit? in))))))
    (seconds-on-clock 0 hours (or minutes 0)
                      (if has-seconds? (read-sixtieths! "an offset's seconds") 0))))

(define (read-offset! in followed?)
  (skip-to! in (lambda (c) (not (char-whitespace? c))))
  (let* ((start (scanner-index in))
         (named? (or (accept-word! in "UTC") (accept-word! in "GMT")))
         (offset (cond ((accept! in #\+) (read-offset-size! in followed?))
                       ((accept! in #\-) (- (read-offset-size! in followed?)))
                       ((or named? (accept-word! in "Z")) 0)
                       (else (refuse in "a zone such as Z, +0100 or -05:30" start)))))
    (when (> (abs offset) seconds-per-day) (refuse in "an offset of at most 24 hours" start))
    (note! in 'offset offset start)))

;;; Directives

(define readable-directives (string->list "aAbBdefHIjklmMNpsSUVwWyYzZ"))

;; The flags say whether another directive comes straight before this one, and whether digits may
;; come straight after it.
(define (read-directive! in directive preceded? followed?)
  (case directive
    ((#\a) (read-name! in 'unused "a day's name such as Mon" week-day-names abbreviated))
    ((#\A) (read-name! in 'unused "a day's name such as Monday" week-day-names values))
    ((#\b) (read-name! in 'month "a month's name such as Jan" month-names abbreviated))
    ((#\B) (read-name! in 'month "a month's name such as January" month-names values))
    ((#\d) (read-field! in 'day "a day" 2 1 31))
    ((#\e) (read-blank-padded! in 'day "a day" 1 31))
    ((#\f) (read-field! in 'second "a second" 2 0 60)
           (when (accept! in #\.) (read-fraction! in followed?)))
    ((#\H) (read-field! in 'hour "an hour" 2 0 23))
    ((#\I) (read-field! in 'hour-of-12 "an hour" 2 1 12))
    ((#\j) (read-field! in 'year-day "a day of the year" 3 1 366))
    ((#\k) (read-blank-padded! in 'hour "an hour" 0 23))
    ((#\l) (read-blank-padded! in 'hour-of-12 "an hour" 1 12))
    ((#\m) (read-field! in 'month "a month" 2 1 12))
    ((#\M) (read-field! in 'minute "a minute" 2 0 59))
    ((#\N) (skip-to! in char-numeric?) (read-fraction! in followed?))
    ((#\p) (read-name! in 'half "AM or PM" '#("AM" "PM") values))
    ((#\s) (read-signed! in 'since-1970 "a count of seconds" most-digits (not preceded?)))
    ((#\S) (read-field! in 'second "a second" 2 0 60))
    ((#\U #\W) (read-field! in 'unused "a week" 2 0 53))
    ((#\V) (read-field! in 'unused "a week" 2 1 53))
    ((#\w) (read-field! in 'unused "a day of the week" 1 0 6))
    ((#\y) (read-field-here! in 'year "two digits of a year" 2 2 0 99)
           (note! in 'year (nearest-year (field in 'year)) (- (scanner-index in) 2)))
    ((#\Y) (read-signed! in 'year "a year" (if followed? 4 most-digits) (not preceded?)))
    ((#\z #\Z) (read-offset! in followed?))))

(define (nearest-year last-digits)
  (let ((latest (+ (date-year (current-date 0)) 50)))
    (- latest (floor-remainder (- latest last-digits) 100))))

;; A list of the template's literal characters, and of its directives as (letter).
(define (template-parts template)
  (let ((parts '()))
    (walk-template 'string->date template
                   (lambda (char) (set! parts (cons char parts)))
                   (lambda (directive)
                     (set! parts (cons (list directive) parts))
                     (memv directive readable-directives)))
    (reverse parts)))

(define (may-begin-with-digit? part)
  (if (pair? part)
      (not (memv (car part) '(#\a #\A #\b #\B #\p #\z #\Z)))
      (char-numeric? part)))

(define (read-parts! in parts preceded?)
  (unless (null? parts)
    (let ((part (car parts))
          (rest (cdr parts)))
      (cond ((pair? part)
             (read-directive! in (car part) preceded?
                              (and (pair? rest) (may-begin-with-digit? (car rest)))))
            ((not (accept! in part))
             (refuse in (string-append "\"" (string part) "\"") (scanner-index in))))
      (read-parts! in rest (pair? part)))))

;;; The date

;; Returns the day, the month and the year.
(define (scanned-day in template)
  (let ((day (field in 'day))
        (month (field in 'month))
        (year (field in 'year))
        (year-day (field in 'year-day)))
    (define (check name noun last)
      (when (> (field in name) last) (refuse-field in name (range-in-words noun 1 last))))
    (cond ((and year month day)
           (check 'day "a day" (days-in-month month year))
           (values day month year))
          ((and year year-day)
           (check 'year-day "a day of the year" (days-before-month 13 (astronomical year)))
           (split-day-number (day-number year-day 1 year)))
          (else (%wrong-type 'string->date "a template with a year, a month and a day" template)))))

(define (scanned-hour in)
  (let ((hour (or (field in 'hour) (field in 'hour-of-12) 0))
        (half (field in 'half)))
    (if (and half (<= 1 hour 12))
        (+ (remainder hour 12) (* 12 (- half 1)))
        hour)))

;; A leap second can come only at the end of a month in UTC. Which months is not known in advance.
(define (check-leap-second in date)
  (let ((after (instant->date (date->instant date) 0)))
    (unless (and (= (date-day after) 1) (= 0 (date-hour after) (date-minute after)))
      (refuse-field in 'second (range-in-words "a second" 0 59)))))

(define (scanned-date in template)
  (let*-values (((day month year) (scanned-day in template))
                ((hour) (scanned-hour in))
                ((minute) (or (field in 'minute) 0))
                ((second) (or (field in 'second) 0))
                ((offset) (or (field in 'offset)
                              (offset-when-clocks-showed
                               (seconds-on-clock (day-number day month year) hour minute second)))))
    (let ((date (new-date (or (field in 'nanosecond) 0) second minute hour day month year offset)))
      (when (= second 60) (check-leap-second in date))
      date)))

(define (string->date text template)
  "The date that the text gives, by a template as for date->string. Without ~z it is in the local \
   zone. Text that does not match, or names no real day, is an error."
  (unless (string? text) (%wrong-type 'string->date "a string" text))
  (let ((in (make-scanner text 0 '())))
    (read-parts! in (template-parts template) #f)
    (skip-to! in (lambda (char) (not (char-whitespace? char))))
    (when (peek in) (refuse in "the end of the text" (scanner-index in)))
    (if (field in 'since-1970)
        (instant->date (+ (* (field in 'since-1970) billion) (or (field in 'nanosecond) 0))
                       (field in 'offset))
        (scanned-date in template))))
