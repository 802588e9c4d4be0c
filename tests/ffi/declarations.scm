;;; C text as people paste it, and what is refused.
(import (scheme base) (foster ffi) (support tap) (ffi programs sample))

(define (spells wanted text) (test text wanted (c-type->string text)))
(define (repeated text count) (apply string-append (make-list count text)))

(for-each (lambda (text) (spells text text))
          '("int" "unsigned long long" "long double" "size_t" "const char *" "char *const *"
            "long(long)" "int (*)(int)" "int[2][3]" "int (*)[3]" "int *[3]" "char *(void)"
            "void (*(int, void (*)(int)))(int)" "int(const char *, ...)" "FILE *"
            "struct { int a; char *b[2]; }"))
(spells "unsigned long" "long unsigned int")
(spells "long long" "long signed long")
(spells "const char *" "char const * restrict const name")
(spells "int(const void *, const void *)" "int compare(const void *a, const void *b);")
(spells "int(void)" "int f()")
(spells "int(int)" "int (isalpha)(int c)")
(spells "void(int *, char **, int (*)[4], int (*)(int))"
        "void f(int a[static 3], char *b[], int c[][4], int g(int))")
(spells "void(void *, size_t, size_t, int (*)(const void *, const void *))"
        "#include <stdlib.h>
         void qsort(void base[.size * .nmemb], size_t nmemb, size_t size,
                    int (*compar)(const void [.size], const void [.size]));")
(spells "void(int)" "[[noreturn]] extern void quit(int) __attribute__((cold, nonnull(1))) __THROW;")
(spells "int(const char *, ...)"
        "int open(const char *_Nullable path, ... /* mode_t mode */ ); // x")
(spells "int(int)" "\xfeff;int\xa0;f(\r\n\tint \\\r\n x);\r\n")

;; Declarations
(test "c-declare lists what it declared, once each"
      '((LIMIT . constant) (red . constant) (green . constant) (blue . constant)
        (paint . function) (depth . variable))
      (c-declare "#define LIMIT 0x10 /* sixteen */
                  #define API
                  typedef enum colour { red, green = LIMIT + 1, blue, } colour;
                  API int paint(colour c); API int paint(enum colour);
                  extern int depth"))
(test '(0 17 18) (map c-constant '("red" "green" "blue")))
(c-declare "typedef const char letter; typedef letter *word, page[LIMIT];
            typedef struct { double x, y; } point;
            struct node { struct node *next; point at; char name[]; };")
(spells "const char *(const char *)" "word f(page)")
(spells "point *" "point *")
(test "a flexible member adds no size" (c-offsetof "struct node" 'name) (c-sizeof "struct node"))
(test "an offset follows a path" (+ (c-offsetof "struct node" 'at) 8)
      (c-offsetof "struct node" 'at 'y))
(test "identical declarations may be repeated" '((LIMIT . constant))
      (c-declare "#define LIMIT 16
                  #define API
                  typedef struct { double x; double y; } point;
                  struct node { struct node *next; point at; char name[]; };
                  typedef unsigned char uint8_t;"))
(test "a name that was unknown is known once it is declared" 5
      (let ((early (c-type "later *")))
        (c-declare "typedef struct later_s { int n; } later;")
        (c-ref (c-cast early (c-new "later" '(5))) 'n)))

(c-declare "struct mixed { char tag; double weight; union { short small; long long large; };
                           struct { float x, y; } corners[2]; long double extended; bool last; };")
(test "a struct is laid out as the compiler does it"
      (let ((layout (c-variable sample "const size_t mixed_layout[5]")))
        (map (lambda (i) (c-ref layout i)) '(0 1 2 3 4)))
      (cons (c-sizeof "struct mixed")
            (map (lambda (name) (c-offsetof "struct mixed" name)) '(weight large corners last))))
(test '(8 2)
      (list (c-sizeof "union { char a[7]; short b; }") (c-alignof "union { char a[7]; short b; }")))
(test "an enum is as wide as its values need" 8 (c-sizeof "enum { vast = 1LL << 40 }"))

;; Constants
(define constants 0)
(define (evaluates wanted expression)
  (set! constants (+ constants 1))
  (let ((name (string-append "K" (number->string constants))))
    (test expression wanted
          (begin (c-declare (string-append "#define " name " " expression)) (c-constant name)))))
(evaluates 7 "1 + 2 * 3")
(evaluates 266 "(10 | (1<<8))")
(evaluates 4294967295 "~0U")
(evaluates -1 "~0")
(evaluates 18446744073709551615 "0xFFFFFFFFFFFFFFFFull")
(evaluates -2147483648 "-2147483648")
(evaluates 0 "-1 < 0U")
(evaluates -31 "-7 / 2 * 10 + -7 % 2")
(evaluates 13 "010 + 0b101")
(evaluates 140 "'A' + '\\n' + '\\x41'")
(evaluates 44 "(uint8_t)300")
(evaluates 16 "sizeof(point)")
(evaluates 2 "LIMIT > 20 || !LIMIT ? 1 : \\\n 2")
(evaluates 15 "0xE+1")
(evaluates 3.14 "3.14")
(evaluates 0.10000000149011612 ".1f")
(evaluates -2.5e-3 "-25e-4L")
(evaluates 0.375 "0x1.8p-2")
(evaluates 1.5 "3 / 2.0")
(evaluates 2 "(int)2.9")
(evaluates +inf.0 "__builtin_huge_valf()")
(evaluates "a\tb\xe9;!" "\"a\\tb\" u8\"\\u00e9\\41\"")
(evaluates "\x3bb;" "L\"\\x3bb\"")
(evaluates #u8(255 0 1) "\"\\xff\\0\\1\"")
(evaluates 4 "sizeof \"abc\"")
(evaluates #f "((void *)0)")
(evaluates 24930 "'ab'")
(evaluates 8 "sizeof(((struct node *)0)->at.y)")
(evaluates (+ 2 (c-offsetof "struct node" 'name)) "__builtin_offsetof(struct node, name[2])")
(evaluates 8 "(size_t)&((point *)0)->y")
(evaluates 1099511627776 "1i64 << 40")
(c-declare "enum { BIG0 = 0x80000000, BIG1 }; enum { LONG0 = 0x80000000ULL };
            enum { MIXED0 = -1, MIXED1 = 0x80000000 }; enum few { FEW };")
(evaluates 2147483646 "~BIG1")
(evaluates 2147483647 "~LONG0")
(evaluates -2147483648 "-MIXED1")
(evaluates 4294967295 "(enum few)-1")
(evaluates (c-sizeof "long double") "sizeof 1.0L")
(evaluates 2 "sizeof u'a'")
(evaluates 4294967295 "U'\\xffffffff'")
(test "a pointer constant has its type" '("void (*)(void *)" -1)
      (begin (c-declare "#define TRANSIENT ((void (*)(void *))-1)")
             (list (c-type->string (c-type-of (c-constant "TRANSIENT")))
                   (c-cast "intptr_t" (c-constant "TRANSIENT")))))

;; What compilers add
(spells "unsigned long long" "unsigned __int64")
(spells "int(int)" "__declspec(dllimport) int __cdecl f(int)")
(spells "short" "int __attribute__((__mode__(__HI__)))")
(spells "point *" "__typeof__(point) *")
(spells "struct { unsigned int a : 3; int : 0; }" "struct { unsigned a : 3; int : 0; }")
(cond-expand
  (i386 (test-error "__stdcall is another convention" "calling convention"
                    (c-function "int __stdcall abs(int)")))
  (else (test "__stdcall is the usual convention" 5 ((c-function "int __stdcall abs(int)") -5))))
(cond-expand
  ((and x86-64 (not windows))
   (c-declare "typedef int unary(int); unary other_abs __attribute__((ms_abi)) __asm__(\"abs\");")
   (test-error "a convention is not lost on a typedef" "calling convention" (c-function "other_abs")))
  (else))
(test "types that Scheme has no values for have sizes" '(16 16 32)
      (map c-sizeof '("unsigned __int128" "double _Complex" "float __attribute__((vector_size(32)))")))
(test-error "but cannot be read" "has no value in Scheme" (c-ref (c-new "double complex")))
(test "an enum may be packed, or have a type" '(1 2)
      (map c-sizeof '("enum __attribute__((packed)) { tiny = 200 }" "enum : short { fixed }")))
(test "what cannot be bound does not stop the rest" '((HALF . constant) (after . function))
      (c-declare "#define MAX(a, b) ((a) > (b) ? (a) : (b))
                  static inline int twice(int x) { return '}' * x; }
                  static const double HALF = 1 / 2.0;
                  static const int table[] = {1, 2};
                  _Static_assert(sizeof(point) == 16, \"two doubles\");
                  int after(void);"))
(test-error "and its use says why" "twice, at line 2, column 37 of the C text, is a static inline"
            (c-function "twice"))
(test "an assembler name is the symbol" 5 ((c-function "int magnitude(int) __asm__(\"\" \"abs\")") -5))

;; Refusals
(define (refuses text problem) (test-error text problem (c-declare text)))
(refuses "int f(mystery x);" "mystery is not declared, at line 1, column 7")
(c-declare "#define UNTAKEN (1 ? 2 : 1 / 0) + (0 && 1 << 99) + (1 || 1 % 0)")
(test "an operand that C does not evaluate may be faulty" 3 (c-constant "UNTAKEN"))
(refuses "#define TAKEN (0 ? 2 : 1 / 0)" "divides by zero")
(cond-expand
  (windows (test-skip "POSIX's types are known" "Windows lacks them"))
  (else (spells "int(dev_t, ino_t, nfds_t, sa_family_t)" "int f(dev_t, ino_t, nfds_t, sa_family_t)")))
(refuses "#ifdef X\n#endif" "#ifdef is not supported")
(refuses "#include <zlib.h>" "#include is not followed")
(refuses "#include <zlib.h>\nuLong f(void);" "uLong is not declared (#include is not followed")
(refuses "# 40 \"lib.h\"\n\nint f(mystery x);" "mystery is not declared, at lib.h:41")
(refuses "struct s1 {\n  char a : 9;\n};" "no such bit-field of char, of 9 bits, at line 2, column 8")
(refuses "struct s1 { float a : 1; };" "no such bit-field")
(refuses "int a __attribute__((aligned(3)));" "not a power of two")
(refuses "_Static_assert(sizeof(char) == 2, \"wide\");" "the static assertion fails: wide")
(refuses "#define PACKED __attribute__((packed))" "a macro for an attribute")
(refuses "#pragma scalar_storage_order big-endian\nstruct swapped { int a; };" "is not supported")
(refuses "_BitInt(3) few;" "_BitInt is not supported")
(refuses "int a[1.5];" "expected an integer constant")
(refuses "#define BAD 1e999" "beyond the range")
(refuses "#define BAD *(int *)8" "not a constant")
(refuses "#define BIG 18446744073709551616" "does not fit in 64 bits")
(refuses "#define BAD 1 / 0" "divides by zero")
(refuses "#define BAD 1 << 32" "shift")
(refuses "int f(void) { return 0;" "never closed")
(refuses "extern \"C\" { }" "extern \"C\" is not supported")
(refuses "int a\nint b;" "expected ';', got 'int', at line 2, column 1")
(refuses "int f(int" "got the end of the text")
(refuses "/* open" "comment is never closed")
(refuses "long short x;" "do not make a type")
(refuses "int f(void, int);" "cannot be void")
(refuses "int f(void)[2];" "cannot return int[2]")
(refuses "int a[-1];" "negative")
(refuses "struct s3 { struct s3 self; };" "struct s3 is not defined")
(refuses "struct s4 { int a; union { int a; }; };" "two members named a")
(refuses "struct node { int other; };" "struct node is already defined with other members")
(refuses "union node *p;" "already belongs to struct node")
(refuses "typedef double word;" "word is already declared as the type const char *")
(refuses "#define LIMIT 17" "LIMIT is already declared as the constant 16")
(refuses "double paint(int);" "paint is already declared as a function")
(refuses "int \x201c;x;" "U+201C is not C")

;; Limits
(define (past claim text problem) (test-error claim problem (c-declare text)))
(past "brackets" (string-append "int " (repeated "(" 100000) "x") "more than 64 deep")
(past "stars" (string-append "int " (repeated "*" 100000) "x") "more than 64 deep")
(past "dimensions" (string-append "int x" (repeated "[1]" 1000)) "more than 64 deep")
(past "structs" (repeated "struct {" 100000) "more than 64 deep")
(past "signs" (string-append "#define X " (repeated "-" 100000)) "more than 64 deep")
(past "choices" (string-append "#define X " (repeated "1?1:" 100000)) "more than 64 deep")
(past "parameters" (string-append "int f(" (repeated "int," 127) "int)") "more than 127")
(past "attributes" (repeated "int __attribute__((aligned(sizeof(" 10000) "more than 64 deep")
(past "indexes" (string-append "#define X sizeof " (repeated "\"a\"[" 100000)) "more than 64 deep")
(past "a name" (repeated "n" 256) "longer than 255")
(past "a size" "char x[1 << 25][1 << 25][1 << 25];" "too large")
(past "a type that multiplies with each typedef"
      "typedef void (*t1)(int, int, int, int, int, int, int, int);
       typedef void (*t2)(t1, t1, t1, t1, t1, t1, t1, t1);
       typedef void (*t3)(t2, t2, t2, t2, t2, t2, t2, t2);
       typedef void (*t4)(t3, t3, t3, t3, t3, t3, t3, t3);"
      "more than 16384 characters")
(test "an array of empty structs takes no room" 8
      (c-sizeof "struct { int before; struct {} none[2]; int after; }"))
(test-end)
