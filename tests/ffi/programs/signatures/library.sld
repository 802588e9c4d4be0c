;;; Writes the C library for the drawn signatures. For signature N, calleeN checks its arguments and
;;; returns a result, and callerN calls a function pointer and checks its result. Both take their
;;; values from the current `row`, and count what differs in `wrong`.
(define-library (ffi programs signatures library)
  (export write-library)
  (import (scheme base) (scheme inexact) (only (srfi 1) every) (ffi programs signatures draw))
  (begin
    ;; On System V for x86-64, Win64 and AAPCS64, a narrow value has a register or 8 bytes of stack,
    ;; whose other bits may be anything. Declaring it as a wider type puts garbage there. Clang's code
    ;; for x86-64 also relies on its callers to extend a narrow integer in a register to 32 bits.
    (define preamble "#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#if (defined __x86_64__ || defined __aarch64__) && !defined __APPLE__
#define WIDE_INTEGER(type) uint64_t
#define WIDE_FLOAT(type) double
#define DIRTY_INTEGER(x) dirty_integer(x, 8 * sizeof(x))
#define DIRTY_FLOAT(x) dirty_float(x)
static uint64_t dirty_integer(uint64_t x, int bits) {
    return x ^ 0xa5c3965aa5c3965bULL << bits;
}
static double dirty_float(float x) {
    union { struct { float low; uint32_t high; } halves; double whole; } both = {{x, 0xa5c3965b}};
    return both.whole;
}
#else
#define WIDE_INTEGER(type) type
#define WIDE_FLOAT(type) type
#define DIRTY_INTEGER(x) x
#define DIRTY_FLOAT(x) x
#endif

#if defined __x86_64__ && !defined _WIN32
#define EXTENDED(type) int
#else
#define EXTENDED(type) type
#endif

int row, wrong;

static void integers(uint64_t a, uint64_t b) {
    wrong += a != b;
}
static void reals(double a, double b) {
    wrong += a != a ? b == b : a != b || !__builtin_signbit(a) != !__builtin_signbit(b);
}

int on_thread(void *(*body)(void *), void *data) {
    pthread_t thread;
    return pthread_create(&thread, 0, body, data) || pthread_join(thread, 0);
}

/* The first row for `warm_up` turns, and then each row in turn for as many. */
int warm_up;
bool begin_turn(int turn) {
    row = turn < warm_up ? 0 : turn % ROW_COUNT;
    return turn < 2 * warm_up;
}
")

    (define (void? type) (eq? (kind type) 'void))

    (define (initializer type v)
      (case (kind type)
        ((integer) (list "(" (name-of type) ")" (modulo v (expt 2 64)) "ULL"))
        ((bool) (if v 1 0))
        ((pointer) (list "(void *)(uintptr_t)" v "ULL"))
        ((real) (cond ((nan? v) "__builtin_nan(\"\")")
                      ((infinite? v) (list (if (< v 0) "-" "") "__builtin_inf()"))
                      (else v)))
        ((void) 0)
        (else (list "{" (joined ", " (map initializer (map cdr (parts type)) v)) "}"))))

    (define (comparisons type got wanted)
      (case (kind type)
        ((integer bool) (list "    integers(" got ", " wanted ");\n"))
        ((pointer) (list "    integers((uintptr_t)" got ", (uintptr_t)" wanted ");\n"))
        ((real) (list "    reals(" got ", " wanted ");\n"))
        ((void) '())
        (else (map (lambda (part)
                     (let ((step (if (symbol? (car part))
                                     (list "." (car part))
                                     (list "[" (car part) "]"))))
                       (comparisons (cdr part) (list got step) (list wanted step))))
                   (parts type)))))

    (define (narrower-than? width type)
      (case (kind type) ((bool) #t) ((integer) (< (bits type) width)) (else #f)))

    ;; `operand` inside the macro whose name begins with `prefix`, if the type has bits to spare.
    (define (widened prefix type operand)
      (cond ((narrower-than? 64 type) (list prefix "_INTEGER(" operand ")"))
            ((equal? (name-of type) "float") (list prefix "_FLOAT(" operand ")"))
            (else operand)))
    (define (wide type) (widened "WIDE" type (name-of type)))
    (define (dirty type expression) (widened "DIRTY" type expression))

    ;; System V passes the first six integers and pointers in registers, where only scalars compete.
    (define (callee-parameters s)
      (let ((only-scalars? (every scalar? (cons (result s) (parameters s)))))
        (let loop ((types (parameters s)) (registers (if only-scalars? 6 0)))
          (if (null? types)
              '()
              (let ((type (car types)))
                (cons (if (and (> registers 0) (narrower-than? 32 type))
                          (list "EXTENDED(" (name-of type) ")")
                          (name-of type))
                      (loop (cdr types) (if (eq? (kind type) 'real) registers (- registers 1)))))))))

    (define (table s)
      (list "static const struct values" (number s) " { "
            (if (void? (result s)) "int" (name-of (result s))) " r; "
            (indexed (lambda (i type) (list (name-of type) " a" i "; ")) (parameters s))
            "} rows" (number s) "[] = {\n"
            (map (lambda (returned given)
                   (list "    {"
                         (joined ", " (map initializer (cons (result s) (parameters s))
                                           (cons returned given)))
                         "},\n"))
                 (returned s) (given s))
            "};\n"))

    (define (current-row s)
      (list "    const struct values" (number s) " *v = &rows" (number s) "[row];\n"))

    (define (callee s)
      (list (prototype (wide (result s)) (list "callee" (number s)) (callee-parameters s)) " {\n"
            (current-row s)
            (indexed (lambda (i type) (comparisons type (list "a" i) (list "v->a" i))) (parameters s))
            (if (void? (result s)) '() (list "    return " (dirty (result s) "v->r") ";\n"))
            "}\n"))

    (define (caller s)
      (list "void *caller" (number s) "(void *f) {\n"
            "  for (int turn = 0; begin_turn(turn); turn++) {\n"
            (current-row s)
            "    " (if (void? (result s)) '() (list (name-of (result s)) " r = "))
            "((" (prototype (name-of (result s)) "(*)" (map wide (parameters s))) ")f)("
            (joined ", " (indexed (lambda (i type) (dirty type (list "v->a" i))) (parameters s)))
            ");\n" (comparisons (result s) "r" "v->r") "  }\n  return 0;\n}\n"))

    (define (write-library)
      (write-string (text "#define ROW_COUNT " row-count "\n" preamble declarations))
      (for-each (lambda (s) (write-string (text (table s) (callee s) (caller s)))) signatures))))
