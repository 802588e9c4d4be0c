;;; JSON's grammar, as a stream of events, and the procedures that read by way of it.

(define (open-structure! in closer state event)
  (when (eqv? (depth in) (depth-limit in))
    (past-limit in (depth-limit in) "levels of nesting"))
  (advance! in)
  (set-depth! in (+ (depth in) 1))
  (set-closers! in (cons closer (closers in)))
  (set-state! in state)
  event)

(define (close-structure! in)
  (let ((closer (car (closers in))))
    (advance! in)
    (set-depth! in (- (depth in) 1))
    (set-closers! in (cdr (closers in)))
    (set-state! in 'after-value)
    (if (eq? closer #\]) 'array-end 'object-end)))

(define (read-value-event in wanted)
  (set-state! in 'after-value)
  (case (peek-past-whitespace in)
    ((#\") (read-quoted in))
    ((#\{) (open-structure! in #\} 'first-key 'object-start))
    ((#\[) (open-structure! in #\] 'first-element 'array-start))
    ((#\t) (read-word in "true" #t))
    ((#\f) (read-word in "false" #f))
    ((#\n) (read-word in "null" 'null))
    ((#\- #\0 #\1 #\2 #\3 #\4 #\5 #\6 #\7 #\8 #\9) (read-number in))
    (else (unexpected in wanted))))

(define (read-key in wanted)
  (unless (eq? (peek-past-whitespace in) #\") (unexpected in wanted))
  (set-state! in 'after-key)
  (read-quoted in))

;; A file's port has dropped its byte-order mark, but a string or a generator may still have one.
(define (peek-at-start in)
  (when (eq? (peek-past-whitespace in) #\xfeff)
    (advance! in)
    (set-line-start! in (+ (line-start in) 1)))
  (peek-past-whitespace in))

(define (read-after-value in)
  (let ((c (peek-past-whitespace in))
        (in-array? (eq? (car (closers in)) #\])))
    (cond ((eq? c #\,)
           (advance! in)
           (if in-array? (read-value-event in "a value") (read-key in "a string as a key")))
          ((eq? c (car (closers in))) (close-structure! in))
          (else (unexpected in (if in-array? "',' or ']'" "',' or '}'"))))))

;; The next event of one text, and after its last the end-of-file object.
(define (read-event in)
  (case (state in)
    ((after-value) (if (null? (closers in)) (eof-object) (read-after-value in)))
    ((after-key)
     (unless (eq? (peek-past-whitespace in) #\:) (unexpected in "':'"))
     (advance! in)
     (read-value-event in "a value"))
    ((first-key)
     (if (eq? (peek-past-whitespace in) #\})
         (close-structure! in)
         (read-key in "a string as a key, or '}'")))
    ((first-element)
     (if (eq? (peek-past-whitespace in) #\])
         (close-structure! in)
         (read-value-event in "a value or ']'")))
    ((start) (if (eof-object? (peek-at-start in)) (eof-object) (read-value-event in "a value")))
    (else (fail in (state in) (count in) "no more reading after an error" "a call"))))

;; `outer` has the seed that each open structure was begun with.
(define (fold-events proc array-start array-end object-start object-end seed in)
  (let next ((seed seed) (outer '()))
    (let ((event (read-event in)))
      (case event
        ((array-start) (next (array-start seed) (cons seed outer)))
        ((object-start) (next (object-start seed) (cons seed outer)))
        ((array-end) (next (proc (array-end seed) (car outer)) (cdr outer)))
        ((object-end) (next (proc (object-end seed) (car outer)) (cdr outer)))
        (else (if (eof-object? event) seed (next (proc event seed) outer)))))))

(define (no-items seed) '())

(define (items->array reversed)
  (list->vector (reverse reversed)))

(define (items->object reversed)
  (do ((rest reversed (cddr rest))
       (members '() (cons (cons (string->symbol (cadr rest)) (car rest)) members)))
      ((null? rest) members)))

(define (read-text in)
  (let ((items (fold-events cons no-items items->array no-items items->object '() in)))
    (if (null? items) (eof-object) (car items))))

(define (read-next-line in)
  (when (memq (state in) '(malformed past-limit))
    (skip-to! in '(#\newline #\return)))
  (begin-text! in)
  (read-text in))

(define record-separator #\x1e)

(define (pass-separators! in)
  (let next ((passed? #f))
    (cond ((eq? (peek-at-start in) record-separator) (advance! in) (next #t))
          (else passed?))))

;; RFC 7464 has a reader drop a text that is malformed, or that may have been cut short.
(define (read-record in)
  (guard (failure ((and (json-error? failure) (eq? (state in) 'malformed))
                   (values #f #f)))
    (let ((value (read-text in)))
      (values value
              (not (and (or (number? value) (boolean? value) (json-null? value))
                        (eof-object? (peek-in-token in))))))))

;; A text with no separator before it is read too, but is not dropped in silence if it is bad.
(define (read-next-record in)
  (when (memq (state in) '(malformed past-limit))
    (skip-to! in (list record-separator)))
  (begin-text! in)
  (if (pass-separators! in)
      (let-values (((value whole?) (read-record in)))
        (if whole? value (read-next-record in)))
      (read-text in)))

(define json-generator
  (case-lambda
    (()
     "A generator of the events of one JSON text: array-start, array-end, object-start, \
      object-end, and each key and simple value."
     (json-generator (current-input-port)))
    ((port-or-generator)
     (let ((in (open-reader 'json-generator port-or-generator)))
       (lambda () (read-event in))))))

(define json-fold
  (case-lambda
    ((proc array-start array-end object-start object-end seed)
     "Folds (proc obj seed) over one JSON text. A structure's items are folded from the seed that \
      its -start procedure makes of the outer one, and its -end procedure makes an obj of the \
      result."
     (json-fold proc array-start array-end object-start object-end seed (current-input-port)))
    ((proc array-start array-end object-start object-end seed port-or-generator)
     (fold-events proc array-start array-end object-start object-end seed
                  (open-reader 'json-fold port-or-generator)))))

(define json-read
  (case-lambda
    (()
     "The next JSON value, or the end-of-file object. An array is a vector, an object is an \
      association list whose keys are symbols, and null is the symbol null."
     (json-read (current-input-port)))
    ((port-or-generator) (read-text (open-reader 'json-read port-or-generator)))))

(define json-lines-read
  (case-lambda
    (()
     "A generator of the values of JSON Lines, as json-read gives them."
     (json-lines-read (current-input-port)))
    ((port-or-generator)
     (let ((in (open-reader 'json-lines-read port-or-generator)))
       (lambda () (read-next-line in))))))

(define json-sequence-read
  (case-lambda
    (()
     "A generator of the values of an RFC 7464 sequence, as json-read gives them. It skips \
      malformed records."
     (json-sequence-read (current-input-port)))
    ((port-or-generator)
     (let ((in (open-reader 'json-sequence-read port-or-generator)))
       (lambda () (read-next-record in))))))
