;;; Calls C, and lets C call Scheme, with types written as C.
(define-library (foster ffi)
  (reaches everything)
  (import (scheme base) (foster control) (foster private define-c) (foster private primitives))
  (export define-c c-declare c-library c-library? c-function c-variable c-constant
          c-type c-type? c-type-of c-type->string c-sizeof c-alignof c-offsetof
          c-new c-ref c-set! c-address-of c-length c-cast c-pointer? c-pointer=?
          c-string c-bytes c-typed c-va-arg
          c-errno c-errno-set! c-errno-name c-errno-message
          c-callback c-callback? c-callback-release! c-callback-failure c-callback-clear!
          c-callback-dropped c-handle c-handle-ref c-handle-release!
          reset shift call-with-reset call-with-shift)
  (begin
    (define-syntax define-c
      (er-macro-transformer
       (lambda (form rename compare)
         "(define-c clause ... [declarations])\n\
          Defines each constant, function and variable of a header, or of a string of C. The clauses \
          are (header file ...), (library name), (pkg-config package ...), (include-path folder ...), \
          (define macro [value]), (only name ...), (prefix name) and (event-loop name ...)."
         (expand-define-c form rename compare))))))
