;;; Characters: R7RS 6.6.
(import (scheme base) (scheme char) (support tap))

(test '(#t #f #f) (map char? '(#\a "a" 97)))
(test '(7 8 127 27 10 0 13 32 9)
      (map char->integer
           '(#\alarm #\backspace #\delete #\escape #\newline #\null #\return #\space #\tab)))
(test '(#x3bb #x3bb #x78 #x1f600) (map char->integer '(#\λ #\x3BB #\x #\😀)))
(test #\x10ffff (integer->char #x10ffff))
(test-error "a surrogate is no character" "scalar value" (integer->char #xd800))
(test-error "Unicode ends" "scalar value" (integer->char #x110000))
(test-error "no code is negative" "scalar value" (integer->char -1))
(test-error "char->integer wants a character" "expected a character" (char->integer "a"))

(define (outcomes related? . chains)
  (map (lambda (chain) (apply related? (string->list chain))) chains))

(test '(#t #f #f #f) (outcomes char=? "aaa" "aab" "abc" "cba"))
(test '(#f #f #t #f) (outcomes char<? "aaa" "aab" "abλ" "cba"))
(test '(#f #f #f #t) (outcomes char>? "aaa" "baa" "abc" "cba"))
(test '(#t #t #t #f) (outcomes char<=? "aaa" "aab" "abc" "aba"))
(test '(#t #t #f #t) (outcomes char>=? "aaa" "baa" "bab" "cba"))
(test '(#t #t #f) (outcomes char-ci=? "aAa" "Σσς" "aAb"))
(test '(#t #f) (outcomes char-ci<? "aBc" "aAb"))
(test '(#t #f) (outcomes char-ci>? "CbA" "bAa"))
(test '(#t #f) (outcomes char-ci<=? "aAb" "Ba"))
(test '(#t #f) (outcomes char-ci>=? "BaA" "aB"))
(test-error "a comparison checks every argument" "expected a character" (char<? #\b #\a 5))

(define (those keep? text)
  (let loop ((chars (reverse (string->list text))) (kept '()))
    (cond ((null? chars) (list->string kept))
          ((keep? (car chars)) (loop (cdr chars) (cons (car chars) kept)))
          (else (loop (cdr chars) kept)))))

(define sample "aZλΛ中ªⅧ7٤½ \t\xa0;\x3000;_\x200b;")
(test "aZλΛ中ªⅧ" (those char-alphabetic? sample))
(test "7٤" (those char-numeric? sample))
(test " \t\xa0;\x3000;" (those char-whitespace? sample))
(test "ZΛⅧ" (those char-upper-case? sample))
(test "aλª" (those char-lower-case? sample))
(test '(3 4 0 #f #f #f) (map digit-value '(#\3 #\x664 #\xae6 #\a #\½ #\²)))

(test "AAΛΣß1I" (string-map char-upcase "aAλςß1ı"))
(test "aaλσß1" (string-map char-downcase "aAΛΣẞ1"))
(test "simple folding is one to one" "aσσßßİıμᾀ" (string-map char-foldcase "AΣςßẞİıµᾈ"))
(test "Cherokee folds to upper case" #\x13a0 (char-foldcase #\xab70))

(define ascii (do ((code 127 (- code 1)) (all '() (cons (integer->char code) all)))
                  ((< code 0) (list->string all))))
(define upper "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
(define lower "abcdefghijklmnopqrstuvwxyz")

(test "the classes of ASCII"
      (list (string-append upper lower) "0123456789" "\t\n\xb;\xc;\r " upper lower)
      (map (lambda (in-class?) (those in-class? ascii))
           (list char-alphabetic? char-numeric? char-whitespace? char-upper-case?
                 char-lower-case?)))
(test "in ASCII, only letters change case" (list lower upper upper)
      (map (lambda (change) (those (lambda (c) (not (char=? c (change c)))) ascii))
           (list char-upcase char-downcase char-foldcase)))
(test-end)
