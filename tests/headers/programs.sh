#!/bin/sh
# How define-c runs the preprocessor and pkg-config, and that an image needs neither.
# posix: C compiler that a program under Wine can run
# shellcheck disable=SC2154,SC2016
. tests/support/tap.sh
cd "$TEST_TMPDIR" || exit

# scheme EXPRESSIONS [VARIABLE=VALUE...]
scheme() {
    expressions="(import (foster ffi) (foster image) (foster control)) $1"
    shift
    run env "$@" "$FOSTER" -e "$expressions"
}

scheme '(define-c (header "stdio.h"))' CC=no-such-compiler
tap_contains "a missing compiler is named, with what to install" \
    "there is no program no-such-compiler. Reading a header needs a C compiler: install one" "$err"
scheme '(define-c (header "stdio.h") (pkg-config "x"))' PKG_CONFIG=no-such-tool
tap_contains "so is a missing pkg-config" "there is no program no-such-tool. Install pkg-config" "$err"

echo '#error not for Scheme' >refusing.h
scheme '(define-c (header "refusing.h"))'
tap_contains "a header's own error is told apart" "has found an error in the header. It said:" "$err"
tap_contains "and shown" "not for Scheme" "$err"

scheme '(define-c (header "stdio.h"))' CC="$CC -U__SIZEOF_POINTER__ -D__SIZEOF_POINTER__=2"
tap_contains "a compiler for another machine is refused" "for another machine or system" "$err"

odd='a b;$(touch ran)'
mkdir "$odd" packages
printf '\357\273\277%s\r\n%s\r\n%s\r\n' '#define ODD_SUM (ODD_ONE + ODD_TWO)' \
    '#define ODD_TEXT ODD_GIVEN' 'int shape_real_name(void);' >"$odd/odd é.h"
printf 'Name: odd\nDescription:\nVersion: 1\nCflags: -DODD_ONE=1 -I"%s"\nLibs: -L%s -lnone -lodd\n' \
    "$PWD/with space" "$PWD" >packages/odd.pc
mkdir "with space" && echo '#define ODD_TWO 2' >"with space/two.h"
cp "$FOSTER_BUILD/tests/headers/fixtures/shapes.so" libodd.so
scheme '(define-c (header "odd é.h" "two.h") (include-path "a b;$(touch ran)") (pkg-config "odd")
                  (define ODD_GIVEN "\"`touch ran`\""))
        (write (list ODD_SUM ODD_TEXT (shape_real_name)))' PKG_CONFIG_PATH=packages PKG_CONFIG_SYSROOT_DIR=
tap_is "odd names, a file from Windows and a package's folders work, and no shell sees them" \
    '(3 "`touch ran`" 11) no' "$out$err $([ -e ran ] && echo ran || echo no)"

latin=$(printf 'caf\351')
mkdir "$latin" && echo '#define LATIN 1' >"$latin/$latin.h"
printf '#include "%s/%s.h"\n#define OUTER (LATIN + 1)\n' "$latin" "$latin" >outer.h
scheme '(define-c (header "outer.h")) (write OUTER)'
tap_is "a header may include a file whose name is not UTF-8" 2 "$out$err"

printf '#!/bin/sh\necho $$ >pid\nexec sleep 100\n' >slow-cc && chmod +x slow-cc
scheme "(define (slow) (eval '(define-c (header \"stdio.h\")) (interaction-environment)))
        (define limited (c-function (c-callback \"void(void)\" slow 'timeout 2)))
        (display (guard (e (#t (error-object-kind e))) (limited)))" CC=./slow-cc
tap_is "a deadline ends a preprocessor that hangs" "timed-out gone" \
    "$out$err $([ -s pid ] && ! kill -0 "$(cat pid)" 2>/dev/null && echo gone)"

scheme '(define-c (header "signal.h") (only signal SIGCHLD SIG_IGN)) (signal SIGCHLD SIG_IGN)
        (eval (quote (define-c (header "errno.h"))) (interaction-environment))'
tap_is "a host may ignore SIGCHLD" "0 " "$status $err"

cp -R "$FOSTER_SOURCE/tests/headers/include" .
cat >app.scm <<'END'
(define-c (header "shapes/shapes.h") (include-path "include") (library "./libodd.so") (prefix s:))
(define (late) (define-c (header "stdlib.h") (only labs)) (labs -8))
(define (main)
  (write (list (s:shape_size (c-new "struct shape" '((2 3) 1 1))) (c-ref s:shapes_made) s:SHAPES_NAME
               (c-cast "intptr_t" s:SHAPES_NOWHERE) (late)))
  (s:shape_inline))
END
scheme '(load "app.scm") (save-image "app.image" main)'
scheme '(load-image "app.image") (define s:SHAPES_LAST 0) (save-image "again.image") (load-image "again.image")
        (define-c (header "shapes/shapes.h") (include-path "include") (prefix s:))
        (write (list s:SHAPES_LAST (guard (e (#t #f)) (s:shape_renamed))))'
tap_is "a later header replaces an image's names, but not the program's" "(0 #f)" "$out$err"
rm -r include
run env CC=no-such-compiler "$FOSTER" --image app.image
tap_is "an image runs with no header and no compiler" '(6 3 "shapes 12" -1 8)' "$out"
tap_contains "and still says why a name cannot be used" "shapes.h:47, is a static inline function" "$err"
tap_done
