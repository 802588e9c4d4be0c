;;; The world from which refusals.image was saved, by the release that wrote version 1. That release had
;;; one scope of C names, and refused bit-fields. Neither this file nor that image may ever change.
(import (scheme base) (foster ffi) (foster image))

(guard (refusal (#t #f))
  (c-declare "typedef short before; struct flags { unsigned a : 1; }; typedef char after;"))
(c-declare "struct flags { before whole[3]; }; typedef long long after;")

(define-library (declarer)
  (export flags-type)
  (import (scheme base) (foster ffi))
  (begin (c-declare "struct holder { struct flags inner[2]; };")
         (define flags-type (c-type "struct flags"))))

(define-library (user)
  (export sizes)
  (import (scheme base) (foster ffi))
  (begin (define (sizes) (map c-sizeof '("before" "struct flags" "after" "struct holder")))))

(import (declarer) (user))
(save-image "refusals.image")
