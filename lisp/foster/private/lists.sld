;;; The standard procedures that call a procedure on the elements of lists, vectors and strings.
;;; None changes a result in place, so a continuation may return into them any number of times.
(define-library (foster private lists)
  (export map for-each member assoc vector-map vector-for-each string-map string-for-each
          at-end heads tails vector-size shortest-vector vector-elements)
  (import (foster private primitives)
          (only (foster private control) apply))
  (begin
    ;; The result, once a walk over `whole` has stopped at `rest`, if that is a list's end.
    (define-syntax at-end
      (syntax-rules ()
        ((_ who whole rest result)
         (if (null? rest) result (%wrong-type who "a list" whole)))))

    ;; The first element of each list, or #f if one of them has ended.
    (define (heads who lists)
      (cond ((null? lists) '())
            ((pair? (car lists))
             (let ((others (heads who (cdr lists))))
               (and others (cons (caar lists) others))))
            (else (at-end who (car lists) (car lists) #f))))

    (define (tails lists)
      (if (null? lists) '() (cons (cdar lists) (tails (cdr lists)))))

    (define (check-ends who a rest-a b rest-b)
      (unless (pair? rest-a) (at-end who a rest-a #t))
      (unless (pair? rest-b) (at-end who b rest-b #t)))

    ;; Recursion is the quickest way to map one list. Past a depth of 1,000 the results are gathered
    ;; in reverse instead, so that the stack's limit is no limit on a list's length.
    ;;
    ;; The optimiser copies a clause into map's callers. So the procedure is called in just one place,
    ;; and the first call of `recur` is no tail call, which would take the caller out of a trace.
    (define map
      (case-lambda
        ((procedure items)
         "A list of the results of calling the procedure on the lists' elements, in order, until \
          the shortest list ends."
         (or (and (pair? items)
                  (let recur ((rest items) (room 999) (results '()))
                    (let* ((result (procedure (car rest)))
                           (after (cdr rest)))
                      (cond ((not (pair? after))
                             (at-end 'map items after
                                     (if (null? results)
                                         (cons result '())
                                         (reverse (cons result results)))))
                            ((> room 0) (cons result (recur after (- room 1) '())))
                            (else (when (and (null? results) (not (list? after)))
                                    (%wrong-type 'map "a list" items))
                                  (recur after 0 (cons result results)))))))
             (at-end 'map items items '())))
        ((procedure a b)
         (let loop ((rest-a a) (rest-b b) (results '()))
           (if (and (pair? rest-a) (pair? rest-b))
               (loop (cdr rest-a) (cdr rest-b) (cons (procedure (car rest-a) (car rest-b)) results))
               (begin (check-ends 'map a rest-a b rest-b)
                      (reverse results)))))
        ((procedure items . more)
         (let loop ((lists (cons items more)) (results '()))
           (let ((arguments (heads 'map lists)))
             (if arguments
                 (loop (tails lists) (cons (apply procedure arguments) results))
                 (reverse results)))))))

    (define for-each
      (case-lambda
        ((procedure items)
         "Calls the procedure on the lists' elements, in order, until the shortest list ends."
         (let loop ((rest items))
           (if (pair? rest)
               (begin (procedure (car rest)) (loop (cdr rest)))
               (at-end 'for-each items rest (if #f #f)))))
        ((procedure a b)
         (let loop ((rest-a a) (rest-b b))
           (if (and (pair? rest-a) (pair? rest-b))
               (begin (procedure (car rest-a) (car rest-b)) (loop (cdr rest-a) (cdr rest-b)))
               (begin (check-ends 'for-each a rest-a b rest-b) (if #f #f)))))
        ((procedure items . more)
         (let loop ((lists (cons items more)))
           (let ((arguments (heads 'for-each lists)))
             (when arguments
               (apply procedure arguments)
               (loop (tails lists))))))))

    (define member
      (case-lambda
        ((object items)
         "The first tail whose car is the same as the object, by equal? or by (same? object \
          element), or #f."
         (%member object items))
        ((object items same?)
         (let loop ((rest items))
           (cond ((not (pair? rest)) (at-end 'member items rest #f))
                 ((same? object (car rest)) rest)
                 (else (loop (cdr rest))))))))

    (define assoc
      (case-lambda
        ((key alist)
         "The first pair whose car is the same as the key, by equal? or by (same? key car), or #f."
         (%assoc key alist))
        ((key alist same?)
         (let loop ((rest alist))
           (cond ((not (pair? rest)) (at-end 'assoc alist rest #f))
                 ((not (pair? (car rest)))
                  (%wrong-type 'assoc "a pair in the association list" (car rest)))
                 ((same? key (caar rest)) (car rest))
                 (else (loop (cdr rest))))))))

    (define (vector-size who object)
      (if (vector? object) (vector-length object) (%wrong-type who "a vector" object)))

    (define (string-size who object)
      (if (string? object) (string-length object) (%wrong-type who "a string" object)))

    (define (shortest who size sequences)
      (apply min (map (lambda (sequence) (size who sequence)) sequences)))

    (define (shortest-vector who vectors)
      (shortest who vector-size vectors))

    (define (vector-elements vectors index)
      (map (lambda (items) (vector-ref items index)) vectors))

    (define (string-elements strings index)
      (map (lambda (text) (string-ref text index)) strings))

    ;; Defines a procedure over vectors or strings, for one, two or more of them. `walk` is a macro
    ;; that is given an index variable, its limit, and the call to make for each index. `if-range`
    ;; is a macro like `if`, for whether the arguments after the first sequence are [start end].
    (define-syntax define-indexed
      (syntax-rules ()
        ((_ name walk size ref elements if-range documentation)
         (define name
           (case-lambda
             ((procedure sequence)
              documentation
              (walk i (size 'name sequence) (procedure (ref sequence i))))
             ((procedure a b)
              (if-range (exact-integer? b)
                (name procedure a b (size 'name a))
                (walk i (min (size 'name a) (size 'name b)) (procedure (ref a i) (ref b i)))))
             ((procedure sequence . more)
              (if-range (and (exact-integer? (car more)) (null? (cddr more)))
                (let* ((start (car more)) (end (%string-end sequence start (cadr more))))
                  (walk i (- end start) (procedure (ref sequence (+ start i)))))
                (let ((all (cons sequence more)))
                  (walk i (shortest 'name size all) (apply procedure (elements all i)))))))))))

    ;; Only strings take a range, which SRFI 13 asks for.
    (define-syntax no-range
      (syntax-rules ()
        ((_ range? with-range without-range) without-range)))

    (define-syntax for-effect
      (syntax-rules ()
        ((_ i limit call)
         (let ((end limit))
           (do ((i 0 (+ i 1))) ((= i end)) call)))))

    (define-syntax results-in-reverse
      (syntax-rules ()
        ((_ i limit call)
         (let ((end limit))
           (do ((i 0 (+ i 1)) (results '() (cons call results))) ((= i end) results))))))

    (define-syntax into-vector
      (syntax-rules ()
        ((_ i limit call) (reverse-list->vector (results-in-reverse i limit call)))))

    ;; SRFI 152, whose string-map is this one, lets the procedure return a string too.
    (define (mapped-piece object)
      (if (or (char? object) (string? object))
          object
          (%wrong-type 'string-map "a character or a string from the procedure" object)))

    (define-syntax into-string
      (syntax-rules ()
        ((_ i limit call)
         (%join-pieces (reverse (results-in-reverse i limit (mapped-piece call)))))))

    (define-indexed vector-map into-vector vector-size vector-ref vector-elements no-range
      "A vector of the results of calling the procedure on the vectors' elements, in order, \
       until the shortest ends.")

    (define-indexed vector-for-each for-effect vector-size vector-ref vector-elements no-range
      "Calls the procedure on the vectors' elements, in order, until the shortest ends.")

    (define-indexed string-map into-string string-size string-ref string-elements if
      "A string of the results of calling the procedure on the strings' characters, in order, \
       until the shortest ends. A single string may be followed by [start end].")

    (define-indexed string-for-each for-effect string-size string-ref string-elements if
      "Calls the procedure on the strings' characters, in order, until the shortest ends. A \
       single string may be followed by [start end].")))
