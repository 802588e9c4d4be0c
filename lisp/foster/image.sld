;;; Images: a world saved to a file, and loaded into another process.
(define-library (foster image)
  (reaches everything)
  (export save-image load-image dead-object?
          add-before-save-hook! remove-before-save-hook!
          add-after-load-hook! remove-after-load-hook!)
  (import (foster private primitives)
          (only (foster private eval) program-environment))
  (begin
    (define (run-hooks hooks)
      (when (pair? hooks)
        ((car hooks))
        (run-hooks (cdr hooks))))

    (define save-image
      (case-lambda
        ((path)
         "Saves the libraries, the top-level definitions and all that they reach to a file, which \
          it replaces in one step. A procedure of no arguments may follow, as the image's main \
          procedure."
         (save-image path #f))
        ((path main)
         (unless (string? path) (%wrong-type 'save-image "a file's name, as a string" path))
         (unless (or (not main) (and (procedure? main) (%accepts? main 0)))
           (%wrong-type 'save-image "a main procedure of no arguments, or #f" main))
         (run-hooks (%save-hooks))
         (%save-image path (program-environment) main))))

    (define (load-image path)
      "Adds an image's libraries and definitions to this world, and runs its hooks."
      (unless (string? path) (%wrong-type 'load-image "a file's name, as a string" path))
      (run-hooks (%load-image path)))))
