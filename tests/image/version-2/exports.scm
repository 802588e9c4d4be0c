;;; The world from which exports.image was saved, on x86-64, by the host in tests/image/exports.c.
;;; Neither this file nor that image may ever change.
(import (host api))

(define-library (user)
  (export scaled (rename add plus))
  (import (scheme base) (host api))
  (begin (define (scaled n) (add n limit))))
(import (user))

(define kept (list add defined-add))
