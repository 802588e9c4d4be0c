;;; What can be asked about a file, and about the process.

(define-record-type <file-info>
  (make-file-info device inode mode nlinks uid gid rdev size blksize blocks atime mtime ctime)
  file-info?
  (device file-info:device)
  (inode file-info:inode)
  (mode file-info:mode)
  (nlinks file-info:nlinks)
  (uid file-info:uid)
  (gid file-info:gid)
  (rdev file-info:rdev)
  (size file-info:size)
  (blksize file-info:blksize)
  (blocks file-info:blocks)
  (atime file-info:atime)
  (mtime file-info:mtime)
  (ctime file-info:ctime))

;; The system gives a time as (second . nanosecond).
(define (field-value fact)
  (if (pair? fact)
      (nanoseconds->time 'time-utc (+ (* (car fact) billion) (cdr fact)))
      fact))

(define (file-info path-or-port follow?)
  "A record of the file's status. For a symbolic link it is the link's own, unless follow? is true."
  (apply make-file-info
         (map field-value
              (%file-call 'file-info (checked-path-or-port 'file-info path-or-port)
                          (if follow? 1 0)))))

(define (has-type? who info . types)
  (unless (file-info? info) (%wrong-type who "a file-info record" info))
  (and (memv (bitwise-and (file-info:mode info) #o170000) types) #t))

(define (file-info-directory? info)
  "Whether the file is a folder."
  (has-type? 'file-info-directory? info #o040000))

(define (file-info-fifo? info)
  "Whether the file is a pipe."
  (has-type? 'file-info-fifo? info #o010000))

(define (file-info-symlink? info)
  "Whether the file is a symbolic link."
  (has-type? 'file-info-symlink? info #o120000))

(define (file-info-regular? info)
  "Whether the file is an ordinary one."
  (has-type? 'file-info-regular? info #o100000))

(define (file-info-socket? info)
  "Whether the file is a socket."
  (has-type? 'file-info-socket? info #o140000))

(define (file-info-device? info)
  "Whether the file is a character device or a block device."
  (has-type? 'file-info-device? info #o020000 #o060000))

(define (read-symlink path)
  "The target that a symbolic link holds."
  (call-on-path 'read-symlink path))

(define (real-path path)
  "The absolute name of an existing file, with no dot, dot-dot or symbolic link in it."
  (call-on-path 'real-path path))

(define (file-space path-or-port)
  "How many bytes an ordinary user may still use on the file's volume."
  (define (space-at target) (%file-call 'file-space target))
  (checked-path-or-port 'file-space path-or-port)
  (if (port? path-or-port)
      (space-at path-or-port)
      ;; The file may be one that is yet to be made.
      (guard (failure ((eq? (name-of-error failure) 'ENOENT) (space-at (folder-of path-or-port))))
        (space-at path-or-port))))

(define (folder-of path)
  (let search ((end (string-length path)))
    (cond ((zero? end) (if (string=? path "") path "."))
          ((memv (string-ref path (- end 1)) separators) (substring path 0 end))
          (else (search (- end 1))))))

(define separators (if (memq 'windows (features)) '(#\/ #\\) '(#\/)))

(define (terminal? port)
  "Whether the port leads to a terminal."
  (unless (port? port) (%wrong-type 'terminal? "a port" port))
  (= (%file-call 'terminal? port) 1))

;;; The process

(define (current-directory)
  "The absolute name of the folder in which relative file names are found."
  (%file-call 'current-directory))

;; In the order of os_identify.
(define (process-id index) (list-ref (%file-call 'pid) index))

(define (pid) "The process's id." (process-id 0))
(define (user-uid) "The process's real user id." (process-id 1))
(define (user-gid) "The process's real group id." (process-id 2))
(define (user-effective-uid) "The user id by which the process may use files." (process-id 3))
(define (user-effective-gid) "The group id by which the process may use files." (process-id 4))

(define (posix-time)
  "The time now, of the type time-utc."
  (current-time))

(define (monotonic-time)
  "The time now, of the type time-monotonic, by a clock that never steps back."
  (current-time 'time-monotonic))
