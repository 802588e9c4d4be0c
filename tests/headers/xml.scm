;;; libxml2's SAX parser, bound from its header, with a variadic callback for its errors.
;; pkg-config: libxml-2.0
(import (scheme base) (foster ffi) (support tap))

(define-c (header "libxml/parser.h") (pkg-config "libxml-2.0"))
(define-c (header "stdio.h") (only vsnprintf))

(define events '())
(define (note! event) (set! events (cons event events)))

(define (formatted format arguments)
  (let ((text (c-new "char[]" (+ 1 (vsnprintf #f 0 format arguments)))))
    (vsnprintf text (c-length text) format arguments)
    (c-string text)))

(define handler
  (c-new "xmlSAXHandler"
         (list 'startElement (c-callback "startElementSAXFunc"
                                         (lambda (data name attributes)
                                           (note! (list (c-string name)
                                                        (and attributes
                                                             (c-string (c-ref attributes 1)))))))
               'characters (c-callback "charactersSAXFunc"
                                       (lambda (data text size) (note! (c-string text size))))
               'error (c-callback "errorSAXFunc" (lambda (data format arguments)
                                                   (note! (formatted format arguments)))))))

(define (parse text)
  (set! events '())
  (let ((status (xmlSAXUserParseMemory handler #f text (bytevector-length (string->utf8 text)))))
    (cons status (reverse events))))

(test "elements and text arrive in order" '(0 ("a" "1") ("b" #f) "é") (parse "<a id='1'><b>é</b></a>"))
(test "an error is formatted from its arguments"
      (list XML_ERR_ATTRIBUTE_REDEFINED "Attribute colour redefined\n")
      (parse "<a colour='1' colour='2'/>"))
(test-error "the names of the libraries that it uses are not defined" "unbound variable" iconv_open)
(xmlCleanupParser)
(test-end)
