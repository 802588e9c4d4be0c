;;; SRFI 133, the vector library.
(define-library (srfi 133)
  (reaches nothing)
  (export make-vector vector vector-unfold vector-unfold-right vector-copy vector-reverse-copy
          vector-append vector-concatenate vector-append-subvectors
          vector? vector-empty? vector= vector-ref vector-length
          vector-fold vector-fold-right vector-map vector-map! vector-for-each vector-count
          vector-cumulate
          vector-index vector-index-right vector-skip vector-skip-right vector-binary-search
          vector-any vector-every vector-partition
          vector-set! vector-swap! vector-fill! vector-reverse! vector-copy! vector-reverse-copy!
          vector-unfold! vector-unfold-right!
          vector->list reverse-vector->list list->vector reverse-list->vector
          vector->string string->vector)
  (import (foster private primitives)
          (foster private control)
          (foster private lists)
          (foster private vectors))
  (begin
    ;; Defines a procedure whose last arguments are one or more vectors. In its body `size` is the
    ;; shortest one's length, and (call procedure index argument ...) calls the procedure on the
    ;; arguments and then on each vector's element at the index.
    (define-syntax define-over-vectors
      (syntax-rules ()
        ((_ (name parameter ... items) size call documentation body ...)
         (define name
           (case-lambda
             ((parameter ... items)
              documentation
              (let ((size (vector-size 'name items)))
                (let-syntax ((call (syntax-rules ()
                                     ((_ f i argument (... ...))
                                      (f argument (... ...) (vector-ref items i))))))
                  body ...)))
             ((parameter ... items . more)
              (let* ((all (cons items more))
                     (size (shortest-vector 'name all)))
                (let-syntax ((call (syntax-rules ()
                                     ((_ f i argument (... ...))
                                      (apply f argument (... ...) (vector-elements all i))))))
                  body ...))))))))

    ;; Fills the indexes from `first` on, by `step`, until `stop`.
    (define (unfold-into! procedure items first stop step seeds)
      (cond ((null? seeds)
             (do ((i first (+ i step))) ((= i stop))
               (vector-set! items i (procedure i))))
            ((null? (cdr seeds))
             (let loop ((i first) (seed (car seeds)))
               (unless (= i stop)
                 (let-values (((element next) (procedure i seed)))
                   (vector-set! items i element)
                   (loop (+ i step) next)))))
            (else
             (let loop ((i first) (seeds seeds))
               (unless (= i stop)
                 (let-values (((element . next) (apply procedure i seeds)))
                   (vector-set! items i element)
                   (loop (+ i step) next)))))))

    (define (vector-unfold procedure size . seeds)
      "A new vector, filled from the left. (procedure index seed ...) returns an element and the \
       next seeds."
      (let ((items (make-vector size)))
        (unfold-into! procedure items 0 size 1 seeds)
        items))

    (define (vector-unfold-right procedure size . seeds)
      "Like vector-unfold, from the right."
      (let ((items (make-vector size)))
        (unfold-into! procedure items (- size 1) -1 -1 seeds)
        items))

    (define (vector-unfold! procedure items start end . seeds)
      "Like vector-unfold, into the vector from start up to end."
      (let-range 'vector-unfold! (list start end) ((start end items))
        (unfold-into! procedure items start end 1 seeds)))

    (define (vector-unfold-right! procedure items start end . seeds)
      "Like vector-unfold!, from the right."
      (let-range 'vector-unfold-right! (list start end) ((start end items))
        (unfold-into! procedure items (- end 1) (- start 1) -1 seeds)))

    (define (reverse-range! items start end)
      (do ((low start (+ low 1)) (high (- end 1) (- high 1))) ((>= low high))
        (swap! items low high)))

    (define (vector-swap! items i j)
      "Exchanges the elements at two indexes."
      (let ((last (- (vector-size 'vector-swap! items) 1)))
        (swap! items (check-index 'vector-swap! i 0 last) (check-index 'vector-swap! j 0 last))))

    (define (vector-reverse! items . range)
      "Reverses the elements from start up to end, in place."
      (let-range 'vector-reverse! range ((start end items))
        (reverse-range! items start end)))

    (define (vector-reverse-copy items . range)
      "A new vector of the elements from start up to end, in reverse order."
      (let-range 'vector-reverse-copy range ((start end items))
        (let ((copy (vector-copy items start end)))
          (reverse-range! copy 0 (- end start))
          copy)))

    (define (vector-reverse-copy! to at from . range)
      "Like vector-copy!, but the elements arrive in reverse order."
      (let-range 'vector-reverse-copy! range ((start end from))
        (check-room 'vector-reverse-copy! to at (- end start))
        (vector-copy! to at from start end)
        (reverse-range! to at (+ at (- end start)))))

    (define (reverse-vector->list items . range)
      "A new list of the elements from start up to end, in reverse order."
      (let-range 'reverse-vector->list range ((start end items))
        (do ((i start (+ i 1)) (result '() (cons (vector-ref items i) result)))
            ((= i end) result))))

    (define (vector-concatenate vectors)
      "A new vector of the elements of a list of vectors."
      (unless (list? vectors) (%wrong-type 'vector-concatenate "a list" vectors))
      (let ((result (make-vector (do ((rest vectors (cdr rest))
                                      (size 0
                                            (+ size (vector-size 'vector-concatenate (car rest)))))
                                     ((null? rest) size)))))
        (do ((rest vectors (cdr rest)) (at 0 (+ at (vector-length (car rest)))))
            ((null? rest) result)
          (vector-copy! result at (car rest)))))

    (define (vector-append-subvectors . arguments)
      "A new vector of the parts that the arguments give, each as a vector, a start and an end."
      (let loop ((rest arguments) (parts '()))
        (cond ((null? rest) (vector-concatenate (reverse parts)))
              ((or (null? (cdr rest)) (null? (cddr rest)))
               (%wrong-type 'vector-append-subvectors "a vector, a start and an end" rest))
              (else
               (let-range 'vector-append-subvectors (list (cadr rest) (caddr rest))
                          ((start end (car rest)))
                 (loop (cdddr rest) (cons (vector-copy (car rest) start end) parts)))))))

    (define (vector-empty? items)
      "Whether the vector has no elements."
      (= (vector-size 'vector-empty? items) 0))

    (define (vector= same? . vectors)
      "Whether each vector has the length of the next, and elements that are the same by same?."
      (or (null? vectors)
          (let loop ((a (car vectors)) (rest (cdr vectors)))
            (let ((size (vector-size 'vector= a)))
              (or (null? rest)
                  (let ((b (car rest)))
                    (and (= size (vector-size 'vector= b))
                         (let compare ((i 0))
                           (or (= i size)
                               (and (same? (vector-ref a i) (vector-ref b i)) (compare (+ i 1)))))
                         (loop b (cdr rest)))))))))

    (define-over-vectors (vector-fold procedure initial items) size call
      "Calls (procedure result element ...) from the left, starting from initial, and gives the \
       last result."
      (do ((i 0 (+ i 1)) (result initial (call procedure i result)))
          ((= i size) result)))

    (define-over-vectors (vector-fold-right procedure initial items) size call
      "Like vector-fold, from the right."
      (do ((i (- size 1) (- i 1)) (result initial (call procedure i result)))
          ((< i 0) result)))

    (define-over-vectors (vector-map! procedure items) size call
      "Like vector-map, but stores the results in the first vector."
      (do ((i 0 (+ i 1))) ((= i size))
        (vector-set! items i (call procedure i))))

    (define-over-vectors (vector-count test? items) size call
      "The number of indexes at which the elements pass the test."
      (do ((i 0 (+ i 1)) (total 0 (if (call test? i) (+ total 1) total)))
          ((= i size) total)))

    (define (vector-cumulate procedure initial items)
      "A new vector of each result that vector-fold would reach."
      (vector-unfold (lambda (i previous)
                       (let ((result (procedure previous (vector-ref items i))))
                         (values result result)))
                     (vector-size 'vector-cumulate items)
                     initial))

    (define-syntax first-index
      (syntax-rules ()
        ((_ (i first stop step) test)
         (let loop ((i first))
           (cond ((= i stop) #f)
                 (test i)
                 (else (loop (+ i step))))))))

    (define-over-vectors (vector-index test? items) size call
      "The first index at which the elements pass the test, or #f."
      (first-index (i 0 size 1) (call test? i)))

    (define-over-vectors (vector-index-right test? items) size call
      "The last index at which the elements pass the test, or #f."
      (first-index (i (- size 1) -1 -1) (call test? i)))

    (define-over-vectors (vector-skip test? items) size call
      "The first index at which the elements fail the test, or #f."
      (first-index (i 0 size 1) (not (call test? i))))

    (define-over-vectors (vector-skip-right test? items) size call
      "The last index at which the elements fail the test, or #f."
      (first-index (i (- size 1) -1 -1) (not (call test? i))))

    (define (vector-binary-search items value compare)
      "An index in a sorted vector at which (compare element value) is zero, or #f. It is \
       negative for a lesser element."
      (let search ((low 0) (high (vector-size 'vector-binary-search items)))
        (and (< low high)
             (let* ((middle (quotient (+ low high) 2))
                    (order (compare (vector-ref items middle) value)))
               (cond ((zero? order) middle)
                     ((negative? order) (search (+ middle 1) high))
                     (else (search low middle)))))))

    (define-over-vectors (vector-any test? items) size call
      "The first true result of the test, or #f."
      (and (> size 0)
           (let loop ((i 0))
             (if (= (+ i 1) size) (call test? i) (or (call test? i) (loop (+ i 1)))))))

    (define-over-vectors (vector-every test? items) size call
      "#f if any elements fail the test, and else its last result, or #t."
      (or (= size 0)
          (let loop ((i 0))
            (if (= (+ i 1) size) (call test? i) (and (call test? i) (loop (+ i 1)))))))

    (define (vector-partition test? items)
      "Two values: a new vector of the elements that pass the test and then the others, each in \
       order, and the number that passed."
      (let* ((size (vector-size 'vector-partition items))
             (result (make-vector size)))
        (let loop ((i 0) (passed 0))
          (cond ((= i size)
                 (reverse-range! result passed size)
                 (values result passed))
                ((test? (vector-ref items i))
                 (vector-set! result passed (vector-ref items i))
                 (loop (+ i 1) (+ passed 1)))
                (else
                 (vector-set! result (- size 1 (- i passed)) (vector-ref items i))
                 (loop (+ i 1) passed))))))))
