;;; SRFI 14: sets of characters, over all of Unicode. No set ever changes, so each procedure that
;;; may update its argument is the one that does not.
(define-library (srfi 14)
  (reaches nothing)
  (export ->char-set char-set char-set->list char-set->string char-set-adjoin char-set-any
          char-set-complement char-set-contains? char-set-copy char-set-count char-set-cursor
          char-set-cursor-next char-set-delete char-set-diff+intersection char-set-difference
          char-set-every char-set-filter char-set-fold char-set-for-each char-set-hash
          char-set-intersection char-set-map char-set-ref char-set-size char-set-unfold
          char-set-union char-set-xor char-set<= char-set= char-set? end-of-char-set?
          list->char-set string->char-set ucs-range->char-set
          (rename char-set-adjoin char-set-adjoin!)
          (rename char-set-complement char-set-complement!)
          (rename char-set-delete char-set-delete!)
          (rename char-set-diff+intersection char-set-diff+intersection!)
          (rename char-set-difference char-set-difference!)
          (rename char-set-filter char-set-filter!)
          (rename char-set-intersection char-set-intersection!)
          (rename char-set-unfold char-set-unfold!)
          (rename char-set-union char-set-union!)
          (rename char-set-xor char-set-xor!)
          (rename list->char-set list->char-set!)
          (rename string->char-set string->char-set!)
          (rename ucs-range->char-set ucs-range->char-set!)
          char-set:ascii char-set:blank char-set:digit char-set:empty char-set:full
          char-set:graphic char-set:hex-digit char-set:iso-control char-set:letter
          char-set:letter+digit char-set:lower-case char-set:printing char-set:punctuation
          char-set:symbol char-set:title-case char-set:upper-case char-set:whitespace)
  (import (scheme base)
          (only (foster private primitives) %character-class-bounds))
  (begin
    ;; The bounds are a vector of increasing codes, at which ranges begin and end in turn. One of
    ;; Unicode's classes has its name there instead, until it is first used.
    (define-record-type <char-set>
      (make-set bounds)
      char-set?
      (bounds stored-bounds store-bounds!))

    (define (bounds-of set)
      (unless (char-set? set) (error "expected a set of characters, got" set))
      (let ((bounds (stored-bounds set)))
        (if (vector? bounds)
            bounds
            (let ((found (%character-class-bounds bounds)))
              (store-bounds! set found)
              found))))

    (define code-count #x110000)

    (define char-set:empty (make-set '#()))
    (define char-set:full (make-set '#(0 #xd800 #xe000 #x110000)))
    (define char-set:ascii (make-set '#(0 #x80)))
    (define char-set:iso-control (make-set '#(0 #x20 #x7f #xa0)))
    (define char-set:hex-digit (make-set '#(#x30 #x3a #x41 #x47 #x61 #x67)))
    (define char-set:blank (make-set 'blank))
    (define char-set:digit (make-set 'digit))
    (define char-set:graphic (make-set 'graphic))
    (define char-set:letter (make-set 'letter))
    (define char-set:letter+digit (make-set 'letter+digit))
    (define char-set:lower-case (make-set 'lower-case))
    (define char-set:printing (make-set 'printing))
    (define char-set:punctuation (make-set 'punctuation))
    (define char-set:symbol (make-set 'symbol))
    (define char-set:title-case (make-set 'title-case))
    (define char-set:upper-case (make-set 'upper-case))
    (define char-set:whitespace (make-set 'whitespace))

    ;;; Algebra

    (define (bound-at bounds index)
      (if (< index (vector-length bounds)) (vector-ref bounds index) (+ code-count 1)))

    ;; The characters for which `keep?` holds of whether each set has them.
    (define (combine keep? first second)
      (let ((a (bounds-of first)) (b (bounds-of second)))
        (let merge ((i 0) (j 0) (inside #f) (bounds '()))
          (let ((code (min (bound-at a i) (bound-at b j))))
            (if (> code code-count)
                (make-set (list->vector (reverse bounds)))
                (let* ((i (if (= code (bound-at a i)) (+ i 1) i))
                       (j (if (= code (bound-at b j)) (+ j 1) j))
                       (kept (keep? (odd? i) (odd? j))))
                  (merge i j kept (if (eq? kept inside) bounds (cons code bounds)))))))))

    (define (either a b) (or a b))
    (define (both a b) (and a b))
    (define (just-one a b) (not (eq? a b)))
    (define (just-first a b) (and a (not b)))

    ;; In rounds of pairs, so that no range is copied more than a logarithm of times.
    (define (combine-all keep? identity sets)
      (let pair-off ((sets sets) (combined '()))
        (cond ((and (pair? sets) (pair? (cdr sets)))
               (pair-off (cddr sets) (cons (combine keep? (car sets) (cadr sets)) combined)))
              ((pair? combined) (pair-off (append sets combined) '()))
              ((pair? sets) (char-set-copy (car sets)))
              (else identity))))

    (define (union-of sets)
      (combine-all either char-set:empty sets))

    (define (char-set-union . sets)
      "The characters that are in any of the sets."
      (union-of sets))

    (define (char-set-intersection . sets)
      "The characters that are in all of the sets."
      (combine-all both char-set:full sets))

    (define (char-set-xor . sets)
      "The characters that are in an odd number of the sets."
      (combine-all just-one char-set:empty sets))

    (define (char-set-difference set . others)
      "The characters of the set that are in none of the others."
      (combine just-first set (union-of others)))

    (define (char-set-diff+intersection set . others)
      "Two values: the characters of the set that are in none of the others, and the rest of it."
      (let ((other (union-of others)))
        (values (combine just-first set other) (combine both set other))))

    (define (char-set-complement set)
      "The characters that are not in the set."
      (combine just-first char-set:full set))

    (define (char-set-adjoin set . chars)
      "The set with the characters added."
      (list->char-set chars set))

    (define (char-set-delete set . chars)
      "The set without the characters."
      (combine just-first set (list->char-set chars)))

    ;;; Construction

    ;; Runs are a list of (low . high), which nothing changes, so that a continuation may re-enter.
    (define (add-to-runs char runs)
      (let ((code (char->integer char)))
        (if (and (pair? runs) (= code (cdar runs)))
            (cons (cons (caar runs) (+ code 1)) (cdr runs))
            (cons (cons code (+ code 1)) runs))))

    (define (runs->set runs base)
      (union-of (append base (map (lambda (run) (make-set (vector (car run) (cdr run)))) runs))))

    (define (char-set-unfold stop? mapper successor seed . base)
      "The characters that mapper makes of each seed until stop? holds, added to the [base] set."
      (let gather ((seed seed) (runs '()))
        (if (stop? seed)
            (runs->set runs base)
            (let ((runs (add-to-runs (mapper seed) runs)))
              (gather (successor seed) runs)))))

    (define (list->char-set chars . base)
      "The list's characters, added to the [base] set."
      (unless (list? chars) (error "list->char-set: expected a list, got" chars))
      (apply char-set-unfold null? car cdr chars base))

    (define (string->char-set string . base)
      "The string's characters, added to the [base] set."
      (apply list->char-set (string->list string) base))

    (define (char-set . chars)
      "The set of the characters."
      (list->char-set chars))

    (define (char-set-copy set)
      "A new set of the same characters."
      (make-set (bounds-of set)))

    (define (char-set-filter keep? set . base)
      "The set's characters that satisfy the predicate, added to the [base] set."
      (runs->set (char-set-fold (lambda (char runs) (if (keep? char) (add-to-runs char runs) runs))
                                '()
                                set)
                 base))

    (define (char-set-map procedure set)
      "The set of what the procedure makes of each of the set's characters."
      (runs->set (char-set-fold (lambda (char runs) (add-to-runs (procedure char) runs)) '() set)
                 '()))

    (define (ucs-range->char-set low high . options)
      "The characters with codes from low up to high. With [error? base]: a code that is no
character's is an error if error? is true, and the characters are added to the base set."
      (unless (and (exact-integer? low) (exact-integer? high) (<= 0 low high))
        (error "ucs-range->char-set: expected two codes in order, got" low high))
      (let* ((end (min high code-count))
             (set (if (< low end)
                      (combine both char-set:full (make-set (vector low end)))
                      char-set:empty)))
        (when (and (pair? options) (car options) (< (char-set-size set) (- high low)))
          (error "ucs-range->char-set: expected only scalar values in the range" low high))
        (union-of (cons set (if (pair? options) (cdr options) '())))))

    (define (->char-set object)
      "The set that a string, a character or a set stands for."
      (cond ((char-set? object) object)
            ((string? object) (string->char-set object))
            ((char? object) (char-set object))
            (else (error "->char-set: expected a string, a character or a set, got" object))))

    ;;; Questions

    ;; How many bounds are at or below the code. It is odd inside a range.
    (define (rank bounds code)
      (let search ((low 0) (high (vector-length bounds)))
        (if (= low high)
            low
            (let ((middle (quotient (+ low high) 2)))
              (if (<= (vector-ref bounds middle) code)
                  (search (+ middle 1) high)
                  (search low middle))))))

    (define (char-set-contains? set char)
      "Whether the character is in the set."
      (odd? (rank (bounds-of set) (char->integer char))))

    (define (chain? related? sets)
      (or (null? sets)
          (null? (cdr sets))
          (and (related? (car sets) (cadr sets)) (chain? related? (cdr sets)))))

    (define (char-set= . sets)
      "Whether the sets all have the same characters."
      (chain? equal? (map bounds-of sets)))

    (define (char-set<= . sets)
      "Whether each set is a subset of the next."
      (chain? (lambda (a b) (char-set= (combine just-first a b) char-set:empty)) sets))

    (define (fold-ranges procedure seed set)
      (let ((bounds (bounds-of set)))
        (do ((i 0 (+ i 2))
             (seed seed (procedure (vector-ref bounds i) (vector-ref bounds (+ i 1)) seed)))
            ((= i (vector-length bounds)) seed))))

    (define (char-set-hash set . bound)
      "A hash of the set's characters, below the [bound] unless that is 0."
      (define (mix low high hash)
        (modulo (+ (* 31 hash) (* 7 low) high) 8388593))
      (let ((hash (fold-ranges mix 0 set)))
        (if (or (null? bound) (zero? (car bound))) hash (modulo hash (car bound)))))

    (define (char-set-size set)
      "The number of characters in the set."
      (fold-ranges (lambda (low high size) (+ size (- high low))) 0 set))

    ;;; Iteration, in the order of the codes

    ;; A cursor is a character's code, or #f past the end.
    (define (cursor-from set code)
      (let* ((bounds (bounds-of set)) (index (rank bounds code)))
        (cond ((odd? index) code)
              ((< index (vector-length bounds)) (vector-ref bounds index))
              (else #f))))

    (define (char-set-cursor set)
      "A cursor at the set's first character."
      (cursor-from set 0))

    (define (char-set-cursor-next set cursor)
      "The cursor at the set's next character."
      (cursor-from set (+ cursor 1)))

    (define (end-of-char-set? cursor)
      "Whether the cursor has passed the last character."
      (not cursor))

    (define (char-set-ref set cursor)
      "The set's character at the cursor."
      (integer->char cursor))

    (define (char-set-fold kons seed set)
      "Calls kons with each character and the result so far, which starts as the seed."
      (fold-ranges (lambda (low high seed)
                     (do ((code low (+ code 1)) (seed seed (kons (integer->char code) seed)))
                         ((= code high) seed)))
                   seed
                   set))

    (define (char-set-for-each procedure set)
      "Calls the procedure with each of the set's characters."
      (char-set-fold (lambda (char nothing) (procedure char) nothing) (if #f #f) set))

    (define (char-set-count counts? set)
      "The number of the set's characters that satisfy the predicate."
      (char-set-fold (lambda (char count) (if (counts? char) (+ count 1) count)) 0 set))

    (define (char-set->list set)
      "A new list of the set's characters."
      (reverse (char-set-fold cons '() set)))

    (define (char-set->string set)
      "A new string of the set's characters."
      (list->string (char-set->list set)))

    ;; The first answer that is not as true as `usual`, or else the last, from a tail call.
    (define (first-unusual usual predicate set)
      (let ask ((cursor (char-set-cursor set)))
        (if cursor
            (let ((char (integer->char cursor)) (next (char-set-cursor-next set cursor)))
              (if next
                  (let ((answer (predicate char)))
                    (if (eq? (not answer) usual) answer (ask next)))
                  (predicate char)))
            usual)))

    (define (char-set-every predicate set)
      "#f if the predicate fails for a character of the set, and otherwise its last value or #t."
      (first-unusual #t predicate set))

    (define (char-set-any predicate set)
      "The predicate's first true value for a character of the set, or #f."
      (first-unusual #f predicate set))))
