;;; A hot foreign call has the result, the error and the effects of the general path.
(import (scheme base) (srfi 1) (foster ffi) (support tap) (native differential random)
        (ffi programs hot-sites) (ffi programs probes))

(seed! 2)

(define bytes (bytevector 97 98 99 0 0 0 0 0))
(define text (c-new "char[]" "h\xe9;llo"))
(define ints (c-new "int[]" '(65 0)))
(watch! (c-variable probes "uint8_t probe_calls") (c-cast "char *" bytes) text
        (c-cast "char *" ints))

(define functions 0)

;; Tries each of `others` in place of one of the `usual` arguments.
(define (test-same claim prototype usual position others)
  (set! functions (+ functions 1))
  (let ((name (string->symbol (string-append "function-" (number->string functions)))))
    (define-operator name (c-function probes prototype))
    (let ((found (differences name usual position others)))
      (test (string-append prototype ": " claim) '() (take found (min 3 (length found)))))))

;;; Numbers

(for-each (lambda (type usual)
            (test-same "any value" (string-append type " echo_" type "(" type ")") (list usual) 0
                       (append numbers non-numbers (list "1" ints))))
          '("bool" "char" "int8_t" "uint8_t" "int16_t" "uint16_t" "int32_t" "uint32_t" "int64_t"
            "uint64_t" "float" "double" "float" "double" "char" "uint64_t")
          (list #t 1 -1 1 -1 1 -1 1 -1 1 1.5 1.5 3 3 #\a (- (expt 2 64) 1)))

;;; Pointers

(define negate (c-callback "long(long)" -))
(define released (c-callback "long(long)" -))
(c-callback-release! released)

(define data-pointers
  (list #f ints text (c-cast "void *" ints) (c-cast "const int *" ints) (c-cast "unsigned *" ints)
        (c-cast "uint8_t *" text) (c-cast "double *" ints) (c-address-of ints 1) bytes #u8(1 2 3 4 0)
        (bytevector) (bytevector 0 0 0) 0 4096 #t 'x '() 1.5))

(define function-pointers
  (list negate released (c-callback "double(double)" -) (c-function "long labs(long)")
        (c-function "int abs(int)") (c-cast "long (*)(long)" negate)))

(for-each (lambda (type)
            (for-each (lambda (claim usual)
                        (test-same claim (string-append type " echo_pointer(" type ")") (list usual) 0
                                   (append data-pointers function-pointers
                                           (list (c-cast "void *" -1) (c-address-of ints 9)))))
                      '("hot on a pointer" "hot on NULL" "hot on a bytevector")
                      (list ints #f bytes)))
          '("void *" "const void *" "int *" "const int *"))

(for-each (lambda (claim usual)
            (test-same claim "long call_unless_null(long (*)(long), long)" (list usual 5) 0
                       (cons* #f bytes ints "text" 0 - (lambda (x) (error "failed at" x))
                              (lambda (x) 'no-number) (lambda () 0) function-pointers)))
          '("hot on a callback" "hot on a procedure" "hot on a C function" "hot on NULL")
          (list negate - (c-function "long labs(long)") #f))

;;; Strings

;; A short string may be copied to a buffer of a fixed size, whose end these straddle.
(define strings
  (cons* "" "\x0;" "a\x0;b" (make-string 100 #\x1f600) (make-string 70000 #\x3bb)
         (append-map (lambda (size)
                       (map (lambda (short-by last)
                              (string-append (make-string (- size short-by) #\a) last))
                            '(1 0 2 1 3 2 1)
                            '("" "" "\xe9;" "\xe9;" "\x1f600;" "\x20ac;" "\x0;")))
                     '(16 32 64 128 256 512 1024 4096))))

(for-each (lambda (prototype)
            (for-each (lambda (claim usual)
                        (test-same claim prototype (list usual) 0 (append strings data-pointers)))
                      '("hot on a string" "hot on a pointer")
                      (list "short" text)))
          '("uint32_t hash_text(const char *)" "uint32_t hash_text(const void *)"
            "uint32_t spoil_text(char *)" "const char *skip_byte(const char *)"))

;;; Several arguments

(let ((usual (list 1 "one" 2.5 "two" 3.5 4 ints #t "three")))
  (for-each (lambda (position v)
              (test-same (string-append "argument " (number->string (+ position 1)))
                         (string-append "double mix(int8_t, const char *, double, const char *,"
                                        " float, uint16_t, const int *, bool, const char *)")
                         usual position
                         (take (shuffle (cond ((string? v) (append strings data-pointers))
                                              ((c-pointer? v) data-pointers)
                                              (else (append numbers non-numbers))))
                               18)))
            (iota (length usual)) usual))

(test-end)
