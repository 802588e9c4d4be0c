;;; Variadic callbacks, and va_lists.
(import (scheme base) (srfi 1) (foster ffi) (support tap) (ffi programs sample))

(define-c (library sample) "
  int format_list(char *text, size_t size, const char *format, va_list arguments);
  double call_with_list(double (*function)(int count, va_list arguments), int count, ...);")

(define (formatted format arguments)
  (let ((text (c-new "char[200]")))
    (format_list text 200 format arguments)
    (c-string text)))

(test "a callback can be called from Scheme" 12 ((c-function (c-callback "int(int, int)" *)) 3 4))
(test-error "but not once it is released" "not released"
            (let ((callback (c-callback "int(int, int)" *)))
              (c-callback-release! callback)
              (c-function callback)))

(test "a va_list can be passed on, again and again, and then read" '("7 2.5 x" "7 2.5 x" 7 "2.5")
      (let ((seen #f))
        (call_with_list (lambda (count arguments)
                          (let* ((first (formatted "%d %g %s" arguments))
                                 (again (formatted "%d %g %s" arguments))
                                 (number (c-va-arg arguments "int")))
                            (set! seen (list first again number (formatted "%g" arguments)))
                            0))
                        3 7 2.5 "x")
        seen))
(test "a hot callback gets its va_list too" 5000.0
      (let ((callback (c-callback "double(int, va_list)"
                                  (lambda (count arguments) (c-va-arg arguments "double")))))
        (fold (lambda (i sum) (+ sum (call_with_list callback 1 1.0))) 0 (iota 5000))))
(test-error "nothing else is a va_list" "expected a va_list" (formatted "" #f))
(test-error "nor is one that was never started" "expected a va_list" (c-va-arg (c-new "va_list") "int"))
(test-error "a queued callback takes none" "va_list"
            (c-callback "void(va_list)" values 'queue-length 4))

(define (repeated text count) (apply string-append (make-list count text)))

;; Whether a callback with so many fixed parameters gets each of many more, of each kind.
(define (gets-all? words reals)
  (define fixed (append (iota words 1) (iota reals 0.5)))
  (define types (concatenate (make-list 10 '("int" "double" "long long" "const char *"))))
  (define more
    (append-map (lambda (i) (list (- i) (+ i 0.25) (+ (expt 2 40) i) (number->string i))) (iota 10)))
  (define seen #f)
  (define (receive . arguments)
    (set! seen (append (drop-right arguments 1)
                       (map-in-order (lambda (type) (c-va-arg (last arguments) type)) types)))
    0.5)
  (define callback
    (c-callback (string-append "double(" (repeated "long, " words) (repeated "double, " reals) "...)")
                receive))
  (and (= 0.5 (apply (c-function callback) (append fixed (map c-typed types more))))
       (equal? seen (append fixed more))))

(cond-expand
  ((or x86-64 aarch64 i386)
   (test "a variadic callback gets what follows any fixed parameters" '()
         (remove (lambda (counts) (apply gets-all? counts))
                 (append-map (lambda (words) (map (lambda (reals) (list words reals)) '(0 1 7 8 9)))
                             '(1 2 3 4 5 6 7 8 9))))
   (test "it can pass those on" "a 1 2.5"
         (let* ((seen #f)
                (callback (c-callback "void(const char *, ...)"
                                      (lambda (format rest) (set! seen (formatted format rest))))))
           ((c-function callback) "%s %d %g" "a" 1 2.5)
           seen))
   (test "a long double is among them" 1.5
         ((c-function (c-callback "double(int, ...)"
                                  (lambda (first rest) (c-va-arg rest "long double"))))
          0 (c-typed "long double" 1.5)))
   (test "its fallback procedure gets them afresh" 9
           (let* ((seen #f)
                  (callback (c-callback "int(int, ...)"
                                        (lambda (first rest) (c-va-arg rest "int") (raise 9))
                                        'fallback-procedure (lambda (failure first rest)
                                                              (set! seen (c-va-arg rest "int")) 0))))
             (guard (failure (#t seen)) ((c-function callback) 0 9))))
   (test-error "it takes no struct" "no struct" (c-callback "void(struct { int a; }, ...)" values)))
  (else (test-error "no callback is variadic here" "on this machine"
                    (c-callback "int(int, ...)" values))))
(test-end)
