;;; Posix errors, and the checks of arguments.

;; A posix error is a file error with a symbol among its irritants. See fail_as, in C.
(define (name-of-error obj)
  (and (file-error? obj)
       (let next ((rest (error-object-irritants obj)))
         (and (pair? rest)
              (if (symbol? (car rest)) (car rest) (next (cdr rest)))))))

(define (posix-error? obj)
  "Whether obj is an error from a system call of this library's. It is a file error too."
  (and (name-of-error obj) #t))

(define (checked-error who obj)
  (if (posix-error? obj) obj (%wrong-type who "a posix error" obj)))

(define (posix-error-name error)
  "The name of the error's errno value, as a symbol such as ENOENT."
  (name-of-error (checked-error 'posix-error-name error)))

(define (posix-error-message error)
  "The system's words for the error, such as \"No such file or directory\"."
  ;; The whole message is "who: words:".
  (let ((message (error-object-message (checked-error 'posix-error-message error))))
    (let search ((index 0))
      (if (char=? (string-ref message index) #\space)
          (substring message (+ index 1) (- (string-length message) 1))
          (search (+ index 1))))))

(define (checked-path who obj)
  (if (string? obj) obj (%wrong-type who "a file name, as a string" obj)))

(define (checked-path-or-port who obj)
  (if (or (string? obj) (port? obj)) obj (%wrong-type who "a file name or a port" obj)))

(define (integer-within? obj low high)
  (and (exact-integer? obj) (<= low obj high)))

;; A whole mode from file-info will do, and its bits of type are dropped.
(define (checked-permissions who obj)
  (if (integer-within? obj 0 #o177777)
      (bitwise-and obj #o7777)
      (%wrong-type who "permission bits such as #o644" obj)))

(define (call-on-path who path . operands)
  (apply %file-call who (checked-path who path) operands))
