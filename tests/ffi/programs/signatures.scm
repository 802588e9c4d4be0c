;;; signatures.scm [LIBRARY WARM-UP]
;;; With no argument, this writes a C library for the drawn signatures. Given that library, it checks
;;; each signature as a call, and as a callback on a fresh thread. Each call and each callback is a
;;; procedure of its own, which sees ordinary values WARM-UP times, and then extreme ones too.
(import (scheme base) (scheme eval) (scheme inexact) (scheme process-context) (only (srfi 1) every)
        (foster ffi) (ffi programs signatures draw) (ffi programs signatures library))

(define (declaration s name) (prototype (name-of (result s)) name (map name-of (parameters s))))

(define (to-pass type v) (if (eq? (kind type) 'pointer) (c-cast (name-of type) v) v))

(define (agrees? type got wanted)
  (case (kind type)
    ((void) #t)
    ((pointer) (if (= wanted 0) (not got) (and got (= (c-cast "uintptr_t" got) wanted))))
    ((real) (if (nan? wanted) (nan? got) (eqv? got wanted)))
    ((integer bool) (eqv? got wanted))
    (else (every (lambda (part wanted) (agrees? (cdr part) (c-ref got (car part)) wanted))
                 (parts type) wanted))))

;;; A procedure for each signature

(define base (environment '(scheme base)))

(define (variables s) (indexed (lambda (i type) (string->symbol (text "a" i))) (parameters s)))

;; In every other signature, numbers come from arithmetic and go to it, so that they are unboxed, and
;; the call is not a tail call.
(define (used s type expression)
  (if (and (odd? (number s)) (memq (kind type) '(integer real))) `(- (- ,expression)) expression))

(define (arguments s) (map (lambda (type name) (used s type name)) (parameters s) (variables s)))

(define (call-site s function)
  ((eval `(lambda (function) (lambda ,(variables s) ,(used s (result s) `(function ,@(arguments s)))))
         base)
   function))

;; `receive` is given a list of the arguments, and gives the result.
(define (callback-procedure s receive)
  ((eval `(lambda (receive)
            (lambda ,(variables s) ,(used s (result s) `(receive (list ,@(arguments s))))))
         base)
   receive))

;;; The checks

(define (check-library library warm-up)
  (define row (c-variable library "int row"))
  (define wrong (c-variable library "int wrong"))
  (define begin-turn (c-function library "bool begin_turn(int turn)"))
  (define on-thread (c-function library "int on_thread(void *(*body)(void *), void *data)"))
  (define (current rows) (list-ref rows (c-ref row)))

  (define (calls? s)
    (let ((call (call-site s (c-function library (declaration s (list "callee" (number s))))))
          (rows (map (lambda (given) (map to-pass (parameters s) given)) (given s))))
      (let loop ((turn 0))
        (or (not (begin-turn turn))
            (and (agrees? (result s) (apply call (current rows)) (current (returned s)))
                 (loop (+ turn 1)))))))

  (define (calls-back? s)
    (define results (map (lambda (v) (to-pass (result s) v)) (returned s)))
    (define right 0)
    (define (receive got)
      (when (every agrees? (parameters s) got (current (given s))) (set! right (+ right 1)))
      (current results))
    (let ((callback (c-callback (declaration s "") (callback-procedure s receive))))
      (on-thread (c-function library (text "void *caller" (number s) "(void *)")) callback)
      (c-callback-release! callback)
      (= right (* 2 warm-up))))

  ;; The library's fixed entries are used up, so that a callback is a libffi closure with native=no.
  (do ((i 0 (+ i 1))) ((= i 256)) (c-callback "void(void)" values))

  (define (count direction right?)
    (let ((total 0))
      (for-each (lambda (s)
                  (c-set! wrong 0)
                  (if (and (right? s) (= (c-ref wrong) 0))
                      (set! total (+ total 1))
                      (write-string (text "wrong as " direction ": "
                                          (declaration s (list "f" (number s))) "\n"))))
                signatures)
      (write-string (text total " right as " direction "\n"))))

  (c-declare declarations)
  (c-set! (c-variable library "int warm_up") warm-up)
  (count "calls" calls?)
  (count "callbacks" calls-back?))

(let ((arguments (cdr (command-line))))
  (if (null? arguments)
      (write-library)
      (check-library (c-library (car arguments)) (string->number (cadr arguments)))))
