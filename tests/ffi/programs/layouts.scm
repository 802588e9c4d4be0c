;;; layouts.scm c | facts
;;; Makes up structs and unions. It prints either a C program that describes them, or what that
;;; program should print.
(import (scheme base) (scheme cxr) (scheme process-context) (scheme write) (srfi 1) (foster ffi)
        (native differential random))

(seed! 1)

(define (text . pieces)
  (let ((port (open-output-string)))
    (for-each (lambda (piece) (display piece port)) pieces)
    (get-output-string port)))

(define (say . pieces)
  (write-string (apply text pieces))
  (newline))

;;; The types

(define preamble
  "typedef enum { A, B, C } choice; typedef enum { M = -1, N } sign;
   typedef int int8a __attribute__((aligned(8))); typedef long long long2a __attribute__((aligned(2)));")
(c-declare preamble)

(define integers '("char" "signed char" "unsigned char" "short" "unsigned short" "int" "unsigned" "long"
                   "long long" "unsigned long long" "choice" "sign"))
(define others '("float" "double" "long double" "void *" "_Bool" "double _Complex" "int8a" "long2a"))

(define (attributes)
  (text (if (one-in? 8) " __attribute__((packed))" "")
        (if (one-in? 10) (text " __attribute__((aligned(" (pick '(1 2 4 8 16 32)) ")))") "")))

;; A member is the list of its declaration, its name or #f, and whether it is a bit-field.
(define (bit-field name)
  (let* ((type (pick integers))
         (bits (* 8 (c-sizeof type)))
         (named? (not (one-in? 5)))
         (width (if (and (not named?) (one-in? 2)) 0 (+ 1 (random (pick (list 7 bits)))))))
    (list (text type " " (if named? name "") " : " width
                (if (one-in? 10) " __attribute__((packed))" "") ";")
          (and named? name)
          #t)))

(define (whole-member name earlier)
  (let ((type (if (and (pair? earlier) (one-in? 6)) (pick earlier) (pick (append integers others)))))
    (list (text type " " name (if (and (one-in? 6) (not (equal? type "int8a"))) "[3]" "")
                (attributes) ";")
          name #f)))

(define-record-type aggregate
  (make-aggregate name type declaration members)
  #f
  (name name)
  (type type)
  (declaration declaration)
  (members members))

(define (random-aggregate number earlier)
  (let* ((name (text "s" number))
         (keyword (if (one-in? 6) "union" "struct"))
         (has-bit-fields? (not (one-in? 3)))
         (members (append (list-tabulate (random 8)
                                         (lambda (i)
                                           (if (and has-bit-fields? (not (one-in? 3)))
                                               (bit-field (text "m" i))
                                               (whole-member (text "m" i) earlier))))
                          (list (whole-member "last" '())))))
    (make-aggregate name
                    (text keyword " " name)
                    (text "#pragma pack(push" (if (one-in? 4) (text ", " (pick '(1 2 4 8))) "") ")\n"
                          keyword " " name " { " (apply text (map car members)) " }" (attributes) ";\n"
                          "#pragma pack(pop)")
                    (filter cadr members))))

(define aggregates
  (let next ((number 0) (made '()) (small '()))
    (if (= number 400)
        (reverse made)
        (let ((new (random-aggregate number small)))
          (c-declare (declaration new))
          (next (+ number 1) (cons new made)
                (if (<= (c-sizeof (type new)) 32) (cons (type new) small) small))))))

;;; Their descriptions. A bit-field's is its sign, the bytes after it is set among zeroes, and the bytes
;;; after its lowest bit is cleared among ones.

(define (print-program)
  (say "#include <stddef.h>\n#include <stdio.h>\n#include <string.h>\n" preamble)
  (say "static void show(const void *object, size_t size) {
          for (size_t i = 0; i < size; i++) printf(\" %d\", ((const unsigned char *)object)[i]);
        }
        #define BITS(name, type, member) { type x; memset(&x, 255, sizeof x); __typeof__(x.member + 0) ones = x.member; \\
          printf(name \" %s\", ones < 0 ? \"signed\" : \"unsigned\"); \\
          memset(&x, 0, sizeof x); x.member = ones; show(&x, sizeof x); \\
          memset(&x, 255, sizeof x); x.member = ones - (ones > 0); show(&x, sizeof x); puts(\"\"); }")
  (for-each (lambda (each) (say (declaration each))) aggregates)
  (say "int main(void) {")
  (for-each (lambda (each)
              (say "printf(\"" (name each) " size %d alignment %d\\n\", (int)sizeof(" (type each)
                   "), (int)offsetof(struct { char c; "
                   (type each) " x; }, x));")
              (for-each (lambda (member)
                          (if (caddr member)
                              (say "BITS(\"" (name each) " " (cadr member) "\", " (type each) ", "
                                   (cadr member) ")")
                              (say "printf(\"" (name each) " " (cadr member)
                                   " at %d\\n\", (int)offsetof(" (type each) ", "
                                   (cadr member) "));")))
                        (members each)))
            aggregates)
  (say "}"))

(define (filled type byte)
  (let ((object (c-new type)))
    (do ((i 0 (+ i 1))) ((= i (c-sizeof type)) object)
      (c-set! (c-cast "unsigned char *" object) i byte))))

(define (bytes-after-storing type byte member value)
  (let ((object (filled type byte)))
    (c-set! object member value)
    (apply text (list-tabulate (c-sizeof type)
                               (lambda (i) (text " " (c-ref (c-cast "unsigned char *" object) i)))))))

(define (bit-field-facts type member)
  (let ((ones (c-ref (filled type 255) member)))
    (text (if (negative? ones) " signed" " unsigned")
          (bytes-after-storing type 0 member ones)
          (bytes-after-storing type 255 member (if (negative? ones) ones (- ones 1))))))

(define (print-facts each)
  (say (name each) " size " (c-sizeof (type each)) " alignment " (c-alignof (type each)))
  (for-each (lambda (member)
              (let ((symbol (string->symbol (cadr member))))
                (say (name each) " " symbol
                     (if (caddr member)
                         (bit-field-facts (type each) symbol)
                         (text " at " (c-offsetof (type each) symbol))))))
            (members each)))

(if (equal? (cadr (command-line)) "c") (print-program) (for-each print-facts aggregates))
