;;; The world from which world.image was saved, on x86-64, with the cc of this folder as CC. It has
;;; every kind of object that version 2 added, and every private name that was frozen with it. Neither
;;; this file, world.h nor that image may ever change. claims.scm says what must hold once it is loaded.
(import (foster ffi))

(define-c (header "world.h"))
(define (binds-late)
  (define-c (header "world.h") (prefix late:))
  late:WORLD_ANSWER)

;;; Scopes

(define-library (small)
  (export make-small small-size)
  (import (scheme base) (foster ffi))
  (begin (c-declare "struct config { char level; }; typedef struct { char bytes[3]; } lent;")
         (define (make-small) (c-new "struct config" '(5)))
         (define (small-size) (c-sizeof "struct config"))))

(define-library (borrower)
  (export borrowed-size)
  (import (scheme base) (foster ffi))
  (begin (c-declare "struct outer { struct config inner[2]; };")
         (define (borrowed-size) (c-sizeof "struct outer"))))

(define-library (large)
  (export large-sizeof large-type)
  (import (scheme base) (foster ffi))
  (begin (c-declare "struct config { void *places[9]; };")
         (define large-sizeof c-sizeof)
         (define large-type (c-type "struct config"))))

(import (small) (borrower) (large))
(guard (refusal (#t #f)) (c-declare "enum { BEFORE = 1 }; mystery after;"))

;;; Types

(define types
  (map c-type '("unsigned short" "FILE *" "const struct world_flags *" "union undefined *" "long[3]" "int[]"
                "int(const char *, ...)" "double _Complex" "float __attribute__((vector_size(16)))"
                "union { char a; short b : 9; }")))
(define aligned (c-type "char __attribute__((aligned(32)))"))
(define packed (c-type "struct { char c; void *p; _Alignas(2) char d; } __attribute__((packed))"))
(define in-passing (c-type "struct passing { char a, b; }"))
