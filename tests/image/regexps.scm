;;; Regexps, matches and uses of rx survive an image, which keeps no compiled program.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster image)
        (support tap))

(define path (string-append (get-environment-variable "TEST_TMPDIR") "/regexps.image"))

(define (evaluate form) (eval form (interaction-environment)))

(evaluate '(import (srfi 14) (srfi 115)))
(evaluate '(begin (define setting (rx (-> key (+ ,char-set:letter)) "=" ($ (+ ,(char-set #\1)))))
                  (define shout (regexp "hey" 'i))
                  (define found (regexp-search setting " size=11"))
                  (define (twice text) (rx (= 2 ,text)))))
(save-image path)
(evaluate '(begin (set! setting #f) (set! shout #f) (set! found #f) (set! twice #f)))
(load-image path)

(test "a regexp is compiled again" '("a=1" "a" "1")
      (evaluate '(regexp-match->list (regexp-search setting "a=12"))))
(test-assert "with its flags" (evaluate '(regexp-matches? shout "HEY")))
(test "a match keeps its text, its places and its names" '("size" 6)
      (evaluate '(list (regexp-match-submatch found 'key) (regexp-match-submatch-start found 2))))
(test-assert "code that uses rx runs" (evaluate '(regexp-matches? (twice "ab") "abab")))

(test-end)
