;;; SRFI 170: reading and changing a file's status, and the process's.
(import (scheme base) (scheme file) (srfi 19) (srfi 170) (support files) (support tap))

(define file (at "file"))
(put file "abcde")

(test '(#t #f #f #f #f #f) (types (file-info file #t)))
(test '(#f #t #f #f #f #f) (types (file-info top #f)))
(test '(#f #f #f #f #t #f) (types (file-info (if windows? "NUL" "/dev/null") #t)))
(test (list #t 5 1 (user-effective-uid) #t)
      (let ((info (file-info file #t)))
        (list (file-info? info) (file-info:size info) (file-info:nlinks info) (file-info:uid info)
              (exact-integer? (+ (file-info:device info) (file-info:gid info) (file-info:rdev info)
                                 (file-info:blksize info) (file-info:blocks info))))))
(test 'ENOENT (refusal (file-info (at "absent") #t)))
(test-error "no record" "a file-info record" (file-info-fifo? file))

(test "truncating" '(2 10) (map (lambda (length) (truncate-file file length) (size file)) '(2 10)))
(test "a port's buffer is written first" '(#t 4 "ab")
      (call-with-output-file file
        (lambda (port)
          (write-string "abcd" port)
          (let ((before (size port)))
            (write-string "ef" port)
            (truncate-file port 2)
            (list (= (inode port) (inode file)) before (contents file))))))
(test 'EOVERFLOW (refusal (truncate-file file (expt 2 70))))
(test-error "a negative length" "a length" (truncate-file file -1))
(test-error "a standard port" "a port on a file" (truncate-file (current-error-port) 0))
(test-error "a string port" "file-info: expected a port on a file" (size (open-input-string "")))
(test-error "a closed port" "an open port" (size (call-with-input-file file values)))
(test '(#f #f) (list (call-with-input-file file terminal?) (terminal? (open-output-string))))

(test "permissions" (if windows? '(#o444 #o666) '(#o400 #o751))
      (map (lambda (mode) (set-file-mode file mode) (permissions file)) '(#o400 #o100751)))
(test 'none (refusal (set-file-owner file owner/unchanged group/unchanged)))
(test (if windows? 'ENOTSUP 'none)
      (refusal (set-file-owner file (user-effective-uid) (user-effective-gid))))
(test-error "a bad id" "a user id" (set-file-owner file -2 0))

(define (seconds-of-times)
  (let ((info (file-info file #t)))
    (map time-second (list (file-info:atime info) (file-info:mtime info)))))

(define (recent? second) (< -600 (- second (time-second (posix-time))) 600))

(set-file-times file (make-time time-utc 0 1000000000) (make-time time-utc 0 1200000000))
(test '(1000000000 1200000000) (seconds-of-times))
(set-file-times file time/unchanged time/now)
(test '(#f #t) (map recent? (seconds-of-times)))
(set-file-times file)
(test '(#t #t) (map recent? (seconds-of-times)))
(test time-utc (time-type (file-info:ctime (file-info file #t))))
(test-error "a time that is not UTC" "time-utc" (set-file-times file (monotonic-time) time/now))

(test "free space, of a file that is yet to be made too" '(#t #t #t)
      (map positive? (list (file-space top) (file-space (at "absent"))
                           (call-with-input-file file file-space))))
(test 'ENOENT (refusal (file-space (at "absent/too"))))

(test '(time-utc time-monotonic) (map time-type (list (posix-time) (monotonic-time))))
(test-assert (exact-integer? (+ (user-uid) (user-gid))))

(test-end)
