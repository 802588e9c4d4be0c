;;; SRFI 170's folders and links.
(import (scheme base) (scheme file) (srfi 132) (srfi 170) (support files) (support tap))

(define (sorted names) (list-sort string<? names))

(define file (at "file"))
(put file "abcde")

(define folder (at "folder"))
(define (within name) (string-append folder "/" name))

(create-directory folder #o750)
(test (if windows? #o777 (masked #o750)) (permissions folder))
(test 'EEXIST (refusal (create-directory folder)))
(test '() (directory-files folder #t))

(create-hard-link file (within "λ"))
(test (list 2 (inode file)) (list (file-info:nlinks (file-info file #t)) (inode (within "λ"))))
(test 'EEXIST (refusal (create-hard-link file (within "λ"))))
(put (within ".dot") "old")
(put (within "draft") "new")
(rename-file (within "draft") (within ".dot"))
(test "renaming replaces" "new" (contents (within ".dot")))
(test 'ENOTDIR (refusal (rename-file folder file)))
(test '(ENOTEMPTY ENOTDIR)
      (map (lambda (path) (refusal (delete-directory path))) (list folder file)))

(define (drain next)
  (let ((name (next)))
    (if (eof-object? name) '() (cons name (drain next)))))

(test '("λ") (directory-files folder))
(test '(".dot" "λ") (sorted (directory-files (within "") #t)))
(test '(".dot" "λ") (sorted (drain (make-directory-files-generator folder #t))))
(test '(ENOENT ENOENT ENOTDIR)
      (map (lambda (path) (refusal (directory-files path))) (list (at "absent") "" file)))

(define listing (open-directory folder))

(test '("λ") (drain (lambda () (read-directory listing))))
(test-assert "the end lasts" (eof-object? (read-directory listing)))
(close-directory listing)
(test-error "reading a closed one" "an open directory" (read-directory listing))
(test-error "closing it again" "an open directory" (close-directory listing))

(test (real-path file) (real-path (within "./../file")))
(test (real-path ".") (real-path (current-directory)))
(test 'ENOENT (refusal (real-path (at "absent"))))
(test 'EINVAL (refusal (read-symlink file)))

(define link (at "link"))
(define fifo (at "fifo"))

(cond-expand
 (windows
  (test-assert "a symbolic link is made, or needs a privilege, or the disk has none"
               (if (memq (refusal (create-symlink "file" link)) '(EPERM ENOTSUP))
                   (not (file-exists? link))
                   (= (inode link) (inode file))))
  (test 'ENOTSUP (refusal (create-fifo fifo))))
 (else
  (create-symlink "file" link)
  (test '("file" (#f #f #t #f #f #f)) (list (read-symlink link) (types (file-info link #f))))
  (test (list (inode file) (real-path file)) (list (inode link) (real-path link)))
  (test 'ELOOP (refusal (open-file link binary-input open/nofollow)))
  (test "a long target" 600
        (begin (create-symlink (make-string 600 #\/) (at "long"))
               (string-length (read-symlink (at "long")))))
  (test "a target keeps bytes that are not UTF-8, and those of an escape itself"
        '(("a\x10FEE9;b" 3) ("\x10FEF4;\x10FE8F;\x10FEBB;\x10FEA9;" 4))
        (map (lambda (target)
               (delete-file link)
               (create-symlink target link)
               (list (read-symlink link) (file-info:size (file-info link #f))))
             '("a\x10FEE9;b" "\x10FEF4;\x10FE8F;\x10FEBB;\x10FEA9;")))
  (create-fifo fifo)
  (test (list (masked #o664) '(#f #f #f #t #f #f))
        (list (permissions fifo) (types (file-info fifo #t))))
  (test "a pipe that is open both ways keeps what was read ahead" '(1 2 3)
        (call-with-port (open-file fifo binary-input/output 0)
          (lambda (port)
            (let* ((first (begin (write-bytevector #u8(1 2) port) (read-u8 port)))
                   (second (begin (write-u8 3 port) (read-u8 port))))
              (list first second (read-u8 port))))))))

(test-assert "a name that is not UTF-8 is listed, opened and deleted, unless the system refuses it"
             (let ((name "caf\x10FEE9;"))
               (if (eq? (refusal (close-port (open-file (within name) binary-output open/create)))
                        'none)
                   (begin (put (within name) "1")
                          (and (member name (directory-files folder))
                               (= (size (within name)) 1)
                               (begin (delete-file (within name))
                                      (not (file-exists? (within name))))))
                   (not (memq 'linux (features))))))

(test-end)
