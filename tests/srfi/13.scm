;;; SRFI 13: strings. The import shows that it shares each name that those libraries have too.
(import (scheme base) (scheme char) (srfi 1) (srfi 13) (srfi 14) (srfi 69) (srfi 152) (support tap))

(define-syntax all
  (syntax-rules () ((_ expression) (call-with-values (lambda () expression) list))))

(define (changed change! text . arguments)
  (let ((copy (string-copy text)))
    (apply change! copy arguments)
    copy))

;;; A character or a set in place of a predicate

(for-each
 (lambda (dash)
   (test (list 'searches 'for dash)
         '(#t #t 0 5 1 4 3 "a-bc-" "-a-bc" "a-bc" "---" "abc" "abc" ("-" "-" "-"))
         (let ((text "-a-bc-"))
           (list (string-every dash "--") (string-any dash "a-")
                 (string-index text dash) (string-index-right text dash)
                 (string-skip text dash) (string-skip-right text dash) (string-count text dash)
                 (string-trim text dash) (string-trim-right text dash) (string-trim-both text dash)
                 (string-filter dash text) (string-delete dash text) (string-delete text dash)
                 (string-tokenize text dash)))))
 (list #\- (char-set #\- #\+) (lambda (char) (char=? char #\-))))
(test "the string may come first in string-filter" "b" (string-filter "abab" #\b 2))
(test '(2 #f) (list (string-index "a-a" #\a 1) (string-index "a-a" #\a 1 2)))
(test-error "nothing else is a criterion"
            "string-index: expected a predicate, a character or a set of characters, got \"b\""
            (string-index "abc" "b"))
(test "the last character's answer is returned whole" '((1 2) (1 2))
      (map (lambda (ask) (all (ask (lambda (char) (values 1 2)) "a")))
           (list string-every string-any)))

;;; Ranges for R7RS's procedures

(test '("BCD" "BC" "" "BC" "cd")
      (list (string-map char-upcase "abcd" 1) (string-map char-upcase "abcd" 1 3)
            (string-map char-upcase "abcd" 4) (string-upcase "abcd" 1 3)
            (string-downcase "ABCD" 2)))
(define (visited walk . arguments)
  (let ((seen '()))
    (apply walk (lambda (item) (set! seen (cons item seen))) arguments)
    (reverse seen)))
(test '((#\b #\c) (#\b) (1 2))
      (list (visited string-for-each "abc" 1) (visited string-for-each "abc" 1 2)
            (visited string-for-each-index "abc" 1)))
(test-error "string-map checks a range" "string-map: expected an index"
            (string-map values "abc" 2 1))
(test-error "a vector takes no range" "expected a vector, got 1" (vector-map values #(1 2) 1))

;;; Comparison

(test 5 (string-compare "The cat in the hat" "abcdefgh" values values values 4 6 2 4))
(define (order compare a b)
  (compare a b (lambda (i) (list '< i)) (lambda (i) (list '= i)) (lambda (i) (list '> i))))
(test '((< 2) (= 2) (> 1) (> 0) (= 2) (< 0))
      (list (order string-compare "ab" "abc") (order string-compare "ab" "ab")
            (order string-compare "ab" "a") (order string-compare "a" "B")
            (order string-compare-ci "aΣ" "Aς") (order string-compare-ci "a" "B")))
(define (truth-table relations pairs)
  (map (lambda (holds?) (map (lambda (pair) (apply holds? pair)) pairs)) relations))
(define truths '((#f #t #f) (#t #f #t) (#t #f #f) (#f #f #t) (#t #t #f) (#f #t #t)))
(test truths (truth-table (list string= string<> string< string> string<= string>=)
                          '(("" "a") ("xab" "abx" 1 3 0 2) ("a" "A"))))
(test truths (truth-table (list string-ci= string-ci<> string-ci< string-ci>
                                string-ci<= string-ci>=)
                          '(("a" "B") ("xaB" "Ab" 1) ("B" "a"))))
(test-error "the second range is checked" "string=: expected an index" (string= "a" "b" 0 1 0 2))
(test '(2 1 #t #f #t #f)
      (list (string-prefix-length-ci "ABc" "abd") (string-suffix-length-ci "xAb" "yaB" 0 2 0 2)
            (string-prefix-ci? "AB" "abc") (string-prefix-ci? "abc" "AB")
            (string-suffix-ci? "BC" "abc") (string-suffix-ci? "AB" "abc")))

(test "a range hashes as its copy does" (string-hash "bc" 1000) (string-hash "abcd" 1000 1 3))
(test "a bound of 0 is none" (string-hash "abc") (string-hash "abc" 0))
(test "string-hash-ci ignores case" (string-hash-ci "ıσ" 1000) (string-hash-ci "-Iς" 1000 1))
(test-error "string-ci-hash takes no range" "after the bound" (string-ci-hash "abc" 10 1))

;;; Case, reversal and rotation

(test '("--Capitalize This Sentence." "3Com Makes Routers." "Easy Fried Chicken" "ǅa ǅa")
      (list (string-titlecase "--capitalize tHIS sentence.")
            (string-titlecase "3com makes routers.")
            (string-titlecase "greasy fried chicken" 2) (string-titlecase "ǆA ǅA")))
(test '("aBc" "AßC" "ABc" "aBc d" "acbd")
      (list (changed string-upcase! "abc" 1 2) (changed string-upcase! "aßc")
            (changed string-downcase! "ABC" 2) (changed string-titlecase! "abC d" 1 3)
            (changed string-reverse! "abcd" 1 3)))
(test "aBC" (changed (lambda (text) (string-map! char-upcase text 1)) "abc"))
(test-error "string-map! wants characters" "string-map!: expected a character"
            (string-map! char->integer (string #\a)))
(test-error "a literal stays as it is" "mutable" (string-reverse! "ab"))
(test '(".able was I ere I saw elbA" "cb" "")
      (list (string-reverse "Able was I ere I saw elba.") (string-reverse "abcd" 1 3)
            (string-reverse "")))
(test '("cdefab" "efabcd" "abcabca" "efde" "")
      (list (xsubstring "abcdef" 2) (xsubstring "abcdef" -2) (xsubstring "abc" 0 7)
            (xsubstring "abcdefg" 1 5 3 6) (xsubstring "" 3)))
(test "-bab-" (changed string-xcopy! "-----" 1 "ab" 1 4))
(test-error "nothing cannot be repeated" "xsubstring: expected some" (xsubstring "" 0 1))
(test-error "the indexes are in order" "at least 2, got 1" (xsubstring "a" 2 1))
(test-error "the target has room" "room" (string-xcopy! (make-string 2) 1 "ab" 0))

(test '("bc" "ab" "ab" "Hello, I must be going.")
      (list (substring/shared "abc" 1) (string-append/shared "a" "b")
            (string-concatenate/shared '("a" "b"))
            (string-concatenate-reverse/shared '(" must be" "Hello, I") " going.XXXX" 7)))
(test '("Help" "make" "programs" "run," "run," "RUN!")
      (string-tokenize "Help make programs run, run, RUN!"))
(test '("2" "3") (string-tokenize "12 a34" char-set:digit 1 5))

;;; Arguments

(test '((() 0 3) (() 1 3) ((x) 1 2) (1 3))
      (list (all (string-parse-start+end car "abc" '()))
            (all (string-parse-start+end car "abc" '(1)))
            (all (string-parse-start+end car "abc" '(1 2 x)))
            (all (string-parse-final-start+end car "abc" '(1)))))
(test '((1 3) (1 2 (x)))
      (list (let-string-start+end (start end) car "abc" '(1) (list start end))
            (let-string-start+end (start end rest) car "abc" '(1 2 x) (list start end rest))))
(test-error "nothing follows a final range" "mine: expected no argument"
            (string-parse-final-start+end 'mine "abc" '(1 2 3)))
(test-error "the error names the procedure" "car" (check-substring-spec car "abc" 2 1))
(test '(#t #f #f #f)
      (map substring-spec-ok? '("abc" "abc" "abc" abc) '(0 2 0. 0) '(3 1 1 0)))

;;; Searching

(test '(#() #(-1) #(-1 0 0 -1 1 2) #(-1 -1 1))
      (list (make-kmp-restart-vector "") (make-kmp-restart-vector "a")
            (make-kmp-restart-vector "abdabx") (make-kmp-restart-vector "-aAb-" char-ci=? 1 4)))
(test "a search goes on from one string to the next" '(2 -3)
      (let* ((restarts (make-kmp-restart-vector "aab"))
             (matched (string-kmp-partial-search "aab" restarts "xaaa" 0)))
        (list matched (string-kmp-partial-search "aab" restarts "aabx" matched))))
(test-error "a restart goes back" "a restart vector" (kmp-step "ab" #(0 1) #\x 1 char=? 0))
(test '(15 1 #f) (list (string-contains-ci "eek -- what a gEek." "eE" 12 18)
                       (string-contains-ci "abc" "" 1) (string-contains-ci "ab" "ABC")))

;; The digits of a number after its leading 1 spell every word of a and b in turn.
(define (word number)
  (string-map (lambda (digit) (if (eqv? digit #\0) #\a #\b)) (number->string number 2) 1))
(test "string-contains-ci agrees with string-contains" '()
      (let ((text "aabaaababbabbbaaaab"))
        (remove (lambda (pattern)
                  (eqv? (string-contains text pattern)
                        (string-contains-ci text (string-upcase pattern))))
                (map word (iota 63 1)))))

(test-end)
