;;; SRFI 41, streams. tests/api/sandbox-collections.c has them in bounded space.
(import (scheme base) (scheme eval) (only (srfi 1) every list-tabulate) (srfi 18) (srfi 41)
        (srfi 41 derived) (srfi 41 primitive) (support tap))

(define (test-stream claim items stream)
  (test claim items (stream->list 8 stream)))
(define-syntax streams
  (syntax-rules () ((_ items expression) (test-stream 'expression 'items expression))))

(define (next n) (+ n 1))
(define (fail) (error "forced too soon"))
(define abc (stream 'a 'b 'c))
(define naturals (stream-cons 0 (stream-map next naturals)))

(test '((#t #t #f) (#t #f #t) (#f #f #f))
      (map (lambda (object) (list (stream? object) (stream-null? object) (stream-pair? object)))
           (list stream-null (stream-cons (fail) (fail)) '(1))))
(test "an element is evaluated once" '(1 1)
      (let* ((count 0) (s (stream (begin (set! count (next count)) count))))
        (list (stream-car s) (stream-car s))))
(test-assert "neither stream-cdr nor stream-lambda forces"
             (and (stream? (stream-cdr (stream-cons 1 (fail))))
                  (stream? ((stream-lambda () (fail))))))

(streams (0 1 2 3 4 5 6 7) naturals)
(streams (1 2) (list->stream '(1 2)))
(streams (#\a #\b) (port->stream (open-input-string "ab")))
(streams (1 2 1 2 1 2 1 2) (stream-constant 1 2))
(streams () (stream-constant))
(streams (1 3 5) (stream-take 3 (stream-from 1 2)))
(streams (0 2 4) (stream-range 0 5 2))
(streams (3 2 1) (stream-range 3 0))
(streams () (stream-range 0 1 -1))
(streams (1 2 4) (stream-take 3 (stream-iterate (lambda (n) (* n 2)) 1)))
(streams (0 1 4) (stream-unfold square (lambda (n) (< n 3)) next 0))
(streams () (stream-append))
(streams (a b c 0 1 2 3 4) (stream-append abc stream-null naturals))
(streams (1 2 3) (stream-concat (stream (stream 1 2) (stream) (stream 3))))
(streams (a b c) (stream-take 5 abc))
(streams (1) (stream-take 1 (stream-cons 1 (fail))))
(streams (c) (stream-drop 2 abc))
(streams () (stream-drop 5 abc))
(streams (0 1) (stream-take-while (lambda (n) (< n 2)) naturals))
(streams (2 3) (stream-drop-while odd? (stream 1 2 3)))
(streams (1 3) (stream-filter odd? (stream 1 2 3)))
(streams (1 3 5) (stream-map + (stream 1 2 3) naturals))
(streams ((a 0) (b 1) (c 2)) (stream-zip abc naturals))
(streams (0 1 3 6) (stream-scan + 0 (stream 1 2 3)))
(streams (c b a) (stream-reverse abc))
(streams (2 1) (stream-let down ((n 2)) (if (= n 0) stream-null (stream-cons n (down (- n 1))))))
(test '(((() . a) . b) . c) (stream-fold cons '() abc))
(test '((c 2) (b 1) (a 0) c b a)
      (let ((seen '()))
        (stream-for-each (lambda (item) (set! seen (cons item seen))) abc)
        (stream-for-each (lambda items (set! seen (cons items seen))) abc naturals)
        seen))
(test "elements that are passed over are not forced" '(3 1 1 1)
      (let ((s (stream (fail) 1 (fail))))
        (list (stream-length s) (stream-ref (stream-reverse s) 1) (stream-ref (stream-map * s) 1)
              (stream-ref (stream-append s s) 4))))
(test "stream-unfolds calls its procedure once for each seed" '((1 3 5) (2 4) 6)
      (let ((calls 0))
        (let-values (((odds evens)
                      (stream-unfolds (lambda (n)
                                        (set! calls (next calls))
                                        (cond ((> n 5) (values n '() '()))
                                              ((odd? n) (values (next n) (list n) #f))
                                              (else (values (next n) #f (list n)))))
                                      1)))
          (list (stream->list odds) (stream->list evens) calls))))

(define-stream (quicksort items)
  (define (those keep?) (quicksort (stream-filter keep? (stream-cdr items))))
  (stream-match items
    (() items)
    ((pivot . _) (stream-append (those (lambda (n) (< n pivot)))
                                (stream pivot)
                                (those (lambda (n) (>= n pivot)))))))
(streams (1 1 3 4 5) (quicksort (stream 3 1 4 1 5)))

;;; Comprehensions and patterns

(streams (1) (stream-of 1))
(streams (7 15 31) (stream-of (+ y 6) (x in (stream-range 1 6)) (odd? x) (y is (* x x))))
(streams ((1 2) (1 3) (2 3))
         (stream-of (list i j) (i in (stream-range 1 4)) (j in (stream-range (next i) 4))))
(streams (0 2 4 6 8 10 12 14) (stream-of n (n in naturals) (even? n)))

(define (shape items)
  (stream-match items
    (() 'empty)
    ((x) x)
    ((x y . _) (equal? x y) 'twins)
    ((_ _ z) z)
    ((_ . rest) (stream-pair? (stream-cdr rest)) (stream-car rest))
    (else (stream-length else))))
(test '(empty 1 twins c 1 2) (map shape (list (stream) (stream 1) (stream 1 1 2) abc naturals
                                              (stream 1 2))))
(test "a wildcard forces nothing" 1 (stream-match (stream (fail) 1) ((x) x) ((_ x) x)))

(test "in, is and _ need no import" '(2)
      (eval '(s:stream->list
              (s:stream-of y
                           (x in (s:stream (s:stream unbound 2 unbound)))
                           (y is (s:stream-match x ((_ z _) z)))))
            (environment '(prefix (only (srfi 41) stream stream->list stream-of stream-match) s:))))
(test "a renamed _ is a wildcard too" 2
      (eval '(match (stream unbound 2) ((any z) z))
            (environment '(rename (srfi 41) (stream-match match)) '(rename (scheme base) (_ any)))))

(test-assert "threads that race to force a stream get the same elements"
             (let* ((shared (stream-map (lambda (n) (thread-yield!) (list n)) (stream-range 0 20)))
                    (results (map thread-join!
                                  (list-tabulate 4 (lambda (i)
                                                     (thread-start!
                                                      (make-thread
                                                       (lambda () (stream->list shared)))))))))
               (every (lambda (result) (every eq? result (car results))) results)))

;;; Errors

(test-error "the car of nothing" "stream-car: expected a stream that is not" (stream-car (stream)))
(test-error "a rest that is no stream" "got 2" (stream-null? (stream-cdr (stream-cons 1 2))))
(test-error "past the end" "less than 3, got 3" (stream-ref abc 3))
(test-error "no pattern fits" "matches a pattern" (stream-match abc (() 0)))
(test-error "a nested pattern" "expected an identifier"
            (eval '(stream-match stream-null (((x)) x)) (environment '(srfi 41))))
(test-error "an element that is no stream" "got a" (stream->list (stream-concat abc)))
(for-each (lambda (use) (test-error "an argument is checked at once" "got oops" (use 'oops)))
          (list stream-car stream-cdr list->stream port->stream stream->list stream-append
                stream-concat stream-from stream-length stream-reverse stream-zip
                (lambda (x) (stream->list x abc)) (lambda (x) (stream-take x abc))
                (lambda (x) (stream-drop 1 x)) (lambda (x) (stream-filter x abc))
                (lambda (x) (stream-map + abc x)) (lambda (x) (stream-range 0 x))
                (lambda (x) (stream-ref abc x)) (lambda (x) (stream-scan + 0 x))
                (lambda (x) (stream-iterate x 0)) (lambda (x) (stream-unfolds x 0))
                (lambda (x) (stream-match x (_ 0)))))

(test-end)
