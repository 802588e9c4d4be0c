;;; Opening, making, changing and removing files.

;;; Opening

(define binary-input 'binary-input)
(define textual-input 'textual-input)
(define binary-output 'binary-output)
(define textual-output 'textual-output)
(define binary-input/output 'binary-input/output)

(define buffer-none 'buffer-none)
(define buffer-block 'buffer-block)
(define buffer-line 'buffer-line)

;; These are os_open_flag, of runtime/os/file.h.
(define open/append 1)
(define open/create 2)
(define open/exclusive 4)
(define open/nofollow 8)
(define open/truncate 16)

;; A sum of port_trait, of runtime/text/port.h.
(define (traits-of port-type)
  (let ((input 1) (output 2) (textual 4) (binary 8))
    (case port-type
      ((binary-input) (+ binary input))
      ((textual-input) (+ textual input))
      ((binary-output) (+ binary output))
      ((textual-output) (+ textual output))
      ((binary-input/output) (+ binary input output))
      (else (%wrong-type 'open-file "a port type such as textual-input" port-type)))))

;; A stream_buffering, of runtime/text/stream.h.
(define (buffering-of buffer-mode)
  (case buffer-mode
    ((buffer-block) 0)
    ((buffer-line) 1)
    ((buffer-none) 2)
    (else (%wrong-type 'open-file "a buffer mode such as buffer-line" buffer-mode))))

;; POSIX leaves two cases undefined: open/truncate for input, and open/exclusive alone.
(define (checked-flags flags port-type)
  (define (has? flag) (not (zero? (bitwise-and flags flag))))
  (cond ((not (integer-within? flags 0 (- (* 2 open/truncate) 1)))
         (%wrong-type 'open-file "a sum of open/ flags" flags))
        ((and (has? open/truncate) (memq port-type '(binary-input textual-input)))
         (%wrong-type 'open-file "a port type for output with open/truncate" port-type))
        ((and (has? open/exclusive) (not (has? open/create))) (- flags open/exclusive))
        (else flags)))

(define open-file
  (case-lambda
    ((path port-type flags)
     "A port of that type on the file. The flags are a sum of the open/ constants. A new file gets \
      the permission bits, #o666 by default, less the umask."
     (open-file path port-type flags #o666))
    ((path port-type flags permission-bits)
     (open-file path port-type flags permission-bits buffer-block))
    ((path port-type flags permission-bits buffer-mode)
     (%open-file 'open-file
                 (checked-path 'open-file path)
                 (traits-of port-type)
                 (checked-flags flags port-type)
                 (checked-permissions 'open-file permission-bits)
                 (buffering-of buffer-mode)))))

;;; Making and removing

(define (call-with-permissions who path permission-bits)
  (call-on-path who path (checked-permissions who permission-bits)))

(define create-directory
  (case-lambda
    ((path)
     "Makes a folder, with the permission bits, #o775 by default, less the umask."
     (create-directory path #o775))
    ((path permission-bits) (call-with-permissions 'create-directory path permission-bits))))

(define create-fifo
  (case-lambda
    ((path)
     "Makes a named pipe, with the permission bits, #o664 by default, less the umask."
     (create-fifo path #o664))
    ((path permission-bits) (call-with-permissions 'create-fifo path permission-bits))))

(define (call-on-paths who old-path new-path)
  (call-on-path who old-path (checked-path who new-path)))

(define (create-hard-link old-path new-path)
  "Gives a file the further name new-path, which must not exist."
  (call-on-paths 'create-hard-link old-path new-path))

(define (create-symlink target new-path)
  "Makes a symbolic link at new-path. A relative target is found from the link's folder."
  (call-on-paths 'create-symlink target new-path))

(define (rename-file old-path new-path)
  "Moves a file or a folder within its file system. It replaces one of its own kind at new-path."
  (call-on-paths 'rename-file old-path new-path))

(define (delete-directory path)
  "Deletes a folder, which must be empty."
  (call-on-path 'delete-directory path))

;;; Changing

(define (set-file-mode path mode-bits)
  "Sets the file's permission bits. It follows symbolic links."
  (call-with-permissions 'set-file-mode path mode-bits))

(define owner/unchanged -1)
(define group/unchanged -1)

(define (set-file-owner path uid gid)
  "Sets the file's owner and group, unless they are owner/unchanged or group/unchanged."
  (define (checked wanted id)
    (if (integer-within? id -1 #xfffffffe) id (%wrong-type 'set-file-owner wanted id)))
  (call-on-path 'set-file-owner path (checked "a user id" uid) (checked "a group id" gid)))

(define time/now 'time/now)
(define time/unchanged 'time/unchanged)

;; A second and a nanosecond, for os_set_times.
(define (time-operands time)
  (case time
    ((time/now) (values 0 -1))
    ((time/unchanged) (values 0 -2))
    (else (floor/ (nanoseconds-of 'set-file-times 'time-utc time) billion))))

(define set-file-times
  (case-lambda
    ((path)
     "Sets when the file was last read and last changed: to UTC times, time/now or time/unchanged. \
      By default both are now."
     (set-file-times path time/now time/now))
    ((path access-time modify-time)
     (let-values (((access-second access-nanosecond) (time-operands access-time))
                  ((modify-second modify-nanosecond) (time-operands modify-time)))
       (call-on-path 'set-file-times path
                     access-second access-nanosecond modify-second modify-nanosecond)))))

(define (truncate-file path-or-port length)
  "Cuts the file to that many bytes, or extends it with zeroes."
  (unless (and (exact-integer? length) (>= length 0))
    (%wrong-type 'truncate-file "a length in bytes" length))
  (%file-call 'truncate-file (checked-path-or-port 'truncate-file path-or-port) length))
