;;; Files.
(define-library (scheme file)
  (reaches files)
  (export call-with-input-file call-with-output-file delete-file file-exists?
          open-binary-input-file open-binary-output-file open-input-file open-output-file
          with-input-from-file with-output-to-file)
  (import (foster private primitives)
          (foster private ports)))
