;;; UTF-16's pairs of code units for the characters past U+FFFF, which JSON's escapes use too.
(define-library (foster private surrogates)
  (export high-surrogate? low-surrogate? join-surrogates high-surrogate-of low-surrogate-of)
  (import (scheme base))
  (begin
    (define (high-surrogate? unit) (<= #xd800 unit #xdbff))
    (define (low-surrogate? unit) (<= #xdc00 unit #xdfff))

    (define (join-surrogates high low)
      (integer->char (+ #x10000 (* (- high #xd800) #x400) (- low #xdc00))))

    (define (high-surrogate-of code) (+ #xd800 (quotient (- code #x10000) #x400)))
    (define (low-surrogate-of code) (+ #xdc00 (remainder code #x400)))))
