;;; Patterns that make a naive matcher slow give the right answers on long texts. Matching obeys
;;; deadlines, and may be done by many threads at once.
(import (scheme base) (only (srfi 1) iota) (srfi 115) (foster control) (foster threads)
        (support tap))

(define size 100000)
(define text (make-string size #\a))

(test "nested repetitions" #f (regexp-search '(: (* (* "a")) "b") text))
(test "before a look-around" #f (regexp-search '(: (* ($ (* "a"))) (look-ahead "b")) text))
(test "submatches, where each round of a loop could read to the end" (- size 1)
      (regexp-match-submatch-start (regexp-matches '(* ($ (or "a" (: (* "a") "b")))) text) 1))
(test "repeated searches, where each could read to the end" (/ size 50)
      (length (regexp-extract '(: (= 50 "a") (? (* any) "b")) text)))
(test "a long run of flags" (/ size 100)
      (length (regexp-extract '(= 50 grapheme) (make-string size #\x1f1e6))))

;; Each number in binary, so that the last 15 characters are seldom the same.
(let ((digits (apply string-append (map (lambda (i) (number->string (* i i i) 2)) (iota 300)))))
  (test "a DFA with more states than it may keep" '("100000000000000!")
        (regexp-extract '(: "1" (= 14 any) "!") (string-append digits "100000000000000!"))))

(define (timed-out? sre)
  (guard (problem (#t (eq? (error-object-kind problem) 'timed-out)))
    (with-deadline .01 (lambda () (regexp-search sre text) #f))))

(test-assert "a deadline ends the DFA" (timed-out? '(: (= 50000 any) "b")))
(test-assert "and back references" (timed-out? '(: (* ($ (* "a"))) (backref 1) "b")))
(test-assert "and look-arounds" (timed-out? '(look-ahead (* any) (look-behind "b" (* any)))))
(test-error "an SRE that shares its parts is measured as if it did not" "parts"
            (let ((wide (list (make-string 1000 #\a))))
              (regexp (do ((i 0 (+ i 1)) (sre wide (list ': sre sre))) ((= i 100) sre)))))

(let* ((shared (rx ($ (+ alpha)) "=" ($ (+ num))))
       (work (lambda (id)
               (let loop ((round 0))
                 (or (= round 50)
                     (let ((number (number->string (+ (* id 100) round))))
                       (and (equal? (regexp-replace shared (string-append "λx=" number) 2) number)
                            (loop (+ round 1)))))))))
  (test "threads share a regexp" '(#t #t #t #t)
        (map thread-join! (map (lambda (id) (spawn-thread (lambda () (work id)))) (iota 4)))))

(test-end)
