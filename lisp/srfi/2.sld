;;; SRFI 2, and-let*: an `and` that can name its tests' values.
(define-library (srfi 2)
  (reaches nothing)
  (export and-let*)
  (import (scheme base))
  (begin
    (define-syntax and-let*
      (syntax-rules ()
        "(and-let* (clause ...) body ...)\n\
         Takes each clause in turn, binding its variable if it has one, and gives #f at the first \
         that is false. Otherwise it evaluates the body."
        ((_ ()) #t)
        ((_ () body ...) (let () body ...))
        ((_ ((name expression))) (let ((name expression)) name))
        ((_ ((expression))) expression)
        ((_ ((name expression) . claws) body ...)
         (let ((name expression)) (and name (and-let* claws body ...))))
        ((_ ((expression) . claws) body ...) (and expression (and-let* claws body ...)))
        ((_ ((first . rest) . claws) body ...)
         (syntax-error "and-let*: expected (name expression), (expression) or a name, got"
                       (first . rest)))
        ((_ (name . claws) body ...) (and-let* ((name name) . claws) body ...))))))
