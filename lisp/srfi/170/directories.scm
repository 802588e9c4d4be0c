;;; Listing folders. An open one is a port that no program sees, so that it is closed as a forgotten
;;; file is. The port is also closed as soon as its last name has been read.

;; The port is #f after close-directory.
(define-record-type directory
  (make-directory port dot-files?)
  directory?
  (port directory-port set-directory-port!)
  (dot-files? lists-dot-files?))

;; OS_LIST, of runtime/os/file.h.
(define open/list 128)

(define (open-listing who path dot-files?)
  (make-directory (%open-file who (checked-path who path) 0 open/list 0 0) (and dot-files? #t)))

(define (port-of who directory)
  (or (and (directory? directory) (directory-port directory))
      (%wrong-type who "an open directory" directory)))

(define (next-name who directory)
  (let* ((port (port-of who directory))
         (name (%read-folder who port)))
    (cond ((not name) (close-port port) (eof-object))
          ((not (char=? (string-ref name 0) #\.)) name)
          ((and (lists-dot-files? directory) (not (member name '("." "..")))) name)
          (else (next-name who directory)))))

(define open-directory
  (case-lambda
    ((path)
     "Opens a folder for read-directory. Names that begin with a dot are left out by default."
     (open-directory path #f))
    ((path dot-files?) (open-listing 'open-directory path dot-files?))))

(define (read-directory directory)
  "The next name in an open folder, or an end-of-file object. It is never \".\" or \"..\"."
  (next-name 'read-directory directory))

(define (close-directory directory)
  "Closes a folder that open-directory opened."
  (let ((port (port-of 'close-directory directory)))
    (set-directory-port! directory #f)
    (close-port port)))

(define directory-files
  (case-lambda
    ((path)
     "A list of the names in a folder, in no particular order. Those that begin with a dot are \
      left out by default, and \".\" and \"..\" always."
     (directory-files path #f))
    ((path dot-files?)
     (let ((directory (open-listing 'directory-files path dot-files?)))
       (let gather ((names '()))
         (let ((name (next-name 'directory-files directory)))
           (if (eof-object? name) (reverse names) (gather (cons name names)))))))))

(define make-directory-files-generator
  (case-lambda
    ((path)
     "A thunk that gives the names of directory-files one by one, and then end-of-file objects."
     (make-directory-files-generator path #f))
    ((path dot-files?)
     (let ((directory (open-listing 'make-directory-files-generator path dot-files?)))
       (lambda () (read-directory directory))))))
