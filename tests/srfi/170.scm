;;; SRFI 170's errors and open-file. The rest is in the files beside this one. Each claim in
;;; them all holds for root too.
(import (scheme base) (scheme eval) (srfi 170) (support files) (support tap))

;;; Errors

(define failure (guard (e (#t e)) (rename-file (at "absent") (at "new"))))

(test '(#t #t #t) (list (posix-error? failure) (file-error? failure) (error-object? failure)))
(test 'ENOENT (posix-error-name failure))
(test "No such file or directory" (posix-error-message failure))
(test "it names the procedure, the cause and the paths"
      (list "rename-file: No such file or directory:" (at "absent") (at "new") 'ENOENT)
      (cons (error-object-message failure) (error-object-irritants failure)))
(test '(#f #f) (list (posix-error? 'ENOENT) (posix-error? (guard (e (#t e)) (error "a" 'ENOENT)))))
(test-error "no posix error" "expected a posix error" (posix-error-name 1))
(test-error "no name" "create-directory: expected a file name" (create-directory 'a))
(test-error "a NUL" "create-directory: expected a string with no NUL"
            (create-directory (at "a\x0;")))
(test-error "a NUL in a second name" "no NUL" (rename-file top (at "a\x0;b")))
(test-error "bad permissions" "permission bits" (create-directory (at "a") -1))

;;; open-file

(define file (at "file"))

(define (write-with flags text)
  (call-with-port (open-file file textual-output flags) (lambda (port) (write-string text port)))
  (contents file))

(test 'ENOENT (refusal (write-with 0 "")))
(test "abcd" (write-with (+ open/create open/exclusive) "abcd"))
(test 'EEXIST (refusal (write-with (+ open/create open/exclusive) "")))
(test "Xbcd" (write-with open/create "X"))
(test "Xbcde" (write-with (+ open/append open/nofollow) "e"))
(test "λ" (write-with open/truncate "λ"))
(test #\λ (call-with-port (open-file file textual-input 0) read-char))
(test #xce (call-with-port (open-file file binary-input 0) read-u8))
(test 'EISDIR (refusal (open-file top binary-input 0)))
(test "each port type" '((#t #f #f) (#t #f #t) (#f #t #f) (#f #t #t) (#t #t #f))
      (map (lambda (type)
             (call-with-port (open-file file type 0)
               (lambda (port) (list (input-port? port) (output-port? port) (textual-port? port)))))
           (list binary-input textual-input binary-output textual-output binary-input/output)))
(test "a new file's permissions" (if windows? #o666 (masked #o640))
      (begin (close-port (open-file (at "private") binary-output open/create #o640))
             (permissions (at "private"))))
(test "each buffer mode" '(("" "") ("" "a\n") ("a" "a\n"))
      (map (lambda (mode)
             (call-with-port (open-file file textual-output open/truncate #o666 mode)
               (lambda (port)
                 (map (lambda (text) (write-string text port) (contents file)) '("a" "\n")))))
           (list buffer-block buffer-line buffer-none)))
(test "a port for both ways has one position" '(#\a #\c #t "aBcDE")
      (let* ((port (begin (put file "abc") (open-file file binary-input/output 0)))
             (first (read-u8 port))
             (third (begin (write-u8 66 port) (read-u8 port)))
             (end (begin (write-u8 68 port) (peek-u8 port))))
        (write-u8 69 port)
        (close-port port)
        (list (integer->char first) (integer->char third) (eof-object? end) (contents file))))
(test-error "a bad type" "a port type" (open-file file 'input 0))
(test-error "bad flags" "a sum of open/ flags" (open-file file binary-input 64))
(test-error "a bad mode" "a buffer mode" (open-file file binary-input 0 0 'fast))
(test-error "input empties no file" "for output" (open-file file binary-input open/truncate))

(put file "42")
(test "an environment that has open-file may include files" 42
      (eval `(include ,file) (environment '(scheme base) '(only (srfi 170) open-file))))

(test-end)
