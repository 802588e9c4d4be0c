;;; Generators of numbers, of a collection's elements, and of what a coroutine yields.

(define (list->generator items)
  "A generator of the list's elements."
  (unless (or (pair? items) (null? items)) (%wrong-type 'list->generator "a list" items))
  (lambda ()
    (let ((rest items))
      (cond ((pair? rest)
             (set! items (cdr rest))
             (car rest))
            ((null? rest) (eof-object))
            (else (%wrong-type 'list->generator "a list that ends in ()" rest))))))

(define (generator . items)
  "A generator of the arguments."
  (list->generator items))

(define (circular-generator item . more)
  "A generator that repeats the arguments for ever."
  (let ((items (cons item more)))
    (set-cdr! (list-tail items (length more)) items)
    (list->generator items)))

;;; Numbers

;; The start, made inexact if the step is.
(define (first-number who start step)
  (unless (number? start) (%wrong-type who "a number" start))
  (unless (number? step) (%wrong-type who "a number" step))
  (if (exact? step) start (inexact start)))

(define make-iota-generator
  (case-lambda
    ((count)
     "A generator of so many numbers, from start or 0, which increase by step or 1."
     (make-iota-generator count 0 1))
    ((count start) (make-iota-generator count start 1))
    ((count start step)
     (check-count 'make-iota-generator count)
     (let ((next (first-number 'make-iota-generator start step)))
       (lambda ()
         (if (> count 0)
             (let ((number next))
               (set! count (- count 1))
               (set! next (+ number step))
               number)
             (eof-object)))))))

(define make-range-generator
  (case-lambda
    ((start)
     "A generator of numbers from start, which increase by step or 1, while they are less than \
      end. With no end it is endless."
     (let ((next (first-number 'make-range-generator start 1)))
       (lambda ()
         (let ((number next))
           (set! next (+ number 1))
           number))))
    ((start end) (make-range-generator start end 1))
    ((start end step)
     (for-each (lambda (number)
                 (unless (real? number) (%wrong-type 'make-range-generator "a real number" number)))
               (list start end step))
     (let ((next (first-number 'make-range-generator start step)))
       (lambda ()
         (let ((number next))
           (cond ((< number end)
                  (set! next (+ number step))
                  number)
                 (else (eof-object)))))))))

;;; Sequences

;; Defines a procedure of a sequence and two optional indexes, which it checks.
(define-syntax define-over-range
  (syntax-rules ()
    ((_ (name items start end) (type? description size-of) documentation body)
     (define name
       (let ((size (lambda (items)
                     (if (type? items) (size-of items) (%wrong-type 'name description items)))))
         (case-lambda
           ((items) documentation (name items 0 (size items)))
           ((items start) (name items start (size items)))
           ((items start end)
            (check-index 'name start 0 (size items))
            (check-index 'name end start (size items))
            body)))))))

(define-syntax ascending
  (syntax-rules ()
    ((_ ref items start end)
     (lambda ()
       (let ((index start))
         (cond ((< index end)
                (set! start (+ index 1))
                (ref items index))
               (else (eof-object))))))))

(define-over-range (vector->generator vector start end) (vector? "a vector" vector-length)
  "A generator of the vector's elements, from start up to end."
  (ascending vector-ref vector start end))

(define-over-range (string->generator string start end) (string? "a string" string-length)
  "A generator of the string's characters, from start up to end."
  (ascending string-ref string start end))

(define-over-range (bytevector->generator bytevector start end)
  (bytevector? "a bytevector" bytevector-length)
  "A generator of the bytevector's bytes, from start up to end."
  (ascending bytevector-u8-ref bytevector start end))

(define-over-range (reverse-vector->generator vector start end) (vector? "a vector" vector-length)
  "A generator of the vector's elements, from the one before end down to start."
  (lambda ()
    (let ((index (- end 1)))
      (cond ((>= index start)
             (set! end index)
             (vector-ref vector index))
            (else (eof-object))))))

(define (make-unfold-generator stop? mapper successor seed)
  "A generator of (mapper seed) for each seed that successor makes, until stop? is true of one."
  (check-procedures 'make-unfold-generator stop? mapper successor)
  (let ((stopped? #f))
    (lambda ()
      (cond ((or stopped? (stop? seed))
             (set! stopped? #t)
             (eof-object))
            (else (let ((item (mapper seed)))
                    (set! seed (successor seed))
                    item))))))

;;; Coroutines

;; The coroutine is the body of a reset, and not a full continuation, so that any callback on any
;; thread can resume it. Other resets may lie between that one and a call of yield, such as another
;; coroutine's. So yield suspends one after another, until it has suspended its own. Each reset
;; has only its own winds, and that is how yield tells.
(define (make-coroutine-generator procedure)
  "A generator that calls (procedure yield), and returns each item that is given to yield. It ends \
   when the procedure returns or is left. Any thread may call it, one at a time."
  (define running? #f)
  (define own-winds #f)
  (define (in-own-reset? winds)
    (and (pair? winds) (or (eq? winds own-winds) (in-own-reset? (cdr winds)))))
  (define (yield item)
    (cond ((in-own-reset? (%winds))
           (%suspend (lambda (k)
                       (set! resume k)
                       (set! running? #f)
                       item)))
          (running? (%suspend (lambda (k) (k (yield item)))))
          (else (error 'make-coroutine-generator "yield was called outside its coroutine"))))
  (define (run)
    (dynamic-wind (lambda () #f)
                  (lambda ()
                    (set! own-winds (%winds))
                    (procedure yield))
                  (lambda ()
                    (set! resume #f)
                    (set! running? #f)))
    (eof-object))
  (define resume (lambda (ignored) (call-with-reset run)))
  (check-procedures 'make-coroutine-generator procedure)
  (lambda ()
    (cond (running? (error 'make-coroutine-generator "the generator is already running"))
          (resume (set! running? #t)
                  (resume (if #f #f)))
          (else (eof-object)))))

(define (make-for-each-generator for-each collection)
  "A generator of the items on which (for-each procedure collection) calls its procedure."
  (check-procedures 'make-for-each-generator for-each)
  (make-coroutine-generator (lambda (yield) (for-each yield collection))))
