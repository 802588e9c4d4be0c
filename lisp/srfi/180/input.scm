;;; A reader's state, its characters, and the errors that say where in the text it is.

;; An image may hold one, so the fields keep their order and their meanings.
(define-record-type reader
  (make-reader source count line-start line name buffer)
  #f
  (source source)                            ; a port, or a generator of characters
  (name source-name)                         ; the port's, or #f
  (pending pending set-pending!)             ; the character that `peek` has fetched, or #f
  (count count set-count!)                   ; the characters that have been passed
  (line line set-line!)
  (line-start line-start set-line-start!)    ; the count at column 1
  (count-limit count-limit set-count-limit!) ; for one text; #f for none
  (last-count last-count set-last-count!)    ; the count at which this text has reached that
  (depth-limit depth-limit set-depth-limit!)
  (depth depth set-depth!)
  (closers closers set-closers!)             ; the bracket for each open structure, innermost first
  (state state set-state!)                   ; see `read-event`
  (buffer buffer set-buffer!))               ; a string, for the token that is being read

(define (open-reader who from)
  (unless (or (procedure? from)
              (and (input-port? from) (textual-port? from) (input-port-open? from)))
    (%wrong-type who "an open textual input port or a generator" from))
  (let* ((name (and (not (procedure? from)) (car (%port-position from))))
         (in (make-reader from 0 0 1 name (make-string 32))))
    (set-count-limit! in (as-count (json-number-of-character-limit)))
    (set-depth-limit! in (as-count (json-nesting-depth-limit)))
    (begin-text! in)
    in))

(define (from-port? in)
  (source-name in))

;; Others may have read from a port since the last text, so its own position is the one to go by.
(define (begin-text! in)
  (when (and (from-port? in) (not (pending in)))
    (let ((position (cdr (%port-position (source in)))))
      (set-line! in (car position))
      (set-line-start! in (- (count in) (- (cadr position) 1)))))
  (set-last-count! in (and (count-limit in) (+ (count in) (count-limit in))))
  (set-depth! in 0)
  (set-closers! in '())
  (set-state! in 'start))

;;; Errors

;; The state is `malformed` or `past-limit` from then on. `at` is a count on the current line.
(define (fail in state at wanted got)
  (set-state! in state)
  (%read-error 'json
               (string-append "line " (number->string (line in))
                              ", column " (number->string (+ (- at (line-start in)) 1))
                              (if (from-port? in) (string-append " of " (source-name in)) "")
                              ": expected " wanted ", got " got)))

;; The message of a port's error for a bad byte ends with that byte, as #xFF.
(define (describe-bad-byte error)
  (let ((message (error-object-message error)))
    (string-append "the byte " (string-copy message (- (string-length message) 4))
                   ", which is not UTF-8")))

(define (describe c)
  (cond ((eof-object? c) "the end of the input")
        ((read-error? c) (describe-bad-byte c))
        ((and (char? c) (char<=? #\! c #\~)) (string #\' c #\'))
        (else (abbreviated c))))

;; For a next character that is not what the grammar wants. It stays unread.
(define (unexpected in wanted)
  (fail in 'malformed (count in) wanted (describe (pending in))))

(define (past-limit in limit things)
  (fail in 'past-limit (count in) (at-most limit things) "more"))

;;; Characters

;; The next character, the end-of-file object, or an error object for a byte that is not UTF-8.
(define (peek in)
  (or (pending in)
      (let ((c (if (from-port? in) (%next-char (source in) #t) ((source in)))))
        (set-pending! in c)
        c)))

;; Passes the character that `peek` has given.
(define (advance! in)
  (when (eqv? (count in) (last-count in))
    (past-limit in (count-limit in) "characters"))
  (set-count! in (+ (count in) 1))
  (set-pending! in #f))

(define (advance-if! in c)
  (and (eq? (peek in) c)
       (begin (advance! in) #t)))

(define (whitespace? c)
  (case c
    ((#\space #\newline #\return #\tab) #t)
    (else #f)))

;; Only the character after a number or a word shows where that ends. If it is also the end of the
;; text, a port keeps that character for its next reader.
(define (peek-in-token in)
  (if (and (eq? (depth in) 0) (from-port? in) (not (pending in)))
      (let ((c (%next-char (source in) #f)))
        (cond ((or (whitespace? c) (eof-object? c)) c)
              ((char? c) (peek in))
              (else (set-pending! in c) c)))
      (peek in)))

;; Passes an LF, a CR or a CRLF.
(define (pass-line-end! in)
  (let ((c (peek in)))
    (advance! in)
    (when (eq? c #\return) (advance-if! in #\newline))
    (set-line! in (+ (line in) 1))
    (set-line-start! in (count in))))

(define (peek-past-whitespace in)
  (let ((c (peek in)))
    (case c
      ((#\space #\tab) (advance! in) (peek-past-whitespace in))
      ((#\newline #\return) (pass-line-end! in) (peek-past-whitespace in))
      (else c))))

;; Drops the rest of a bad text, of any length, up to one of the characters.
(define (skip-to! in stops)
  (set-last-count! in #f)
  (let ((c (peek in)))
    (unless (or (eof-object? c) (memv c stops))
      (if (memv c '(#\newline #\return)) (pass-line-end! in) (advance! in))
      (skip-to! in stops))))
