;;; The accessors of packed integers and floats, and conversions from and to lists of them.

(define (bytevector-s8-ref bytevector index)
  "The byte at the index, as an integer from -128 to 127."
  (%packed-ref 'bytevector-s8-ref signed 1 'big bytevector index))

(define (bytevector-s8-set! bytevector index n)
  "Stores an integer from -128 to 127 at the index."
  (%packed-set! 'bytevector-s8-set! signed 1 'big bytevector index n))

(define (bytevector-uint-ref bytevector index endianness size)
  "The unsigned integer of size bytes at the index."
  (%packed-ref 'bytevector-uint-ref unsigned size endianness bytevector index))

(define (bytevector-sint-ref bytevector index endianness size)
  "The two's complement integer of size bytes at the index."
  (%packed-ref 'bytevector-sint-ref signed size endianness bytevector index))

(define (bytevector-uint-set! bytevector index n endianness size)
  "Stores n at the index, as an unsigned integer of size bytes."
  (%packed-set! 'bytevector-uint-set! unsigned size endianness bytevector index n))

(define (bytevector-sint-set! bytevector index n endianness size)
  "Stores n at the index, as a two's complement integer of size bytes."
  (%packed-set! 'bytevector-sint-set! signed size endianness bytevector index n))

;; Defines the four accessors of a type, such as bytevector-u16-ref and bytevector-u16-native-set!.
(define-syntax define-accessors
  (er-macro-transformer
   (lambda (use rename compare)
     (define (accessors type form size description)
       (define (accessor suffix formals primitive order . words)
         (let ((name (string->symbol (string-append "bytevector-" type suffix))))
           `(define (,name ,@formals ,@(if (eq? order 'endianness) '(endianness) '()))
              ,(apply string-append words)
              (,primitive ',name ,form ,size ,order ,@formals))))
       `(begin
          ,(accessor "-ref" '(bytevector index) '%packed-ref 'endianness
                     "The " description " at the index.")
          ,(accessor "-native-ref" '(bytevector index) '%packed-ref 'native
                     "The " description " at the index, in this machine's order of bytes.")
          ,(accessor "-set!" '(bytevector index n) '%packed-set! 'endianness
                     "Stores n as the " description " at the index.")
          ,(accessor "-native-set!" '(bytevector index n) '%packed-set! 'native
                     "Stores n as the " description
                     " at the index, in this machine's order of bytes.")))
     (apply accessors (cdr use)))))

(define-accessors "u16" unsigned 2 "unsigned 16-bit integer")
(define-accessors "s16" signed 2 "signed 16-bit integer")
(define-accessors "u32" unsigned 4 "unsigned 32-bit integer")
(define-accessors "s32" signed 4 "signed 32-bit integer")
(define-accessors "u64" unsigned 8 "unsigned 64-bit integer")
(define-accessors "s64" signed 8 "signed 64-bit integer")
(define-accessors "ieee-single" floating 4 "IEEE 754 single")
(define-accessors "ieee-double" floating 8 "IEEE 754 double")

(define (check-layout who endianness size)
  (check-endianness who endianness)
  (unless (and (exact-integer? size) (positive? size))
    (%wrong-type who "a positive exact integer as the size" size)))

(define (unpack who form bytevector endianness size)
  (check-bytevector who bytevector)
  (check-layout who endianness size)
  (unless (zero? (remainder (bytevector-length bytevector) size))
    (%wrong-type who "a size that divides the bytevector's length" size))
  (do ((index (- (bytevector-length bytevector) size) (- index size))
       (integers '() (cons (%packed-ref who form size endianness bytevector index) integers)))
      ((negative? index) integers)))

(define (pack who form integers endianness size)
  (unless (list? integers) (%wrong-type who "a list" integers))
  (check-layout who endianness size)
  (do ((packed (make-bytevector (* size (length integers))))
       (rest integers (cdr rest))
       (index 0 (+ index size)))
      ((null? rest) packed)
    (%packed-set! who form size endianness packed index (car rest))))

(define (bytevector->u8-list bytevector)
  "A list of the bytes."
  (unpack 'bytevector->u8-list unsigned bytevector 'big 1))

(define (u8-list->bytevector bytes)
  "A new bytevector of the list's bytes."
  (pack 'u8-list->bytevector unsigned bytes 'big 1))

(define (bytevector->uint-list bytevector endianness size)
  "A list of the unsigned integers, of size bytes each, that fill the bytevector."
  (unpack 'bytevector->uint-list unsigned bytevector endianness size))

(define (bytevector->sint-list bytevector endianness size)
  "A list of the two's complement integers, of size bytes each, that fill the bytevector."
  (unpack 'bytevector->sint-list signed bytevector endianness size))

(define (uint-list->bytevector integers endianness size)
  "A new bytevector of the list's integers, unsigned, in size bytes each."
  (pack 'uint-list->bytevector unsigned integers endianness size))

(define (sint-list->bytevector integers endianness size)
  "A new bytevector of the list's integers, in two's complement, in size bytes each."
  (pack 'sint-list->bytevector signed integers endianness size))
