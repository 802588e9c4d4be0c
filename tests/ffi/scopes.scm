;;; C names belong to the library or the environment that declares them.
(import (scheme base) (scheme eval) (scheme repl) (foster ffi) (support tap))

(define (define-library! name . body)
  (eval `(define-library ,name (import (scheme base) (foster ffi)) ,@body) (interaction-environment)))

(define (plugin! name text)
  (define-library! name
    '(export make size first sizes)
    `(begin (define-c ,text)
            (define (make) (c-new "config" '(7)))
            (define (size) (c-sizeof "struct config"))
            (define (first config) (c-ref (c-ref (c-new "config *" config)) 'level))
            (define (sizes types) (map c-sizeof types)))))

(define (place . libraries)
  (apply environment '(scheme base) '(foster ffi) libraries))

(define (value-of library name) (eval name (place library)))

(define small
  "typedef struct config config; struct config { char level; config *next; }; enum { DEPTH = 1 };")
(define large
  "typedef struct config config; struct config { short level, more[99]; }; enum { DEPTH = 2 };")

;; While there is one declaration
(plugin! '(a) small)
(define small-size ((value-of '(a) 'size)))
(test "any code may use it" (list small-size small-size 1)
      (list (c-sizeof "struct config") (c-sizeof "config") (c-constant "DEPTH")))
(test "in its own declarations too" (* 2 small-size)
      (eval '(begin (c-declare "struct pair { struct config a; config b; };") (c-sizeof "struct pair"))
            (place)))
(test "a struct that is defined later, elsewhere, completes a pointer" 5
      (let ((here (place)))
        (eval '(c-declare "typedef struct later *handle;") here)
        (eval '(c-ref (c-cast "handle" (make-bytevector 1 5)) 'n)
              (begin (eval '(c-declare "struct later { char n; };") (place)) here))))

(plugin! '(twin) small)
(test "identical declarations are one type" 7 ((value-of '(twin) 'first) ((value-of '(a) 'make))))
(test-assert "and the very same, if they mention no other struct"
             (let ((point (lambda ()
                            (eval '(begin (c-declare "struct point { int x; struct point *next; };")
                                          (c-type "struct point")) (place)))))
               (eq? (point) (point))))

;; Once there are two
(plugin! '(b) large)
(test "each library has its own" (list small-size 200)
      (list ((value-of '(a) 'size)) ((value-of '(b) 'size))))
(test "for text that it computes, and through map" '(200)
      ((value-of '(b) 'sizes) (list (string-copy "config"))))
(test-error "one's pointer is refused by the other" "a pointer of that type"
            ((value-of '(b) 'first) ((value-of '(a) 'make))))
(test "an importer has its import's" (list small-size 200 2)
      (list (eval '(c-sizeof "config") (place '(a))) (eval '(c-sizeof "config") (place '(b)))
            (eval '(c-constant "DEPTH") (place '(b)))))
(test-error "other code is told that there are several" "struct config is declared differently"
            (c-sizeof "struct config"))
(test-error "under the typedef too" "config is declared differently" (c-sizeof "config"))
(test-error "as is an importer of both" "declared differently"
            (eval '(c-sizeof "config") (place '(a) '(prefix (b) b:))))
(test "though it may point to the struct" "struct config *" (c-type->string "struct config *"))
(test "the global environment's is the default" 3
      (begin (eval '(begin (import (foster ffi)) (c-declare "struct config { char three[3]; };"))
                   (interaction-environment))
             (c-sizeof "struct config")))
(test-error "one environment still cannot change its own" "already defined with other members"
            (eval '(c-declare "struct config { int other; };") (interaction-environment)))
(test-assert "a procedure is the same each time that it is named" (eq? c-new c-new))

;; Reloading
(define (settings! text . more)
  (define-library! '(settings) '(export size)
                   `(begin (c-declare ,text) (define (size) (c-sizeof "struct settings")) ,@more)))
(define (size-here) (c-sizeof "struct settings"))
(settings! "struct settings { char a; };")
(define old-size (value-of '(settings) 'size))
(test 1 (size-here))
(settings! "struct settings { char a, b; };")
(test "a reload may change a struct, for all but the old code" '(2 2 1)
      (list ((value-of '(settings) 'size)) (size-here) (old-size)))
(test "one that fails changes nothing" '(2 2)
      (guard (failure (#t (list ((value-of '(settings) 'size)) (size-here))))
        (settings! "struct settings { char a, b, c; };" '(error "late"))))
(test-end)
