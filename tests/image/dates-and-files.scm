;;; What SRFIs 19 and 170 give out can be saved in an image.
(import (scheme base) (scheme eval) (scheme process-context) (scheme repl) (foster image)
        (support tap))

(define folder (get-environment-variable "TEST_TMPDIR"))
(define path (string-append folder "/dates.image"))

(define (evaluate form) (eval form (interaction-environment)))

(evaluate '(import (srfi 19) (srfi 170)))
(evaluate `(begin (define moment (make-time time-tai 5 -12))
                  (define date (make-date 1 2 3 4 5 6 2007 3600))
                  (define info (file-info ,folder #t))
                  (define failure (guard (e (#t e)) (create-directory ,folder)))
                  (define listing (open-directory ,folder))
                  (define generator (make-directory-files-generator ,folder))
                  (define prefix temp-file-prefix)))
(save-image path)
(for-each (lambda (name) (evaluate `(set! ,name #f)))
          '(moment date info failure listing generator prefix))
(load-image path)

(test "a time" '(time-tai -12 5)
      (evaluate '(list (time-type moment) (time-second moment) (time-nanosecond moment))))
(test "a date" "2007-06-05T04:03:02+0100" (evaluate '(date->string date "~4")))
(test "a file's status" '(#t time-utc)
      (evaluate '(list (file-info-directory? info) (time-type (file-info:mtime info)))))
(test "a posix error" '(EEXIST "File exists")
      (evaluate '(list (posix-error-name failure) (posix-error-message failure))))
(test-assert "the prefix is this process's" (evaluate '(eq? prefix temp-file-prefix)))
(test-assert "an open folder comes back dead" (dead-object? (evaluate 'listing)))
(test-error "and so does a generator's" "left behind" (evaluate '(generator)))

(test-end)
