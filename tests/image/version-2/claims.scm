;;; What holds in a world that has loaded an image of world.scm.
(import (foster control))

(define word (c-sizeof "void *"))

(claim "a header's constants" (list WORLD_ANSWER (c-cast "intptr_t" WORLD_NOWHERE) (binds-late))
       '(42 -1 42))
(claim "its functions" (list (host_twice 4) (world_twice 5)) '(8 10))
(claim "its structs are laid out for this machine" (c-sizeof "struct world_flags") (* 2 word))
;; Clang begins the header's path with ./, and GCC does not.
(claim "what it could not bind still says why"
       (pair? (member (guard (e (#t (error-object-message e))) (WORLD_TWICE 1))
                      (map (lambda (start)
                             (string-append "WORLD_TWICE: WORLD_TWICE, at " start
                                            "tests/image/version-2/world.h:4, "
                                            "is a macro with parameters, so no library has it"))
                           '("" "./"))))
       #t)

(claim "each library has its own struct"
       (list (small-size) (c-ref (make-small) 'level) (large-sizeof "struct config")
             (c-sizeof large-type))
       (list 1 5 (* 9 word) (* 9 word)))
(claim "one that borrowed a struct has the same one" (borrowed-size) 2)
(claim "a name that one library declares is shared" (c-sizeof "lent") 3)
(claim "one that two declare is not" (kind-of-failure (lambda () (c-sizeof "struct config"))) 'foreign)
(claim "what came before an error is declared" (c-constant "BEFORE") 1)

(claim "every kind of type" (map c-type->string types)
       '("unsigned short" "FILE *" "const struct world_flags *" "union undefined *" "long[3]" "int[]"
         "int(const char *, ...)" "double _Complex" "float __attribute__((vector_size(16)))"
         "union { char a; short b : 9; }"))
(claim "alignment and packing" (list (c-alignof aligned) (c-offsetof packed 'p) (c-offsetof packed 'd))
       (list 32 1 (+ 2 word)))
(claim "a struct that a type defined" (list (c-sizeof in-passing) (c-offsetof "struct passing" 'b))
       '(2 1))
