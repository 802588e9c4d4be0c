;; SBCL, for the benchmarks: an alien callable. It has no way to attach a thread beforehand.
;; sbcl --script sbcl-peer.lisp MEASURE-LIBRARY WORK SIZE
(destructuring-bind (library work size) (rest *posix-argv*)
  (load-shared-object library)
  (defparameter *work* work)
  (defparameter *size* size))

(declaim (inline c-labs))
(define-alien-routine ("labs" c-labs) long (n long))
(define-alien-routine "work_source" c-string (work c-string))
(define-alien-routine "measure" int
  (work c-string) (size c-string)
  (function system-area-pointer) (attach unsigned-long) (detach unsigned-long))

(defun collect () (gc :full t))

(declaim (inline make-vector vector-ref vector-set!))
(defun make-vector (size item) (make-array size :initial-element item))
(defun vector-ref (vector index) (svref vector index))
(defun vector-set! (vector index item) (setf (svref vector index) item))

(let ((function (eval (read-from-string (work-source *work*)))))
  (define-alien-callable entry long ((x long)) (funcall function x)))

(exit :abort t :code (measure *work* *size* (alien-sap (alien-callable-function 'entry)) 0 0))
