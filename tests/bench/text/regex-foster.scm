;;; foster regex-foster.scm WORK MEGABYTES prints the milliseconds that (srfi 115) takes.
(import (scheme base) (scheme process-context) (scheme time) (scheme write) (srfi 115))

(include "regex-texts.scm")

(define (search text)
  (map (lambda (sre) (regexp-match-submatch (regexp-search sre text) 0))
       '("needle"
         (or "walrus" "narwhal" "tapir" "ocelot" "ibex")
         (: (= 3 (/ "09")) "-" (+ (/ "09"))))))

(define entry
  (rx bos ($ (+ (/ "09")) "-" (+ (/ "09")) "-" (+ (/ "09"))) " " ($ (+ (/ "AZaz"))) "@"
      ($ (+ (/ "az.."))) " " (or "GET" "POST") " " ($ (+ (~ " "))) " " ($ (+ (/ "09"))) eos))

(define word (rx (+ (/ "AZaz"))))

(run-benchmark search
               (lambda (line) (cdr (regexp-match->list (regexp-search entry line))))
               (lambda (lines text) (regexp-extract word text))
               (lambda (lines text) (regexp-replace-all word text '("<" 0 ">"))))
