;;; SRFI 1, the list library. Its procedures loop rather than recurse, so the stack's limit is no
;;; limit on a list's length. Most of those that may reuse their arguments' pairs do not: they are
;;; other names for the pure ones.
(define-library (srfi 1)
  (reaches nothing)
  (export cons list xcons cons* make-list list-tabulate list-copy circular-list iota
          pair? null? proper-list? circular-list? dotted-list? not-pair? null-list? list=
          car cdr caar cadr cdar cddr caaar caadr cadar caddr cdaar cdadr cddar cdddr
          caaaar caaadr caadar caaddr cadaar cadadr caddar cadddr
          cdaaar cdaadr cdadar cdaddr cddaar cddadr cdddar cddddr
          list-ref first second third fourth fifth sixth seventh eighth ninth tenth car+cdr
          take drop take-right drop-right take! drop-right! split-at split-at! last last-pair
          length length+ append append! concatenate concatenate! reverse reverse!
          append-reverse append-reverse! zip unzip1 unzip2 unzip3 unzip4 unzip5 count
          fold fold-right pair-fold pair-fold-right reduce reduce-right unfold unfold-right
          map for-each append-map (rename append-map append-map!) map! (rename map map-in-order)
          pair-for-each filter-map
          filter partition remove filter! (rename partition partition!) remove!
          member memq memv find find-tail any every list-index
          take-while (rename take-while take-while!) drop-while
          span (rename span span!) break (rename break break!)
          delete delete! delete-duplicates (rename delete-duplicates delete-duplicates!)
          assoc assq assv alist-cons alist-copy alist-delete (rename alist-delete alist-delete!)
          lset<= lset= lset-adjoin lset-union (rename lset-union lset-union!)
          lset-intersection (rename lset-intersection lset-intersection!)
          lset-difference (rename lset-difference lset-difference!)
          lset-xor (rename lset-xor lset-xor!)
          lset-diff+intersection (rename lset-diff+intersection lset-diff+intersection!)
          set-car! set-cdr!)
  (import (foster private primitives)
          (foster private control)
          (foster private lists))
  (include "1/structure.scm" "1/folds.scm" "1/searches.scm" "1/sets.scm"))
