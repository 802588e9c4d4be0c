;;; Scheme calls C.
(import (scheme base) (foster ffi) (foster gc) (support tap) (ffi programs sample))

(define-c (library sample) "
  #define ANSWER 42
  bool same_bool(bool); char same_char(char); float same_float(float); double same_double(double);
  long double same_extended(long double); void *same_pointer(void *);
  extern int counter; extern const int primes[4]; extern const char *greeting;
  int next_count(void);
  int fail_with_errno(int number);
  void divide(int a, int b, int *quotient, int *remainder);
  struct label { const char *text; int length; };
  int measure_after(struct label label, void (*first)(void));
  bool equal_after(const char *a, const char *b, void (*first)(void));
  struct halves { char tag; double weight; };
  double last_register(int, int, int, int, int, float, struct halves);
  long long sum_long_longs(int count, ...);
  long (*negation(void))(long);
  long apply_on_thread(long (*f)(long), long x);")

(define-c (prefix c:) "
  size_t strlen(const char *s);
  const char *strchr(const char *s, int c);
  void free(void *);
  void *memset(void *s, int c, size_t n);
  typedef struct { int quot, rem; } div_t;
  div_t div(int numerator, int denominator);")

;; Windows's C library exports these with an underscore.
(define (underscored result name+parameters)
  (c-function (string-append result (cond-expand (windows " _") (else " ")) name+parameters)))
(define c:strdup (underscored "char *" "strdup(const char *s)"))
(define c:snprintf (underscored "int" "snprintf(char *str, size_t size, const char *format, ...)"))

;; Numbers
(define (check-range bits signed)
  (let* ((type (string-append (if signed "int" "uint") (number->string bits) "_t"))
         (same (c-function sample (string-append type " same_" (if signed "i" "u")
                                                 (number->string bits) "(" type ")")))
         (low (if signed (- (expt 2 (- bits 1))) 0))
         (high (+ low (expt 2 bits) -1)))
    (test (string-append type " holds its extremes") (list low high) (list (same low) (same high)))
    (test-error (string-append type " holds no less") type (same (- low 1)))
    (test-error (string-append type " holds no more") type (same (+ high 1)))))
(for-each (lambda (bits) (check-range bits #t) (check-range bits #f)) '(8 16 32 64))
(test '(#t #f) (list (same_bool #t) (same_bool #f)))
(test 65 (same_char #\A))
(test '(0.5 3.0 +inf.0 1e300 0.25)
      (list (same_float 1/2) (same_float 3) (same_float +inf.0) (same_double 1e300)
            (same_extended .25)))
(test-error "a float has a range" "range of float" (same_float 1e300))
(test-error "so has a double" "range of double" (same_double (expt 10 400)))
(test-error "a char is not a whole character" "for char" (same_char #\xe9))
(test-error "a flonum is no integer" "argument 2: expected an exact integer for int, got 2.0"
            (divide 1 2. #f #f))
(test-error "a boolean is no integer" "exact integer" (same_char #f))
(test-error "the arguments are counted" "expected 1 argument" (same_double))

;; Strings and pointers
(test "a string goes as UTF-8" 6 (c:strlen "h\xe9;llo"))
(test "a const char * comes back as a string, or #f" '("\xe9;!" #f)
      (list (c:strchr "a\xe9;!" #xc3) (c:strchr "a" #\b)))
(test "a char * stays a pointer" "copy"
      (let* ((p (c:strdup "copy")) (text (c-string p))) (c:free p) text))
(test-error "a string with a NUL is refused" "argument 1" (c:strlen "a\x0;b"))
(test "a result that is not UTF-8 is a bytevector" #u8(97 255) (c:strchr (bytevector 97 255 0) #\a))
(test "a bytevector is not copied" #u8(7 7 0)
      (let ((bytes (make-bytevector 3 0))) (c:memset bytes 7 2) bytes))
(test-error "C may not write to a literal" "not a literal" (c:memset #u8(1 2) 0 2))
(test "NULL is #f" #f (same_pointer #f))
(test "an integer may be cast to a pointer" -1
      (c-cast "intptr_t" (same_pointer (c-cast "void *" -1))))
(test-error "but is none by itself" "expected a pointer" (same_pointer 4096))
(test-error "a pointer has a type" "for int *" (divide 1 1 (c-new "double") #f))
(test "out-parameters" '(3 1)
      (let ((q (c-new "int")) (r (c-new "int"))) (divide 7 2 q r) (list (c-ref q) (c-ref r))))

(define (churn)
  (collect-garbage)
  (do ((i 0 (+ i 1))) ((= i 5000)) (make-bytevector (modulo i 40) 120)))
(test-assert "a string's copy outlives a collection during the call"
             (equal_after (make-string 20 #\a) (bytevector-append (make-bytevector 20 97) #u8(0))
                          churn))
(test "so does one inside a struct" 21 (measure_after (list (make-string 20 #\a) 1) churn))

;; Structs
(test '(3 1) (let ((d (c:div 7 2))) (list (c-ref d 'quot) (c-ref d 'rem))))
(test "a struct in the last integer register leaves the floats alone" 1015.75
      (last_register 1 2 3 4 5 0.5 (c-new "struct halves" '(tag 0 weight 1000.25))))
(define (cannot-pass type problem)
  (test-error type problem (c-function sample (string-append "void next_count(" type ")"))))
(cannot-pass "union { float f; double d; }" "cannot be passed by value: a union")
(if (= (c-sizeof "long double") (c-sizeof "double"))
    (test-skip "a struct with a long double is refused" "a long double is a double here")
    (cannot-pass "struct { long double x; }" "long double"))
(cannot-pass "struct { int n; char rest[]; }" "flexible")
(cannot-pass "struct { char big[5000]; }" "more than 4096 bytes")
(cannot-pass "struct unseen" "not defined")

;; Variadic calls
(define (formatted format . arguments)
  (let ((buffer (c-new "char[100]")))
    (apply c:snprintf buffer 100 format arguments)
    (c-string buffer)))
(test "plain values suit printf" "-5 -6 7 x 2.50 0.5 text"
      (formatted "%d %ld %zu %c %.2f %g %s" -5 -6 7 #\x 2.5 1/2 "text"))
(test "a stated type is promoted" "-3 1.5"
      (formatted "%hd %g" (c-typed "short" -3) (c-typed "float" 1.5)))
(test (+ (expt 2 40) 1) (sum_long_longs 2 (expt 2 40) (c-typed "long long" 1)))
(test-error "a list is no argument" "argument 4" (formatted "%s" '(1)))
(test-error "the fixed arguments are needed" "at least 3" (c:snprintf #f))

;; errno, variables and function pointers
(test "errno is as the call left it" 33 (begin (fail_with_errno 33) (churn) (c-errno)))
(test "errno can be set for a call" 4 (begin (c-errno-set! 4) (fail_with_errno 0)))
(test 42 ANSWER)
(test "a variable is shared with C" '(7 21)
      (let ((before (c-ref counter))) (c-set! counter 20) (list before (next_count))))
(test '(5 4 "h\xe9;llo") (list (c-ref primes 2) (c-length primes) (c-ref greeting)))
(test-error "a const variable is not written" "const" (c-set! primes 0 1))
(test "a function pointer can be called" -4 ((c-function (negation)) 4))
(test "a C function can be passed to C" 4 (apply_on_thread (c-function "long labs(long)") -4))

;; Finding things
(test "a library is found by its short name" 8.
      ((c-function (c-library "m") "double pow(double, double)") 2 3))
(test "a declared function is found by name" 2 ((c-function "strlen") "ab"))
(test-error "a missing library is named" "no-such-thing" (c-library "no-such-thing"))
(test-error "a missing symbol is named" "no symbol absent" (c-function sample "int absent(void)"))
(test-error "an undeclared name is named" "absent is not declared" (c-function "absent"))
(test-error "a variable is no function" "function's name or prototype"
            (c-function sample "counter"))
(test-error "an option is checked" "event-loop" (c-function "strlen" 'evnet-loop))
(test "define-c works in a body" 3 (let () (define-c "long labs(long);") (labs -3)))

(test "an errno has a name, or none" '(EDOM #f) (list (c-errno-name 33) (c-errno-name 0)))
(test "a struct of bit-fields is passed by value" '(5 -3)
      (let ((swapped ((c-function sample "struct nibbles { int low : 4, high : 4; } swap_nibbles(struct nibbles)")
                      '(-3 5))))
        (list (c-ref swapped 'low) (c-ref swapped 'high))))
(test-error "a packed one is not" "it is packed"
            (c-function sample "void swap_nibbles(struct { char c; int i; } __attribute__((packed)))"))
(test "c-new gives the alignment that a type asks for" '(0 0 0 0)
      (map (lambda (type) (remainder (c-cast "uintptr_t" (c-new type)) 256))
           (make-list 4 "struct { _Alignas(256) char c; }")))
(test-end)
