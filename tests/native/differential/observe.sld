;;; What generated programs call: to run a procedure on samples, and to print all that it did.
(define-library (native differential observe)
  (export warm probe note bounded redefine! program-environment)
  (import (scheme base) (scheme complex) (scheme eval) (scheme write) (foster control) (foster trace)
          (native differential random) (native differential samples))
  (begin
    (define program-environment (make-parameter #f))
    (define (redefine! form) (eval form (program-environment)))

    ;; Keeps repeated multiplication from making numbers of millions of digits.
    (define-syntax bounded
      (syntax-rules ()
        ((_ expression)
         (let ((z expression))
           (if (or (inexact? z) (and (exact-integer? z) (< -1000000000 z 1000000000))) z (cut-down z))))))

    (define (cut-down z)
      (define (short? q) (< (+ (abs (numerator q)) (denominator q)) #e1e40))
      (if (and (short? (real-part z)) (short? (imag-part z))) z 3))

    ;; The innermost frames that are in the generated program, whose file ends in ".generated". Those
    ;; past a built-in procedure's frame are in one string, for differential.sh to leave out.
    (define (places condition)
      (define (place frame) (list (frame-name frame) (frame-line frame) (frame-column frame)))
      (let loop ((frames (condition-trace condition)) (left 6) (is-beyond #f))
        (cond ((or (null? frames) (= left 0)) (if is-beyond '() '("beyond")))
              ((generated? (frame-file (car frames)))
               (cons (place (car frames)) (loop (cdr frames) (- left 1) is-beyond)))
              ((and (not is-beyond) (< left 6) (eq? (frame-kind (car frames)) 'built-in))
               (list (string-append "beyond" (written (loop (cdr frames) left #t)))))
              (else (loop (cdr frames) left is-beyond)))))

    (define (generated? file)
      (let ((start (and file (- (string-length file) (string-length ".generated")))))
        (and start (>= start 0) (string=? (string-copy file start) ".generated"))))

    ;; A copy of limited size, which later mutation does not change and which equal? can compare.
    (define (summary x)
      (define left 80)
      (let copy ((x x))
        (set! left (- left 1))
        (cond ((< left 0) 'more)
              ((number? x) x)
              ((pair? x) (cons (copy (car x)) (copy (cdr x))))
              ((vector? x) (vector-map copy x))
              ((string? x) (string-copy x))
              ((bytevector? x) (bytevector-copy x))
              ((point? x) (list 'point (copy (point-x x)) (copy (point-y x))))
              ((procedure? x) 'procedure)
              ((not (error-object? x)) (if (or (symbol? x) (char? x) (boolean? x) (null? x)) x (written x)))
              ((eq? (error-object-kind x) 'stack-overflow) 'stack-overflow)
              (else (list (error-object-kind x) (error-object-message x)
                          (copy (error-object-irritants x)) (places x))))))

    (define (written x)
      (let ((port (open-output-string)))
        (write x port)
        (get-output-string port)))

    ;; A call's first notes are kept, and then ever fewer.
    (define notes '())
    (define note-count 0)
    (define next-kept 0)

    (define (note x)
      (when (= note-count next-kept)
        (set! notes (cons (summary x) notes))
        (set! next-kept (+ next-kept 1 (quotient next-kept 8))))
      (set! note-count (+ note-count 1))
      x)

    (define (outcome procedure arguments)
      (set! notes '())
      (set! note-count 0)
      (set! next-kept 0)
      (let* ((before (summary arguments))
             (result (guard (condition (#t (list 'raised (summary condition))))
                       (let-values ((results (apply procedure arguments)))
                         (cons 'returned (summary results)))))
             (after (summary arguments)))
        `(,before ,result ,@(if (equal? before after) '() `((changed ,after)))
                  ,@(if (null? notes) '() `((notes ,note-count ,@(reverse notes)))))))

    (define (show name outcome)
      (write (cons name outcome))
      (newline))

    (define (fresh-copy x)
      (cond ((pair? x) (list-copy x))
            ((vector? x) (vector-copy x))
            ((string? x) (string-copy x))
            ((bytevector? x) (bytevector-copy x))
            ((point? x) (point (point-x x) (point-y x)))
            (else x)))

    ;; Makes the procedure hot on a few lists of arguments, and prints an outcome only when it changes.
    (define (warm name procedure seed count kinds)
      (seed! seed)
      (let ((rounds (times 4 (lambda () (cons (map sample kinds) #f)))))
        (do ((i 0 (+ i 1))) ((= i count))
          (let* ((round (list-ref rounds (modulo i 4)))
                 (new (outcome procedure (map fresh-copy (car round)))))
            (unless (equal? new (cdr round))
              (set-cdr! round new)
              (show name new))))))

    ;; Calls the procedure on new samples each time, and prints each outcome.
    (define (probe name procedure seed count kinds)
      (seed! seed)
      (do ((i 0 (+ i 1))) ((= i count))
        (show name (outcome procedure (map sample kinds)))))))
