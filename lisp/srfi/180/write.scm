;;; Writes JSON. Each call makes its text in a string port first, so what is refused writes nothing.

(define (refuse wanted obj)
  (%wrong-type 'json wanted obj))

(define (check-target who target)
  (unless (or (procedure? target) (and (output-port? target) (textual-port? target)))
    (%wrong-type who "a textual output port or an accumulator" target)))

;; An accumulator gets characters, which SRFI 158's string-accumulator accepts too.
(define (deliver text-port target)
  (if (procedure? target)
      (string-for-each target (get-output-string text-port))
      (write-string (get-output-string text-port) target)))

;; A limit that was lowered for the sake of untrusted input does not bind the writer.
(define (writing-depth-limit)
  (as-count (max (json-nesting-depth-limit) default-depth-limit)))

(define (check-depth depth limit)
  (when (eqv? depth limit)
    (refuse (at-most limit "levels of nesting") (+ depth 1))))

(define (write-escape c out)
  (write-char #\\ out)
  (let find ((escapes short-escapes))
    (cond ((null? escapes)
           (write-string (if (char<? c #\x10) "u000" "u00") out)
           (write-string (number->string (char->integer c) 16) out))
          ((eq? (cdar escapes) c) (write-char (caar escapes) out))
          (else (find (cdr escapes))))))

(define (write-quoted string out)
  (write-char #\" out)
  (let next ((start 0) (i 0))
    (if (= i (string-length string))
        (write-string string out start i)
        (let ((c (string-ref string i)))
          (cond ((or (char<? c #\space) (eq? c #\") (eq? c #\\))
                 (write-string string out start i)
                 (write-escape c out)
                 (next (+ i 1) (+ i 1)))
                (else (next start (+ i 1)))))))
  (write-char #\" out))

;; Scheme's notation for these numbers is JSON's too.
(define (write-simple-value obj out)
  (cond ((string? obj) (write-quoted obj out))
        ((or (exact-integer? obj) (and (real? obj) (inexact? obj) (finite? obj)))
         (write-string (number->string obj) out))
        ((boolean? obj) (write-string (if obj "true" "false") out))
        ((json-null? obj) (write-string "null" out))
        ((number? obj) (refuse "an exact integer or a finite flonum" obj))
        (else (refuse "a JSON value" obj))))

;;; Whole values

;; `landmark` is an enclosing structure, chosen anew each time that the depth has doubled. A cycle
;; soon comes back to it (Brent's method), however wide the data and whatever the limit.
(define (write-value obj out depth limit landmark landmark-depth)
  (define (write-part part)
    (if (> depth (* 2 landmark-depth))
        (write-value part out (+ depth 1) limit obj depth)
        (write-value part out (+ depth 1) limit landmark landmark-depth)))
  (define (open bracket)
    (when (eq? obj landmark) (refuse "data with no cycle" obj))
    (check-depth depth limit)
    (write-char bracket out))
  (cond ((vector? obj)
         (open #\[)
         (do ((i 0 (+ i 1)))
             ((= i (vector-length obj)))
           (unless (= i 0) (write-char #\, out))
           (write-part (vector-ref obj i)))
         (write-char #\] out))
        ((or (pair? obj) (null? obj))
         (unless (list? obj) (refuse "an association list" obj))
         (open #\{)
         (do ((rest obj (cdr rest)))
             ((null? rest))
           (unless (pair? (car rest)) (refuse "a pair in an association list" (car rest)))
           (unless (symbol? (caar rest)) (refuse "a symbol as a key" (caar rest)))
           (unless (eq? rest obj) (write-char #\, out))
           (write-quoted (symbol->string (caar rest)) out)
           (write-char #\: out)
           (write-part (cdar rest)))
         (write-char #\} out))
        (else (write-simple-value obj out))))

(define json-write
  (case-lambda
    ((obj)
     "Writes a value of the kind that json-read gives. If any part is not JSON, it writes nothing."
     (json-write obj (current-output-port)))
    ((obj port-or-accumulator)
     (check-target 'json-write port-or-accumulator)
     (let ((out (open-output-string)))
       (write-value obj out 0 (writing-depth-limit) #f 0)
       (deliver out port-or-accumulator)))))

;;; Events

;; An image may hold one, so the fields keep their order and their meanings.
(define-record-type writer
  (make-writer target depth-limit depth places)
  #f
  (target writer-target)
  (depth-limit writer-depth-limit)
  (depth writer-depth set-writer-depth!)
  ;; What comes next in each open structure, innermost first, and last in the text itself: one of
  ;; first-element, element, first-key, key and value; or text, and then nothing.
  (places places set-places!))

;; Writes an event, and gives the places that follow it.
(define (write-event-text event places out)
  (define (as-value separator following)
    (write-string separator out)
    (let ((places (cons following (cdr places))))
      (case event
        ((array-start) (write-char #\[ out) (cons 'first-element places))
        ((object-start) (write-char #\{ out) (cons 'first-key places))
        (else (write-simple-value event out) places))))
  (define (as-element separator)
    (cond ((eq? event 'array-end) (write-char #\] out) (cdr places))
          (else (as-value separator 'element))))
  (define (as-key separator)
    (cond ((eq? event 'object-end) (write-char #\} out) (cdr places))
          ((string? event)
           (write-string separator out)
           (write-quoted event out)
           (cons 'value (cdr places)))
          (else (refuse "a string as a key, or object-end" event))))
  (case (car places)
    ((text) (as-value "" 'nothing))
    ((first-element) (as-element ""))
    ((element) (as-element ","))
    ((first-key) (as-key ""))
    ((key) (as-key ","))
    ((value) (as-value ":" 'key))
    (else (refuse "no event after a whole text" event))))

(define (write-event to event)
  (define depth (writer-depth to))
  (cond ((not (eof-object? event))
         (let ((out (open-output-string))
               (change (case event
                         ((array-start object-start) (check-depth depth (writer-depth-limit to)) 1)
                         ((array-end object-end) -1)
                         (else 0))))
           (set-places! to (write-event-text event (places to) out))
           (set-writer-depth! to (+ depth change))
           (deliver out (writer-target to))))
        ((positive? depth) (refuse "the rest of an open array or object" event))
        ((procedure? (writer-target to)) ((writer-target to) event))))

(define (json-accumulator port-or-accumulator)
  "An accumulator that writes one JSON text, from events such as json-generator gives."
  (check-target 'json-accumulator port-or-accumulator)
  (let ((to (make-writer port-or-accumulator (writing-depth-limit) 0 '(text))))
    (lambda (event) (write-event to event))))
