;;; date->string, and what string->date shares with it. The locale is always English.

(define week-day-names '#("Sunday" "Monday" "Tuesday" "Wednesday" "Thursday" "Friday" "Saturday"))

(define month-names
  '#("January" "February" "March" "April" "May" "June" "July" "August" "September" "October"
     "November" "December"))

(define (abbreviated name) (substring name 0 3))

;; The template that a directive is short for, or #f.
(define (expansion directive)
  (case directive
    ((#\c) "~a ~b ~d ~H:~M:~S~z ~Y")
    ((#\D #\x) "~m/~d/~y")
    ((#\h) "~b")
    ((#\n) "\n")
    ((#\r) "~I:~M:~S ~p")
    ((#\t) "\t")
    ((#\T #\X #\3) "~H:~M:~S")
    ((#\1) "~Y-~m-~d")
    ((#\2) "~H:~M:~S~z")
    ((#\4) "~Y-~m-~dT~H:~M:~S~z")
    ((#\5) "~Y-~m-~dT~H:~M:~S")
    (else #f)))

(define (refuse-text who wanted index text)
  (error who (string-append "expected " wanted " at index " (number->string index) " of") text))

;; Calls (literal char) and (directive char) on the parts of a template in turn. The second gives #f
;; for a directive that it does not know.
(define (walk-template who template literal directive)
  (unless (string? template) (%wrong-type who "a template, as a string" template))
  (let walk ((index 0))
    (when (< index (string-length template))
      (if (char=? (string-ref template index) #\~)
          (let ((char (and (< (+ index 1) (string-length template))
                           (string-ref template (+ index 1)))))
            (cond ((eqv? char #\~) (literal char))
                  ((expansion char) => (lambda (parts) (walk-template who parts literal directive)))
                  ((not (and char (directive char)))
                   (refuse-text who "a directive's letter" (+ index 1) template)))
            (walk (+ index 2)))
          (begin (literal (string-ref template index))
                 (walk (+ index 1)))))))

(define (padded number width filler)
  (let ((digits (number->string (abs number))))
    (string-append (if (< number 0) "-" "")
                   (make-string (max 0 (- width (string-length digits))) filler)
                   digits)))

(define (two-digits number) (padded number 2 #\0))

(define (fraction-digits nanosecond)
  (let trim ((digits nanosecond) (width 9))
    (if (and (> width 1) (zero? (remainder digits 10)))
        (trim (quotient digits 10) (- width 1))
        (padded digits width #\0))))

;; Local mean times have odd seconds, and the text would mean another moment without them.
(define (offset-text offset)
  (let*-values (((minutes second) (floor/ (abs offset) 60))
                ((hour minute) (floor/ minutes 60)))
    (string-append (if (< offset 0) "-" "+") (two-digits hour) (two-digits minute)
                   (if (zero? second) "" (two-digits second)))))

(define (hour-of-12 date)
  (+ 1 (floor-remainder (- (date-hour date) 1) 12)))

(define (directive-text directive date)
  (case directive
    ((#\a) (abbreviated (directive-text #\A date)))
    ((#\A) (vector-ref week-day-names (date-week-day date)))
    ((#\b) (abbreviated (directive-text #\B date)))
    ((#\B) (vector-ref month-names (- (date-month date) 1)))
    ((#\d) (two-digits (date-day date)))
    ((#\e) (padded (date-day date) 2 #\space))
    ((#\f) (string-append (number->string (date-second date)) "."
                          (fraction-digits (date-nanosecond date))))
    ((#\H) (two-digits (date-hour date)))
    ((#\I) (two-digits (hour-of-12 date)))
    ((#\j) (padded (date-year-day date) 3 #\0))
    ((#\k) (padded (date-hour date) 2 #\space))
    ((#\l) (padded (hour-of-12 date) 2 #\space))
    ((#\m) (two-digits (date-month date)))
    ((#\M) (two-digits (date-minute date)))
    ((#\N) (padded (date-nanosecond date) 9 #\0))
    ((#\p) (if (< (date-hour date) 12) "AM" "PM"))
    ((#\s) (number->string (seconds-since-1970 date)))
    ((#\S) (two-digits (date-second date)))
    ((#\U) (two-digits (weeks-begun date 0)))
    ((#\V) (two-digits (iso-week-number date)))
    ((#\w) (number->string (date-week-day date)))
    ((#\W) (two-digits (weeks-begun date 1)))
    ((#\y) (two-digits (remainder (abs (date-year date)) 100)))
    ((#\Y) (padded (date-year date) 4 #\0))
    ((#\z) (if (zero? (date-zone-offset date)) "Z" (offset-text (date-zone-offset date))))
    ((#\Z) (if (zero? (date-zone-offset date)) "UTC" (offset-text (date-zone-offset date))))
    (else #f)))

(define date->string
  (case-lambda
    ((date)
     "The date as text, by a template of directives such as \"~Y-~m-~d\". The default is \"~c\"."
     (date->string date "~c"))
    ((date template)
     (checked-date 'date->string date)
     (let ((port (open-output-string)))
       (walk-template 'date->string template
                      (lambda (char) (write-char char port))
                      (lambda (directive)
                        (let ((text (directive-text directive date)))
                          (when text (write-string text port))
                          text)))
       (get-output-string port)))))
