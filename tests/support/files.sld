;;; What SRFI 170's tests share. Their files are in the folder TEST_TMPDIR.
(define-library (support files)
  (export at contents inode masked permissions put refusal size top types windows?)
  (import (scheme base) (scheme file) (scheme process-context) (srfi 151) (srfi 170))
  (begin
    (define windows? (cond-expand (windows #t) (else #f)))
    (define top (get-environment-variable "TEST_TMPDIR"))
    (define (at name) (string-append top "/" name))

    (define (put path text) (call-with-output-file path (lambda (port) (write-string text port))))

    (define (contents path)
      (let ((text (call-with-input-file path (lambda (port) (read-string 100 port)))))
        (if (eof-object? text) "" text)))

    (define (permissions path) (bitwise-and (file-info:mode (file-info path #t)) #o7777))
    (define (masked bits) (bitwise-and bits (bitwise-not (umask))))

    ;; The name of the posix error that the expression raises.
    (define-syntax refusal
      (syntax-rules ()
        ((_ expression) (guard (e ((posix-error? e) (posix-error-name e))) expression 'none))))

    (define (types info)
      (map (lambda (is?) (is? info))
           (list file-info-regular? file-info-directory? file-info-symlink? file-info-fifo?
                 file-info-device? file-info-socket?)))

    (define (size target) (file-info:size (file-info target #t)))
    (define (inode target) (file-info:inode (file-info target #t)))))
