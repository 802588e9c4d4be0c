;;; R7RS-large's bytevectors, which are R6RS's. The names that (scheme base) has too are its own
;;; bindings, but for bytevector-copy!.
;;; The core is in runtime/primitives/packed-number.c.
(define-library (scheme bytevector)
  (reaches nothing)
  (export endianness native-endianness
          bytevector? make-bytevector bytevector-length bytevector=? bytevector-fill!
          (rename r6rs-bytevector-copy! bytevector-copy!) bytevector-copy
          bytevector-u8-ref bytevector-u8-set! bytevector-s8-ref bytevector-s8-set!
          bytevector->u8-list u8-list->bytevector
          bytevector-uint-ref bytevector-uint-set! bytevector-sint-ref bytevector-sint-set!
          bytevector->uint-list uint-list->bytevector bytevector->sint-list sint-list->bytevector
          bytevector-u16-ref bytevector-u16-set! bytevector-s16-ref bytevector-s16-set!
          bytevector-u32-ref bytevector-u32-set! bytevector-s32-ref bytevector-s32-set!
          bytevector-u64-ref bytevector-u64-set! bytevector-s64-ref bytevector-s64-set!
          bytevector-u16-native-ref bytevector-u16-native-set!
          bytevector-s16-native-ref bytevector-s16-native-set!
          bytevector-u32-native-ref bytevector-u32-native-set!
          bytevector-s32-native-ref bytevector-s32-native-set!
          bytevector-u64-native-ref bytevector-u64-native-set!
          bytevector-s64-native-ref bytevector-s64-native-set!
          bytevector-ieee-single-ref bytevector-ieee-single-set!
          bytevector-ieee-double-ref bytevector-ieee-double-set!
          bytevector-ieee-single-native-ref bytevector-ieee-single-native-set!
          bytevector-ieee-double-native-ref bytevector-ieee-double-native-set!
          string->utf8 string->utf16 string->utf32 utf8->string utf16->string utf32->string)
  (import (scheme base)
          (scheme case-lambda)
          (foster private surrogates)
          (only (foster private primitives)
                %packed-ref %packed-set! %wrong-type er-macro-transformer
                identifier? identifier->symbol))
  (begin
    ;; The forms of a packed number.
    (define unsigned 0)
    (define signed 1)
    (define floating 2)

    (define native (if (memq 'big-endian (features)) 'big 'little))

    (define (native-endianness)
      "This machine's order of bytes: the symbol big or little."
      native)

    ;; The operand counts by its name, whatever that is bound to where the macro is used.
    (define-syntax endianness
      (er-macro-transformer
       (lambda (form rename compare)
         "(endianness name)\n\
          The symbol big or little, whichever is named."
         (unless (and (list? form) (= (length form) 2) (identifier? (cadr form))
                      (memq (identifier->symbol (cadr form)) '(big little)))
           (error 'endianness "expected big or little, got" (cdr form)))
         (list (rename 'quote) (cadr form)))))

    (define (check-bytevector who obj)
      (unless (bytevector? obj) (%wrong-type who "a bytevector" obj)))

    (define (check-endianness who obj)
      (unless (memq obj '(big little)) (%wrong-type who "big or little as the endianness" obj)))

    (define (bytevector=? bytevector1 bytevector2)
      "Whether the two have the same bytes."
      (check-bytevector 'bytevector=? bytevector1)
      (check-bytevector 'bytevector=? bytevector2)
      (equal? bytevector1 bytevector2))

    ;; runtime/compile/import.c knows it by this name.
    (define (r6rs-bytevector-copy! source source-start target target-start count)
      "Copies count bytes. Where R7RS's bytevector-copy! is imported too, the name means that one."
      (unless (and (exact-integer? source-start) (exact-integer? count))
        (%wrong-type 'bytevector-copy! "an exact start and count" (list source-start count)))
      (bytevector-copy! target target-start source source-start (+ source-start count)))

    (define bytevector-fill!
      (case-lambda
        ((bytevector fill)
         "Stores the fill, from -128 to 255, in each byte from start up to end."
         (bytevector-fill! bytevector fill 0))
        ((bytevector fill start)
         (check-bytevector 'bytevector-fill! bytevector)
         (bytevector-fill! bytevector fill start (bytevector-length bytevector)))
        ((bytevector fill start end)
         (check-bytevector 'bytevector-fill! bytevector)
         (unless (and (exact-integer? fill) (<= -128 fill 255))
           (%wrong-type 'bytevector-fill! "an exact integer from -128 to 255" fill))
         (unless (and (exact-integer? end) (<= 0 end (bytevector-length bytevector)))
           (%wrong-type 'bytevector-fill! "an end within the bytevector" end))
         (unless (and (exact-integer? start) (<= 0 start end))
           (%wrong-type 'bytevector-fill! "a start from 0 to the end" start))
         (do ((byte (modulo fill 256))
              (index start (+ index 1)))
             ((= index end))
           (bytevector-u8-set! bytevector index byte))))))
  (include "bytevector/numbers.scm" "bytevector/strings.scm"))
