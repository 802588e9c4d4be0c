;;; What define-c makes of a header.
;; posix: C compiler that a program under Wine can run
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster ffi) (support tap)
        (repl fixtures talk) (only (srfi 152) string-contains))

(define shapes
  (string-append (get-environment-variable "FOSTER_BUILD") "/tests/headers/fixtures/shapes.so"))
(define-c (header "shapes/shapes.h") (include-path "include") (library shapes) (define SHAPES_EXTRA 5))

;; Names
(test "macros expand as in C" '(1204 "shapes 12" 0.25 #f 1099511627776)
      (list SHAPES_VERSION SHAPES_NAME SHAPES_RATIO SHAPES_NONE SHAPES_UNIT))
(test "a pointer constant has its type" '("struct shape *" -1)
      (list (c-type->string (c-type-of SHAPES_NOWHERE)) (c-cast "intptr_t" SHAPES_NOWHERE)))
(test "a macro with an open bracket spoils no other" 9 SHAPES_LAST)
(test "a clause defines a macro" 5 SHAPES_CHOSEN)
(test "a sub-header's names are defined" 2 SHAPES_BLUE)
(test "a variable is a pointer" 3 (c-ref shapes_made))

(define square-shape (c-new "struct shape" (list '(4 5) 1 2 SHAPES_BLACK)))
(test "a function wins over its macro, and C sees the bit-fields" 40 (shape_area square-shape))
(test "a macro may rename a function" 40 (shape_size square-shape))
(test "in parentheses too" 40 (shape_extent square-shape))
(test "so may an assembler name" 11 (shape_renamed))
(test "a macro may name a member" 4 (c-ref square-shape 'shape_width))
(test "a bit-field of an enum has no sign" 3 (c-ref square-shape 'colour))
(test-error "a bit-field has a range" "from 0 to 7" (c-set! square-shape 'layer 8))
(test-error "and no address" "no address" (c-address-of square-shape 'layer))

(test "Scheme keeps its own names" '(2 1) (reverse (list 1 2)))
(test "C's can be had by name" '(-3 7)
      (list ((c-function (c-library shapes) "reverse") 3) (c-constant "list")))
(test "or with a prefix" -3
      (let ()
        (define-c (header "include/shapes/shapes.h") (include-path "include") (library shapes)
                  (prefix c:))
        (c:reverse 3)))
(test "a local name is kept too" 'mine
      (let ((SHAPES_LAST 'mine))
        (define-c (header "shapes/shapes.h") (include-path "include"))
        SHAPES_LAST))
(test-error "the system's names are not defined" "is declared, but define-c has not defined it"
            (malloc 1))
(test "but its types are known" (* 2 (c-sizeof "int")) (c-sizeof "div_t"))

(define (evaluated . forms)
  (let ((place (environment '(scheme base) '(foster ffi))))
    (let next ((forms forms))
      (let ((result (eval (car forms) place)))
        (if (null? (cdr forms)) result (next (cdr forms)))))))

(test "only defines what it names, from any header, over Scheme's" '(4 #t)
      (evaluated '(define-c (header "stdio.h" "stdlib.h") (only abs))
                 '(list (abs -4) (c-type? (c-type-of abs)))))
(test-error "and no other" "unbound" (evaluated '(define-c (header "stdlib.h") (only abs)) 'labs))
(test "a second define-c defines its names again" '(1 2)
      (evaluated '(define-c (header "tests/headers/include/shapes/shapes.h")
                            (include-path "tests/headers/include") (define SHAPES_EXTRA))
                 '(define first SHAPES_CHOSEN)
                 '(define-c (header "shapes/shapes.h") (include-path "tests/headers/include")
                            (define "SHAPES_EXTRA" "1 + 1"))
                 '(list first SHAPES_CHOSEN)))
(test "but not one that the program has since taken" 'mine
      (evaluated '(define-c (header "errno.h")) '(define EDOM 'mine) '(define-c (header "errno.h"))
                 'EDOM))
(define (chosen number)
  `(define-c (header "shapes/shapes.h") (include-path "tests/headers/include") (define SHAPES_EXTRA ,number)))
(test "a later header wins in a body and in a library too" '(2 2 2)
      (begin (eval `(define-library (twice) (export SHAPES_CHOSEN) (import (scheme base) (foster ffi))
                      (begin ,(chosen 1) ,(chosen 2)))
                   (interaction-environment))
             (list (evaluated `(begin ,(chosen 1) ,(chosen 2) SHAPES_CHOSEN))
                   (evaluated `(let () ,(chosen 1) ,(chosen 2) SHAPES_CHOSEN))
                   (eval 'SHAPES_CHOSEN (environment '(twice))))))
(test "but not over an import" 2
      (eval `(begin ,(chosen 3) SHAPES_CHOSEN) (environment '(scheme base) '(foster ffi) '(twice))))
(test "a program's own definition stays, whatever its value" '(1 #t)
      (list (evaluated '(define SHAPES_CHOSEN 1) (chosen 1) (chosen 2) 'SHAPES_CHOSEN)
            (evaluated '(define-c (header "stdio.h") (prefix c:)) '(define open c:fopen)
                       '(define-c (header "fcntl.h")) '(eq? open c:fopen))))
(test "a body may define a header's name" 'mine
      (evaluated `(let () ,(chosen 1) (define SHAPES_CHOSEN 'mine) SHAPES_CHOSEN)))
(define-c (header "stdlib.h"))
(import (rename (only (scheme char) char-upcase) (char-upcase labs)))
(test "a program may import one" #\A (labs #\a))
(test "a macro may write the clauses" 6
      (evaluated '(define-syntax bind
                    (syntax-rules ()
                      ((_) (define-c (header "stdlib.h") (define _GNU_SOURCE) (only abs) (prefix c:)))))
                 '(bind) '(c:abs -6)))
(test "the same header is read once" #t
      (eq? (evaluated (chosen 1) 'SHAPES_NOWHERE) (evaluated (chosen 1) 'SHAPES_NOWHERE)))
(test "feature macros may rename a struct's members" 0
      (evaluated '(define-c (header "sys/select.h"))
                 '(define-c (header "stdlib.h") (define _GNU_SOURCE) (only))
                 '(select 0 (c-new "fd_set") #f #f (c-new "struct timeval"))))
(test "a prototype in a string keeps the header's symbol, in any of the libraries" '(11 11 0)
      (evaluated `(define-c (header "shapes/shapes.h") (include-path "tests/headers/include")
                            (library ,shapes) (library "m")
                            "unsigned shape_renamed(void); unsigned shape_size(void *);")
                 `(list (shape_renamed) ((c-function (c-library ,shapes) "int shape_renamed(void)"))
                        (shape_size (c-new "struct shape")))))
(test "a string after the header can change a prototype" #t
      (evaluated '(define-c (header "string.h") "const char *strerror(int);") '(string? (strerror 1))))

;; What cannot be bound
(test-error "an inline function" "shapes.h:47, is a static inline function" (shape_inline))
(test-error "a macro with parameters" "shapes.h:22, is a macro with parameters" (SHAPES_TWICE 1))
(test-error "a macro that is no constant" "shapes.h:16, is a macro that is not a constant" SHAPES_FIRST)
(test-error "one that was undefined" "unbound variable" SHAPES_GONE)
(test-error "a function that the library lacks" "shapes.h:45, cannot be used: there is no symbol"
            (shape_missing))
(test-error "a variable that it lacks" "shapes.h:38, cannot be used: there is no symbol"
            (c-ref shapes_missing))
(test-error "a type that libffi cannot pass"
            "shapes.h:46, cannot be used: double _Complex cannot be passed" (shape_centre))
(test-error "a declaration that cannot be read"
            "shapes.h:60, cannot be read: shape_odd cannot be read: the mode V4SI" (shape_unread 1))
(test-error "a struct that cannot" "struct shape_lost could not be laid out"
            (c-new "struct shape_lost"))
(test-error "as a function pointer too" "is a static inline function" (c-cast "void *" shape_inline))
(test "what follows them is bound" 1 (shape_after #f))

;; Bad forms
(define (refuses problem form) (test-error problem problem (evaluated form)))
(refuses "Install the library's development package" '(define-c (header "no/such.h")))
(refuses "no/such.h" '(define-c (header "stdio.h" "no/such.h")))
(refuses "pkg-config does not find no-such-package. Install"
         '(define-c (header "stdio.h") (pkg-config "no-such-package")))
(refuses "pkg-config does not find --version" '(define-c (header "stdio.h") (pkg-config "--version")))
(refuses "no header can have the name" '(define-c (header "stdio.h>\n#error")))
(refuses "nothing is declared with the name putz" '(define-c (header "stdio.h") (only putz)))
(refuses "no function is declared with the name EOF" '(define-c (header "stdio.h") (event-loop EOF)))
(refuses "expected (header \"file.h\" ...)" '(define-c (header stdio)))
(refuses "this clause needs (header" '(define-c (pkg-config "zlib") "int f(void);"))
(refuses "expected clauses such as" '(define-c (heeder "stdio.h")))
(refuses "cannot open the library" '(define-c (header "stdio.h") (library "no-such-library")))

;; At the REPL
(talk "(import (foster ffi))"
      "(define-c (header \"shapes/shapes.h\") (include-path \"tests/headers/include\") (prefix s:))")
(test-assert "describe shows a function's declaration"
             (has? (talk ",describe s:shape_after") "int shape_after(shape_odd *odd)" "shapes.h:61"))
(test-assert "a constant's"
             (has? (talk ",describe s:SHAPES_RATIO") "= 0.25" "#define SHAPES_RATIO (1.0f / 4)"))
(test-assert "a type's"
             (let* ((text (talk ",describe div_t"))
                    (musl-members "int quot, rem;"))
               (has? text "typedef struct" (if (string-contains text musl-members) musl-members "int quot;")
                     "} div_t" "stdlib.h:")))
(test-assert "a tag's" (has? (talk ",describe struct shape") "unsigned is_filled : 1" "shapes.h:28"))
(test-assert "and why a name cannot be used"
             (has? (talk ",describe s:SHAPES_TWICE") "(2 * (x))" "It is a macro with"))
(test-end)
