;;; Strings as UTF-16 and UTF-32. `size` is that of a code unit: 2 bytes or 4.

(define (encode who size string endianness)
  (define (needs-pair? code)
    (and (= size 2) (> code #xffff)))
  (define (unit-count)
    (do ((i 0 (+ i 1))
         (count 0 (+ count (if (needs-pair? (char->integer (string-ref string i))) 2 1))))
        ((= i (string-length string)) count)))
  (unless (string? string) (%wrong-type who "a string" string))
  (check-endianness who endianness)
  (let ((encoded (make-bytevector (* size (unit-count)))))
    (define (put! index unit)
      (%packed-set! who unsigned size endianness encoded index unit)
      (+ index size))
    (let next ((i 0) (index 0))
      (if (= i (string-length string))
          encoded
          (let ((code (char->integer (string-ref string i))))
            (next (+ i 1)
                  (if (needs-pair? code)
                      (put! (put! index (high-surrogate-of code)) (low-surrogate-of code))
                      (put! index code))))))))

(define replacement-character #\xfffd)

(define (unit->char unit)
  (if (or (> unit #x10ffff) (high-surrogate? unit) (low-surrogate? unit))
      replacement-character
      (integer->char unit)))

;; #f if the bytevector ends before the unit does.
(define (unit-at bytevector index size endianness)
  (and (<= (+ index size) (bytevector-length bytevector))
       (bytevector-uint-ref bytevector index endianness size)))

(define (decode-from start size bytevector endianness)
  (let* ((end (bytevector-length bytevector))
         (text (make-string (+ (quotient end size) 1))))
    (let next ((index start) (count 0))
      (define (add char units)
        (string-set! text count char)
        (next (+ index (* units size)) (+ count 1)))
      (let* ((unit (unit-at bytevector index size endianness))
             (low (and unit (= size 2) (high-surrogate? unit)
                       (unit-at bytevector (+ index size) size endianness))))
        (cond ((>= index end) (string-copy text 0 count))
              ((not unit) (add replacement-character 1))
              ((and low (low-surrogate? low)) (add (join-surrogates unit low) 2))
              (else (add (unit->char unit) 1)))))))

(define (decode who size bytevector endianness mandatory?)
  (define (marked? order)
    (and (not mandatory?) (eqv? (unit-at bytevector 0 size order) #xfeff)))
  (check-bytevector who bytevector)
  (check-endianness who endianness)
  (cond ((marked? 'big) (decode-from size size bytevector 'big))
        ((marked? 'little) (decode-from size size bytevector 'little))
        (else (decode-from 0 size bytevector endianness))))

(define string->utf16
  (case-lambda
    ((string)
     "The string as UTF-16, big-endian by default, with no byte-order mark."
     (string->utf16 string 'big))
    ((string endianness) (encode 'string->utf16 2 string endianness))))

(define string->utf32
  (case-lambda
    ((string)
     "The string as UTF-32, big-endian by default, with no byte-order mark."
     (string->utf32 string 'big))
    ((string endianness) (encode 'string->utf32 4 string endianness))))

(define utf16->string
  (case-lambda
    ((bytevector)
     "Decodes UTF-16. A byte-order mark overrides the endianness, unless that is mandatory. What \
      is not valid becomes U+FFFD."
     (utf16->string bytevector 'big #f))
    ((bytevector endianness) (utf16->string bytevector endianness #f))
    ((bytevector endianness mandatory?)
     (decode 'utf16->string 2 bytevector endianness mandatory?))))

(define utf32->string
  (case-lambda
    ((bytevector)
     "Decodes UTF-32. A byte-order mark overrides the endianness, unless that is mandatory. What \
      is not valid becomes U+FFFD."
     (utf32->string bytevector 'big #f))
    ((bytevector endianness) (utf32->string bytevector endianness #f))
    ((bytevector endianness mandatory?)
     (decode 'utf32->string 4 bytevector endianness mandatory?))))
