;;; SRFI 158, generators and accumulators. The closures that it returns use no private procedure of
;;; this library's, so that an image can hold them.
(define-library (srfi 158)
  (reaches nothing)
  (export generator circular-generator make-iota-generator make-range-generator
          make-coroutine-generator list->generator vector->generator reverse-vector->generator
          string->generator bytevector->generator make-for-each-generator make-unfold-generator
          gcons* gappend gflatten ggroup gmerge gmap gcombine gfilter gremove gstate-filter
          gtake gdrop gtake-while gdrop-while gdelete gdelete-neighbor-dups gindex gselect
          generator->list generator->reverse-list generator->vector generator->vector!
          generator->string generator-fold generator-for-each generator-map->list generator-find
          generator-count generator-any generator-every generator-unfold
          make-accumulator count-accumulator list-accumulator reverse-list-accumulator
          vector-accumulator reverse-vector-accumulator vector-accumulator! string-accumulator
          bytevector-accumulator bytevector-accumulator! sum-accumulator product-accumulator)
  (import (scheme base)
          (scheme case-lambda)
          (only (foster control) call-with-reset)
          (only (foster private lists) vector-size)
          (only (foster private primitives) %suspend %winds %wrong-type)
          (only (foster private vectors) check-index))
  (begin
    (define (check-procedures who . objects)
      (for-each (lambda (object)
                  (unless (procedure? object) (%wrong-type who "a procedure" object)))
                objects))

    (define (check-count who count)
      (unless (and (integer? count) (>= count 0))
        (%wrong-type who "a non-negative integer" count)))

    ;; Evaluates the body with the generator's next item, unless it has ended.
    (define-syntax with-next
      (syntax-rules ()
        ((_ (item source) body ...)
         (let ((item (source)))
           (if (eof-object? item) item (let () body ...)))))))
  (include "158/constructors.scm" "158/operations.scm" "158/consumers.scm"))
