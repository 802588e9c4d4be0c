;;; SRFI 41's type of streams. A stream holds a promise, which gives it bounded space in iterative
;;; algorithms, and lets threads race to force it.
(define-library (srfi 41 primitive)
  (reaches nothing)
  (export stream-null stream-cons stream? stream-null? stream-pair? stream-car stream-cdr
          stream-lambda)
  (import (foster private primitives)
          (foster private lazy))
  (begin
    ;; The promise gives the empty list, or the pair of an element's promise and a stream.
    (define-record-type stream
      (promise->stream promise)
      stream?
      (promise stream-promise))

    (define (stream->promise object)
      (if (stream? object)
          (stream-promise object)
          (%wrong-type 'stream "a stream as the result of a delayed expression" object)))

    (define-syntax lazy-stream
      (syntax-rules ()
        ((_ expression) (promise->stream (delay-force (stream->promise expression))))))

    (define stream-null (promise->stream (make-promise '())))

    (define-syntax stream-cons
      (syntax-rules ()
        "A stream of the element and then the rest, a stream. Each is evaluated when it is first \
         needed."
        ((_ element rest)
         (promise->stream (make-promise (cons (delay element) (lazy-stream rest)))))))

    (define-syntax stream-lambda
      (syntax-rules ()
        "A procedure that returns a stream at once. Its body, which must give a stream, is \
         evaluated when that is first needed."
        ((_ formals body more ...) (lambda formals (lazy-stream (let () body more ...))))))

    (define (contents object)
      (and (stream? object) (force (stream-promise object))))

    (define (stream-null? object)
      "Whether the object is a stream with no elements."
      (null? (contents object)))

    (define (stream-pair? object)
      "Whether the object is a stream with at least one element."
      (pair? (contents object)))

    (define (first-pair who stream)
      (unless (stream? stream) (%wrong-type who "a stream" stream))
      (let ((found (force (stream-promise stream))))
        (if (pair? found) found (%wrong-type who "a stream that is not empty" stream-null))))

    (define (stream-car stream)
      "The stream's first element."
      (force (car (first-pair 'stream-car stream))))

    (define (stream-cdr stream)
      "The stream of all but the first element."
      (cdr (first-pair 'stream-cdr stream)))))
