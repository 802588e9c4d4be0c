;; One-shot delimited continuations, so that code over an event loop reads from top to bottom.
(define-library (foster control)
  (reaches nothing)
  (import (foster private primitives) (foster private control))
  (export reset shift call-with-reset call-with-shift error-object-kind)
  (begin
    (define (call-with-reset thunk)
      "Calls thunk, whose work a shift may suspend."
      (unless (procedure? thunk) (%wrong-type 'call-with-reset "a procedure" thunk))
      (%delimit thunk))

    (define (call-with-shift receiver)
      "Suspends the work of the innermost reset, which returns what (receiver k) does. Calling k, once and on any thread, resumes the work."
      (unless (procedure? receiver) (%wrong-type 'call-with-shift "a procedure" receiver))
      (%suspend (lambda (k) (%delimit (lambda () (receiver k))))))

    (define-syntax reset
      (syntax-rules ()
        "Evaluates the body as a piece of work that a shift may suspend."
        ((_ body more ...) (call-with-reset (lambda () body more ...)))))

    (define-syntax shift
      (syntax-rules ()
        "Suspends the work of the innermost reset, which returns what this body does. Calling k, \
         once and on any thread, resumes the work."
        ((_ k body more ...) (call-with-shift (lambda (k) body more ...)))))))
