;;; SRFI 115's matchers agree with a naive one, on seeded random patterns and texts.
(import (scheme base) (scheme char) (scheme cxr) (only (srfi 1) any append-map filter iota)
        (srfi 115) (support tap))

(define pattern-count 60)

(define seed 115)

(define (random bound)
  (set! seed (modulo (+ (* seed 1021) 7919) 524287))
  (modulo (quotient seed 8) bound))

(define (pick . choices) (list-ref choices (random (length choices))))

;;; Patterns. No repetition's body can be empty, and each submatch has its number for a name.

(define submatch-count 0)

(define (random-character) (pick "a" "a" "b" 'any '(~ "a") "λ"))

(define (random-sre depth)
  (define (inner) (random-sre (- depth 1)))
  (define (both keyword) (let* ((first (inner)) (second (inner))) (list keyword first second)))
  (define (body) (let ((first (random-character))) (list ': first (inner))))
  (case (if (zero? depth) (random 3) (random 16))
    ((0 1) (random-character))
    ((2) (pick "" "ab" 'bos 'eos 'bow 'eow '(* "a") '(* any) '(+ "b")))
    ((3 4 5) (both ':))
    ((6 7 8) (both 'or))
    ((9 10 11) (let ((counts (pick '(0 #f) '(1 #f) '(0 1) '(1 3) '(2 2))))
                 `(,(pick '** '** '** '** '**?) ,@counts ,(body))))
    ((12 13 14) (set! submatch-count (+ submatch-count 1))
                (let ((name (string->symbol (number->string submatch-count))))
                  (list '-> name (inner))))
    (else (list (pick 'look-ahead 'neg-look-ahead 'look-behind 'neg-look-behind)
                (pick "a" "ab" '(: (* "a") "b") 'bow)))))

(define (random-text)
  (list->string (map (lambda (i) (pick #\a #\a #\a #\b #\b #\space #\λ)) (iota (random 9)))))

;;; The model. A way is a pair: a place, and a list of (name start end).

(define (uses? keywords sre)
  (and (pair? sre) (or (memq (car sre) keywords) (any (lambda (x) (uses? keywords x)) (cdr sre)))))

(define (non-greedy? sre)
  (and (pair? sre)
       (or (and (eq? (car sre) '**?) (not (eqv? (cadr sre) (caddr sre))))
           (any non-greedy? (cdr sre)))))

(define (part? sre)
  (not (uses? '(-> look-ahead neg-look-ahead look-behind neg-look-behind) sre)))

;; Every way on from `way`, the best first.
(define (ways sre text ordered? way)
  (define at (car way))
  (define size (string-length text))
  (define (on sre way) (ways sre text ordered? way))
  (define (when-so holds) (if holds (list way) '()))
  (define (over count holds) (if holds (list (cons (+ at count) (cdr way))) '()))
  (define (letter? i) (and (< -1 i size) (char-alphabetic? (string-ref text i))))
  (define (behind? sre) (any (lambda (i) (assv at (on sre (list i)))) (iota (+ at 1))))
  (define (repeat least most lazy? body way)
    (let ((stop (if (<= least 0) (list way) '()))
          (more (append-map (lambda (way) (repeat (- least 1) (and most (- most 1)) lazy? body way))
                            (if (eqv? most 0) '() (on body way)))))
      (if lazy? (append stop more) (append more stop))))
  (define found
    (if (string? sre)
        (let ((end (+ at (string-length sre))))
          (over (string-length sre) (and (<= end size) (string=? sre (substring text at end)))))
        (case (if (pair? sre) (car sre) sre)
          ((any) (over 1 (< at size)))
          ((~) (over 1 (and (< at size) (null? (on (cadr sre) way)))))
          ((bos) (when-so (= at 0)))
          ((eos) (when-so (= at size)))
          ((bow) (when-so (and (letter? at) (not (letter? (- at 1))))))
          ((eow) (when-so (and (letter? (- at 1)) (not (letter? at)))))
          ((:) (append-map (lambda (way) (on (caddr sre) way)) (on (cadr sre) way)))
          ((or) (append (on (cadr sre) way) (on (caddr sre) way)))
          ((* +) (repeat (if (eq? (car sre) '+) 1 0) #f #f (cadr sre) way))
          ((** **?) (repeat (cadr sre) (caddr sre) (eq? (car sre) '**?) (cadddr sre) way))
          ((->) (map (lambda (end) `(,(car end) (,(cadr sre) ,at ,(car end)) ,@(cdr end)))
                     (on (caddr sre) way)))
          ((look-ahead) (when-so (pair? (on (cadr sre) way))))
          ((neg-look-ahead) (when-so (null? (on (cadr sre) way))))
          ((look-behind) (when-so (behind? (cadr sre))))
          (else (when-so (not (behind? (cadr sre))))))))
  (if (and (not ordered?) (pair? sre) (part? sre)) (furthest-first found size) found))

(define (furthest-first found size)
  (filter values (map (lambda (end) (assv end found)) (iota (+ size 1) size -1))))

(define (model-bounds start way)
  (cons (list start (car way))
        (map (lambda (number)
               (cond ((assq (string->symbol (number->string number)) (cdr way)) => cdr)
                     (else '(#f #f))))
             (iota submatch-count 1))))

(define (model-whole sre text)
  (let ((way (assv (string-length text) (ways sre text (non-greedy? sre) '(0)))))
    (and way (model-bounds 0 way))))

(define (model-all sre text)
  (let ((size (string-length text)) (ordered? (non-greedy? sre)))
    (let search ((start 0))
      (let ((found (ways sre text ordered? (list start))))
        (if (null? found)
            (if (< start size) (search (+ start 1)) '())
            (let* ((best (car (if ordered? found (furthest-first found size))))
                   (next (max (car best) (+ start 1))))
              (cons (model-bounds start best) (if (< (car best) size) (search next) '()))))))))

;;; The comparison

(define (bounds match)
  (map (lambda (i) (list (regexp-match-submatch-start match i) (regexp-match-submatch-end match i)))
       (iota (+ (regexp-match-count match) 1))))

(define (results re text)
  (list (cond ((regexp-matches re text) => bounds) (else #f))
        (reverse (regexp-fold re (lambda (i match text all) (cons (bounds match) all)) '() text))))

;; An SRE is matched by backtracking, and a regexp that has been used before by its DFA.
(define (disagreement)
  (set! submatch-count 0)
  (let* ((sre (random-sre 3)) (re (regexp sre)))
    (any (lambda (text)
           (let ((expected (list (model-whole sre text) (model-all sre text))))
             (and (not (and (equal? expected (results sre text))
                            (equal? expected (results re text))))
                  (list sre text expected (results sre text) (results re text)))))
         (list (random-text) (random-text)))))

(test "matches and submatches are the model's" #f
      (any (lambda (i) (disagreement)) (iota pattern-count)))

(test-end)
