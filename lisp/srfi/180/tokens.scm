;;; Reads the values that are single tokens: strings, numbers, true, false and null.

(define (grow-buffer! in)
  (let ((larger (make-string (* 2 (string-length (buffer in))))))
    (string-copy! larger 0 (buffer in))
    (set-buffer! in larger)))

;; Adds a character to the `size` that the buffer has, and gives the new size.
(define (keep! in size c)
  (when (= size (string-length (buffer in))) (grow-buffer! in))
  (string-set! (buffer in) size c)
  (+ size 1))

;;; Strings

(define (hex-digit-value c)
  (define (from first value)
    (+ value (- (char->integer c) (char->integer first))))
  (cond ((not (char? c)) #f)
        ((char<=? #\0 c #\9) (from #\0 0))
        ((char<=? #\a c #\f) (from #\a 10))
        ((char<=? #\A c #\F) (from #\A 10))
        (else #f)))

(define (read-code-unit in)
  (do ((digits 0 (+ digits 1))
       (unit 0 (let ((value (or (hex-digit-value (peek in)) (unexpected in "a hexadecimal digit"))))
                 (advance! in)
                 (+ (* unit 16) value))))
      ((= digits 4) unit)))

;; What follows \u. A lone surrogate is no character, so no string can hold one.
(define (read-unicode-escape in)
  (let* ((start (- (count in) 2))
         (unit (read-code-unit in))
         (low (and (high-surrogate? unit) (advance-if! in #\\) (advance-if! in #\u)
                   (read-code-unit in))))
    (cond ((and low (low-surrogate? low)) (join-surrogates unit low))
          ((or (high-surrogate? unit) (low-surrogate? unit))
           (fail in 'malformed start "a character or a surrogate pair"
                 (string-append "the lone surrogate \\u" (number->string unit 16))))
          (else (integer->char unit)))))

;; Each letter that may follow a backslash, with the character that the two stand for.
(define short-escapes
  '((#\" . #\") (#\n . #\newline) (#\\ . #\\) (#\/ . #\/) (#\t . #\tab) (#\r . #\return)
    (#\b . #\backspace) (#\f . #\xc)))

(define (read-escape in)
  (cond ((advance-if! in #\u) (read-unicode-escape in))
        ((assq (peek in) short-escapes) => (lambda (escape) (advance! in) (cdr escape)))
        (else (unexpected in "one of \" \\ / b f n r t u after a backslash"))))

(define (read-quoted in)
  (advance! in)
  (let next ((size 0))
    (let ((c (peek in)))
      (cond ((eq? c #\") (advance! in) (string-copy (buffer in) 0 size))
            ((eq? c #\\) (advance! in) (next (keep! in size (read-escape in))))
            ((not (char? c)) (unexpected in "the rest of a string"))
            ((char<? c #\space) (unexpected in "'\"', or an escape for a control character"))
            (else (advance! in) (next (keep! in size c)))))))

;;; Numbers and words

;; Inside a structure it is the grammar that refuses 1x or nullx. Outside, nothing else would.
(define (check-token-end in)
  (when (eq? (depth in) 0)
    (let ((c (peek-in-token in)))
      (unless (or (whitespace? c) (eof-object? c))
        (unexpected in "white space or the end of the input")))))

(define (read-word in word value)
  (do ((i 0 (+ i 1)))
      ((= i (string-length word)))
    (unless (advance-if! in (string-ref word i))
      (unexpected in (string-append "the rest of " word))))
  (check-token-end in)
  value)

;; It keeps a number well within what an exact integer can hold.
(define most-digits 10000000)

(define (digit? c)
  (and (char? c) (char>=? c #\0) (char<=? c #\9)))

;; Keeps the character that `peek` has given.
(define (keep-next! in size)
  (let ((c (pending in)))
    (advance! in)
    (keep! in size c)))

(define (keep-digits! in size)
  (unless (digit? (peek in)) (unexpected in "a digit"))
  (let next ((size size))
    (cond ((not (digit? (peek-in-token in))) size)
          ((>= size most-digits) (past-limit in most-digits "characters in a number"))
          (else (next (keep-next! in size))))))

(define (keep-integer! in)
  (let ((size (if (eq? (peek in) #\-) (keep-next! in 0) 0)))
    (if (eq? (peek in) #\0) (keep-next! in size) (keep-digits! in size))))

(define (keep-fraction! in size)
  (if (eq? (peek-in-token in) #\.) (keep-digits! in (keep-next! in size)) size))

(define (keep-exponent! in size)
  (if (memq (peek-in-token in) '(#\e #\E))
      (let ((size (keep-next! in size)))
        (keep-digits! in (if (memq (peek in) '(#\+ #\-)) (keep-next! in size) size)))
      size))

;; The commonest numbers, which need no string of their own.
(define most-short-digits 18)

(define (short-natural digits size)
  (do ((i 0 (+ i 1))
       (n 0 (+ (* n 10) (- (char->integer (string-ref digits i)) (char->integer #\0)))))
      ((= i size) n)))

;; JSON's numbers are among Scheme's, and have the same values there.
(define (read-number in)
  (let* ((integer-size (keep-integer! in))
         (size (keep-exponent! in (keep-fraction! in integer-size))))
    (check-token-end in)
    (if (and (= size integer-size) (<= size most-short-digits) (digit? (string-ref (buffer in) 0)))
        (short-natural (buffer in) size)
        (string->number (string-copy (buffer in) 0 size)))))
