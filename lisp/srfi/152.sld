;;; SRFI 152: the reduced string library. A parameter named `range` is the optional [start end].
;;; SRFI 13 shares these procedures, so a character or a set of them may stand for a predicate.
(define-library (srfi 152)
  (reaches nothing)
  (export list->string make-string read-string reverse-list->string string string->list
          string->vector string-any string-append string-break string-ci<=? string-ci<?
          string-ci=? string-ci>=? string-ci>? string-concatenate string-concatenate-reverse
          string-contains string-contains-right string-copy string-copy! string-count string-drop
          string-drop-right string-drop-while string-drop-while-right string-every string-fill!
          string-filter string-fold string-fold-right string-for-each string-index
          string-index-right string-join string-length string-map string-null? string-pad
          string-pad-right string-prefix-length string-prefix? string-ref string-remove
          string-replace string-replicate string-segment string-set! string-skip
          string-skip-right string-span string-split string-suffix-length string-suffix?
          string-tabulate string-take string-take-right string-take-while string-take-while-right
          string-trim string-trim-both string-trim-right string-unfold string-unfold-right
          string<=? string<? string=? string>=? string>? string? substring vector->string
          write-string)
  (import (scheme base)
          (scheme char)
          (only (foster private primitives) %built-in-value %join-pieces %string-end %wrong-type
                string-contains string-contains-right string-prefix-length string-prefix?
                string-suffix-length string-suffix?))
  (begin
    ;; An error from %string-end names the procedure that it is written in, so each export checks
    ;; its own range before it hands the work to another.
    (define-syntax with-range
      (syntax-rules ()
        ((_ (start end) (string range) body ...)
         (let* ((end (apply %string-end string range))
                (start (if (pair? range) (car range) 0)))
           body ...))))

    (define (first-or options default)
      (if (pair? options) (car options) default))

    (define (all-but-first options)
      (if (pair? options) (cdr options) '()))

    (define (check-count who count least)
      (unless (and (exact-integer? count) (>= count least))
        (error (string-append who ": expected an exact integer of at least "
                              (number->string least) ", got")
               count)))

    ;; SRFI 14's char-set? and char-set-contains?, as a pair. They are fetched at the first need,
    ;; since an import would load that library for programs that have no sets.
    (define set-procedures #f)

    (define (set->predicate who set)
      (unless set-procedures
        (set! set-procedures (cons (%built-in-value "(srfi 14)" "char-set?")
                                   (%built-in-value "(srfi 14)" "char-set-contains?"))))
      (let ((set? (car set-procedures)) (contains? (cdr set-procedures)))
        (unless (set? set) (%wrong-type who "a predicate, a character or a set of characters" set))
        (lambda (char) (contains? set char))))

    (define (as-predicate who criterion)
      (cond ((procedure? criterion) criterion)
            ((char? criterion) (lambda (char) (eqv? char criterion)))
            (else (set->predicate who criterion))))

    (define (negation who criterion)
      (let ((predicate (as-predicate who criterion)))
        (lambda (char) (not (predicate char)))))

    ;;; Predicates

    (define (string-null? string)
      "Whether the string is empty."
      (zero? (string-length string)))

    (define (string-every predicate string . range)
      "#f if the predicate fails for a character, and otherwise its last value or #t."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-every predicate)))
          (or (= start end)
              (let ask ((i start))
                (if (= i (- end 1))
                    (holds? (string-ref string i))
                    (and (holds? (string-ref string i)) (ask (+ i 1)))))))))

    (define (string-any predicate string . range)
      "The predicate's first true value for a character, or #f."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-any predicate)))
          (and (< start end)
               (let ask ((i start))
                 (if (= i (- end 1))
                     (holds? (string-ref string i))
                     (or (holds? (string-ref string i)) (ask (+ i 1)))))))))

    ;;; Constructors

    (define (string-tabulate procedure length)
      "A new string of what the procedure gives for each index below the length."
      (check-count "string-tabulate" length 0)
      (do ((i (- length 1) (- i 1)) (pieces '() (cons (procedure i) pieces)))
          ((< i 0) (%join-pieces pieces))))

    ;; The last piece comes first.
    (define (unfold-pieces stop? mapper successor seed options)
      (let gather ((seed seed) (pieces (list (first-or options ""))))
        (if (stop? seed)
            (cons ((first-or (all-but-first options) (lambda (seed) "")) seed) pieces)
            (let ((pieces (cons (mapper seed) pieces)))
              (gather (successor seed) pieces)))))

    (define (string-unfold stop? mapper successor seed . options)
      "Joins what mapper makes of each seed until stop? holds. With [base make-final], base comes
first, and what make-final makes of the last seed comes last."
      (%join-pieces (reverse (unfold-pieces stop? mapper successor seed options))))

    (define (string-unfold-right stop? mapper successor seed . options)
      "Like string-unfold, but builds the string from right to left."
      (%join-pieces (unfold-pieces stop? mapper successor seed options)))

    (define (reverse-list->string chars)
      "A new string of the list's characters, in reverse order."
      (list->string (reverse chars)))

    ;;; Selection

    (define (string-take string count)
      "A new string of the first characters."
      (string-copy string 0 (%string-end string 0 count)))

    (define (string-drop string count)
      "A new string of all but the first characters."
      (string-copy string (%string-end string 0 count)))

    (define (string-take-right string count)
      "A new string of the last characters."
      (let ((count (%string-end string 0 count)))
        (string-copy string (- (string-length string) count))))

    (define (string-drop-right string count)
      "A new string of all but the last characters."
      (let ((count (%string-end string 0 count)))
        (string-copy string 0 (- (string-length string) count))))

    (define (padding who length options)
      (check-count who length 0)
      (make-string length (first-or options #\space)))

    (define (string-pad string length . options)
      "A new string of that length, padded or cut on the left. The options are [char start end]."
      (with-range (start end) (string (all-but-first options))
        (let* ((padded (padding "string-pad" length options))
               (kept (min length (- end start))))
          (string-copy! padded (- length kept) string (- end kept) end)
          padded)))

    (define (string-pad-right string length . options)
      "A new string of that length, padded or cut on the right. The options are [char start end]."
      (with-range (start end) (string (all-but-first options))
        (let ((padded (padding "string-pad-right" length options)))
          (string-copy! padded 0 string start (min end (+ start length)))
          padded)))

    (define (string-replace string replacement start end . range)
      "A new string with the replacement, or its [start end], in the place of start up to end."
      (%string-end string start end)
      (apply %string-end replacement range)
      (string-append (string-copy string 0 start)
                     (apply string-copy replacement range)
                     (string-copy string end)))

    ;;; Searching

    ;; Where the run of characters that satisfy the predicate ends, from the left and the right.
    (define (skip string predicate start end)
      (if (and (< start end) (predicate (string-ref string start)))
          (skip string predicate (+ start 1) end)
          start))

    (define (skip-right string predicate start end)
      (if (and (< start end) (predicate (string-ref string (- end 1))))
          (skip-right string predicate start (- end 1))
          end))

    (define (string-skip string predicate . range)
      "The index of the first character that fails the predicate, or #f."
      (with-range (start end) (string range)
        (let ((stop (skip string (as-predicate 'string-skip predicate) start end)))
          (and (< stop end) stop))))

    (define (string-skip-right string predicate . range)
      "The index of the last character that fails the predicate, or #f."
      (with-range (start end) (string range)
        (let ((stop (skip-right string (as-predicate 'string-skip-right predicate) start end)))
          (and (> stop start) (- stop 1)))))

    (define (string-index string predicate . range)
      "The index of the first character that satisfies the predicate, or #f."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-index predicate)))
          (let search ((i start))
            (and (< i end) (if (holds? (string-ref string i)) i (search (+ i 1))))))))

    (define (string-index-right string predicate . range)
      "The index of the last character that satisfies the predicate, or #f."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-index-right predicate)))
          (let search ((i (- end 1)))
            (and (>= i start) (if (holds? (string-ref string i)) i (search (- i 1))))))))

    (define (string-take-while string predicate . range)
      "The longest prefix whose characters satisfy the predicate."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-take-while predicate)))
          (string-copy string start (skip string holds? start end)))))

    (define (string-take-while-right string predicate . range)
      "The longest suffix whose characters satisfy the predicate."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-take-while-right predicate)))
          (string-copy string (skip-right string holds? start end) end))))

    (define (string-drop-while string predicate . range)
      "What follows the longest prefix whose characters satisfy the predicate."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-drop-while predicate)))
          (string-copy string (skip string holds? start end) end))))

    (define (string-drop-while-right string predicate . range)
      "What precedes the longest suffix whose characters satisfy the predicate."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-drop-while-right predicate)))
          (string-copy string start (skip-right string holds? start end)))))

    (define (string-span string predicate . range)
      "Two values: the longest prefix whose characters satisfy the predicate, and the rest."
      (with-range (start end) (string range)
        (let ((stop (skip string (as-predicate 'string-span predicate) start end)))
          (values (string-copy string start stop) (string-copy string stop end)))))

    (define (string-break string predicate . range)
      "Two values: the longest prefix whose characters fail the predicate, and the rest."
      (with-range (start end) (string range)
        (string-span string (negation 'string-break predicate) start end)))

    (define (trimmed-by who options)
      (as-predicate who (first-or options char-whitespace?)))

    (define (string-trim string . options)
      "A new string without the white space on the left. The options are [predicate start end]."
      (with-range (start end) (string (all-but-first options))
        (string-copy string (skip string (trimmed-by 'string-trim options) start end) end)))

    (define (string-trim-right string . options)
      "A new string without the white space on the right. The options are [predicate start end]."
      (with-range (start end) (string (all-but-first options))
        (let ((unwanted? (trimmed-by 'string-trim-right options)))
          (string-copy string start (skip-right string unwanted? start end)))))

    (define (string-trim-both string . options)
      "A new string without the white space at its ends. The options are [predicate start end]."
      (with-range (start end) (string (all-but-first options))
        (let* ((unwanted? (trimmed-by 'string-trim-both options))
               (first (skip string unwanted? start end)))
          (string-copy string first (skip-right string unwanted? first end)))))

    ;;; Concatenation

    (define (string-concatenate strings)
      "A new string of the list's strings, in order."
      (%join-pieces strings))

    (define (string-concatenate-reverse strings . options)
      "Joins the list's strings from last to first, and then [final end]: final, up to end."
      (let* ((final (first-or options ""))
             (end (apply %string-end final 0 (all-but-first options))))
        (%join-pieces (reverse (cons (string-copy final 0 end) strings)))))

    (define (check-grammar who grammar empty?)
      (unless (memq grammar '(infix strict-infix prefix suffix))
        (error (string-append who ": expected infix, strict-infix, prefix or suffix, got") grammar))
      (when (and empty? (eq? grammar 'strict-infix))
        (error (string-append who ": the grammar strict-infix refuses empty input"))))

    (define (string-join strings . options)
      "Joins the list's strings. The options are [delimiter grammar], a space and infix by default."
      (let ((delimiter (first-or options " "))
            (grammar (first-or (all-but-first options) 'infix)))
        (check-grammar "string-join" grammar (null? strings))
        (do ((rest (reverse strings) (cdr rest))
             (pieces (if (eq? grammar 'suffix) (list delimiter) '())
                     (cons delimiter (cons (car rest) pieces))))
            ((null? rest)
             (%join-pieces (if (eq? grammar 'prefix) pieces (all-but-first pieces)))))))

    ;;; Folding

    (define (string-fold kons seed string . range)
      "Calls kons with each character from the left, and the result so far."
      (with-range (start end) (string range)
        (do ((i start (+ i 1)) (seed seed (kons (string-ref string i) seed)))
            ((= i end) seed))))

    (define (string-fold-right kons seed string . range)
      "Calls kons with each character from the right, and the result so far."
      (with-range (start end) (string range)
        (do ((i (- end 1) (- i 1)) (seed seed (kons (string-ref string i) seed)))
            ((< i start) seed))))

    (define (string-count string predicate . range)
      "The number of characters that satisfy the predicate."
      (with-range (start end) (string range)
        (let ((holds? (as-predicate 'string-count predicate)))
          (string-fold (lambda (char count) (if (holds? char) (+ count 1) count)) 0
                       string start end))))

    (define (kept-characters keep? string start end)
      (list->string
       (string-fold-right (lambda (char kept) (if (keep? char) (cons char kept) kept)) '()
                          string start end)))

    ;; A draft of SRFI 13 had the string first, and much code still does.
    (define (swapped? predicate string)
      (and (string? predicate) (not (string? string))))

    (define (string-filter predicate string . range)
      "A new string of the characters that satisfy the predicate."
      (if (swapped? predicate string)
          (apply string-filter string predicate range)
          (with-range (start end) (string range)
            (kept-characters (as-predicate 'string-filter predicate) string start end))))

    (define (string-remove predicate string . range)
      "A new string of the characters that fail the predicate."
      (if (swapped? predicate string)
          (apply string-remove string predicate range)
          (with-range (start end) (string range)
            (kept-characters (negation 'string-remove predicate) string start end))))

    ;;; Replication and splitting

    (define (string-replicate string from to . range)
      "The part between the indexes from and to of the string, repeated without end both ways."
      (with-range (start end) (string range)
        (unless (and (exact-integer? from) (exact-integer? to) (<= from to))
          (error "string-replicate: expected two indexes in order, got" from to))
        (when (and (= start end) (< from to))
          (error "string-replicate: expected some characters to repeat, got none"))
        (let ((result (make-string (- to from))))
          (do ((i from (+ i 1)))
              ((= i to) result)
            (string-set! result (- i from)
                         (string-ref string (+ start (modulo i (- end start)))))))))

    (define (string-segment string size)
      "A list of the string's consecutive parts of that size. The last may be shorter."
      (check-count "string-segment" size 1)
      (let ((end (string-length string)))
        (do ((start 0 (+ start size))
             (parts '() (cons (string-copy string start (min end (+ start size))) parts)))
            ((>= start end) (reverse parts)))))

    ;; The last field comes first.
    (define (fields-of string delimiter limit start end)
      (define (next-delimiter start)
        (if (string-null? delimiter)
            (and (< (+ start 1) end) (+ start 1))
            (string-contains string delimiter start end)))
      (let split ((start start) (splits 0) (fields '()))
        (let ((stop (and (not (eqv? splits limit)) (next-delimiter start))))
          (if stop
              (split (+ stop (string-length delimiter))
                     (+ splits 1)
                     (cons (string-copy string start stop) fields))
              (cons (string-copy string start end) fields)))))

    (define (string-split string delimiter . options)
      "A list of the parts between the delimiters. The options are [grammar limit start end]."
      (let ((grammar (first-or options 'infix))
            (limit (first-or (all-but-first options) #f))
            (range (all-but-first (all-but-first options))))
        (define (without-empty-end side fields)
          (if (and (eq? grammar side) (string-null? (car fields))) (cdr fields) fields))
        (when limit (check-count "string-split" limit 0))
        (with-range (start end) (string range)
          (check-grammar "string-split" grammar (= start end))
          (if (= start end)
              '()
              (let ((fields (fields-of string delimiter limit start end)))
                (without-empty-end 'prefix (reverse (without-empty-end 'suffix fields))))))))))
