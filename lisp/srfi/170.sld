;;; SRFI 170's files and folders. What would change the process, or tell of its users, is left out,
;;; so that a sandbox gets files from it and no more. Its C half is runtime/primitives/filesystem.c.
(define-library (srfi 170)
  (reaches files)
  (export posix-error? posix-error-name posix-error-message
          binary-input textual-input binary-output textual-output binary-input/output
          buffer-none buffer-block buffer-line
          open-file open/append open/create open/exclusive open/nofollow open/truncate
          create-directory create-fifo create-hard-link create-symlink read-symlink rename-file
          delete-directory set-file-owner owner/unchanged group/unchanged
          set-file-times time/now time/unchanged truncate-file set-file-mode
          file-info file-info? file-info:device file-info:inode file-info:mode file-info:nlinks
          file-info:uid file-info:gid file-info:rdev file-info:size file-info:blksize
          file-info:blocks file-info:atime file-info:mtime file-info:ctime
          file-info-directory? file-info-fifo? file-info-symlink? file-info-regular?
          file-info-socket? file-info-device?
          directory-files make-directory-files-generator
          open-directory read-directory close-directory real-path file-space
          temp-file-prefix create-temp-file call-with-temporary-filename
          umask current-directory pid user-uid user-gid user-effective-uid user-effective-gid
          posix-time monotonic-time terminal?)
  (import (scheme base)
          (scheme case-lambda)
          (scheme char)
          (only (foster private primitives)
                %file-call %generator-integer %generator-randomize! %make-generator %open-file
                %read-folder %wrong-type bitwise-and)
          (only (foster private threads) billion current-time nanoseconds->time nanoseconds-of))
  (include "170/errors.scm" "170/files.scm" "170/information.scm" "170/directories.scm"
           "170/temporary.scm"))
