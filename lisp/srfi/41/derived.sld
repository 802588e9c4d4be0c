;;; SRFI 41's operations on streams. What they delay uses public names alone, so that an image can
;;; hold a stream that is partly forced.
(define-library (srfi 41 derived)
  (reaches nothing)
  (export stream-null stream-cons stream? stream-null? stream-pair? stream-car stream-cdr
          stream-lambda
          define-stream list->stream port->stream stream stream->list stream-append stream-concat
          stream-constant stream-drop stream-drop-while stream-filter stream-fold stream-for-each
          stream-from stream-iterate stream-length stream-let stream-map stream-match stream-of
          stream-range stream-ref stream-reverse stream-scan stream-take stream-take-while
          stream-unfold stream-unfolds stream-zip)
  (import (scheme base)
          (scheme case-lambda)
          (foster syntax)
          (only (foster private primitives) %wrong-type)
          (srfi 41 primitive))
  (include "syntax.scm" "procedures.scm"))
