;;; A library's macro stays one macro, for all its importers, when an image is loaded over it.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster image)
        (support tap))

(define path (string-append (get-environment-variable "TEST_TMPDIR") "/macros.image"))

(define (evaluate form) (eval form (interaction-environment)))

(define (define-version number)
  (evaluate `(define-library (numbered)
               (export version)
               (import (scheme base))
               (begin (define hidden ,number)
                      (define-syntax version (syntax-rules () ((_) (list ,number hidden))))))))

(define-version 1)
(evaluate '(import (numbered)))
(evaluate '(define-library (relay) (export version) (import (numbered))))
(save-image path)

(define-version 2)
(evaluate '(import (rename (numbered) (version later-version))))
(load-image path)
(test "a load gives importers the image's macro" '((1 1) (1 1))
      (evaluate '(list (version) (later-version))))

(define-version 3)
(test "a reload after that reaches them" '((3 3) (3 3))
      (evaluate '(list (version) (later-version))))
(test "and reaches a library that exports the macro again" '(3 3)
      (eval '(version) (environment '(relay))))

(test-end)
