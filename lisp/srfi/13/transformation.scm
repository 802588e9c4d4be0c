;;; Maps, recases, reverses and rotates strings, in a copy or in place.

(define (string-for-each-index procedure string . range)
  "Calls the procedure on each index of the string, in order."
  (let-string-start+end (start end) 'string-for-each-index string range
    (do ((i start (+ i 1))) ((= i end))
      (procedure i))))

;; From left to right, which string-titlecase! relies on.
(define (map-in-place! who procedure string range)
  (let-string-start+end (start end) who string range
    (do ((i start (+ i 1))) ((= i end))
      (let ((char (procedure (string-ref string i))))
        (unless (char? char) (%wrong-type who "a character from the procedure" char))
        (string-set! string i char)))))

(define (changed-copy who change! string range)
  (let-string-start+end (start end) who string range
    (let ((copy (string-copy string start end)))
      (change! copy)
      copy)))

(define (string-map! procedure string . range)
  "Replaces each character with the result of calling the procedure on it."
  (map-in-place! 'string-map! procedure string range))

(define (string-upcase! string . range)
  "Replaces each character with its upper case."
  (map-in-place! 'string-upcase! char-upcase string range))

(define (string-downcase! string . range)
  "Replaces each character with its lower case."
  (map-in-place! 'string-downcase! char-downcase string range))

;; A title-case letter is neither upper nor lower case, but has a lower case.
(define (cased? char)
  (or (char-lower-case? char) (char-upper-case? char) (not (eqv? char (char-downcase char)))))

(define (string-titlecase! string . range)
  "Puts each character that follows a cased one in lower case, and the others in title case."
  (define in-word? #f)
  (define (recase char)
    (let ((changed (if in-word? (char-downcase char) (%char-titlecase char))))
      (set! in-word? (cased? char))
      changed))
  (map-in-place! 'string-titlecase! recase string range))

(define (string-titlecase string . range)
  "A new string in which each run of cased characters begins in title case, and goes on in lower."
  (changed-copy 'string-titlecase string-titlecase! string range))

(define (string-reverse! string . range)
  "Reverses the order of the characters."
  (let-string-start+end (start end) 'string-reverse! string range
    (do ((i start (+ i 1)) (j (- end 1) (- j 1))) ((>= i j))
      (let ((char (string-ref string i)))
        (string-set! string i (string-ref string j))
        (string-set! string j char)))))

(define (string-reverse string . range)
  "A new string of the characters in reverse order."
  (changed-copy 'string-reverse string-reverse! string range))

(define (replicate who string from options)
  (unless (exact-integer? from) (%wrong-type who "an exact integer" from))
  (let-string-start+end (start end) who string (options-from options 1)
    (let ((to (option options 0 (+ from (- end start)))))
      (unless (and (exact-integer? to) (<= from to))
        (%wrong-type who (string-append "an exact integer of at least " (number->string from)) to))
      (when (and (= start end) (< from to))
        (%wrong-type who "some characters to repeat" ""))
      (string-replicate string from to start end))))

(define (xsubstring string from . options)
  "The part between the indexes from and to of the string, repeated without end both ways. The \
   options are [to start end], and without them it rotates the string."
  (replicate 'xsubstring string from options))

(define (string-xcopy! target at string from . options)
  "Stores what xsubstring gives in the target, from the index at."
  (string-copy! target at (replicate 'string-xcopy! string from options)))
