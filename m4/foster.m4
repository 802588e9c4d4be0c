# The checks that Foster's configure makes.

# FOSTER_TRY_FLAGS(VARIABLE, FLAGS, TOOL, TEST)
# Sets VARIABLE to each of FLAGS for which TEST, given $flag, sets `accepted`.
AC_DEFUN([FOSTER_TRY_FLAGS], [
  AC_SUBST([$1], [])
  for flag in $2; do
    AC_MSG_CHECKING([whether the $3 accepts $flag])
    accepted=no saved_CFLAGS=$CFLAGS saved_LDFLAGS=$LDFLAGS
    $4
    CFLAGS=$saved_CFLAGS LDFLAGS=$saved_LDFLAGS
    AS_IF([test $accepted = yes], [$1="$$1 $flag"])
    AC_MSG_RESULT([$accepted])
  done
])

# FOSTER_COMPILER_FLAGS(VARIABLE, FLAGS), and the same for a link and for a partial link.
AC_DEFUN([FOSTER_COMPILER_FLAGS], [FOSTER_TRY_FLAGS([$1], [$2], [compiler], [
  CFLAGS="$CFLAGS -Werror $flag"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int unused;])], [accepted=yes])])])

AC_DEFUN([FOSTER_LINKER_FLAGS], [FOSTER_TRY_FLAGS([$1], [$2], [linker], [
  LDFLAGS="$LDFLAGS $flag"
  AC_LINK_IFELSE([AC_LANG_PROGRAM], [accepted=yes])])])

AC_DEFUN([FOSTER_PRELINK_FLAGS], [FOSTER_TRY_FLAGS([$1], [$2], [partial linker], [
  AC_COMPILE_IFELSE([AC_LANG_PROGRAM],
    [$CC -r -nostdlib $flag -o conftest.r conftest.$ac_objext 2>&AS_MESSAGE_LOG_FD && accepted=yes
     rm -f conftest.r])])])

# FOSTER_TLS_DESCRIPTORS
# The initial-exec model of thread-local storage is the fastest, but dlopen fails for a library
# that uses it once glibc's static room is gone. A descriptor uses that room while there is some,
# and else has malloc make a block at a thread's first access. It is the default on aarch64.
#
# On x86-64, glibc before 2.40 does not save the vector registers around that malloc, though the
# compiler counts on it (glibc's bug 31372). So code that may make a thread's first access is
# compiled with FIRST_TLS_CFLAGS, and keeps nothing in them; or it uses read_cached_vm_thread.
AC_DEFUN([FOSTER_TLS_DESCRIPTORS], [
  AC_SUBST([FIRST_TLS_CFLAGS], [])
  AC_MSG_CHECKING([whether to ask for x86-64's TLS descriptors])
  accepted=no saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS $PIC_CFLAGS -Werror -mtls-dialect=gnu2 -mgeneral-regs-only"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <limits.h>
    #if !defined __GLIBC__ || !defined __x86_64__
    #error
    #endif
    extern __thread int local;
    __thread int local;]], [[return local]])], [accepted=yes])
  CFLAGS=$saved_CFLAGS
  AC_MSG_RESULT([$accepted])
  AS_IF([test $accepted = yes],
    [LIBRARY_CFLAGS="$LIBRARY_CFLAGS -mtls-dialect=gnu2" FIRST_TLS_CFLAGS=-mgeneral-regs-only])
])

# FOSTER_LOCATE_LIBRARY(PREFIX, LIBRARY, HEADER)
# Sets PREFIX_CFLAGS and PREFIX_LIBS, unless the user has, for a library that pkg-config does not
# know. On macOS and the BSDs, the compiler does not search where packages are installed.
AC_DEFUN([FOSTER_LOCATE_LIBRARY], [
  AS_IF([test -z "$$1_CFLAGS$$1_LIBS" && test "$cross_compiling" = no], [
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([@%:@include <$3>])], [], [
      folder=$($SHELL "$srcdir/build-aux/find-prefix" $3) &&
        $1_CFLAGS="-isystem $folder/include" $1_LIBS="-L$folder/lib -l$2"])])
  : "${$1_LIBS=-l$2}"
])

# FOSTER_MISSING(DEPENDENCY, DEBIAN-PACKAGE) notes one; FOSTER_REPORT_MISSING fails, naming all.
AC_DEFUN([FOSTER_MISSING], [foster_missing="$foster_missing
  $1 (on Debian, the package $2)"])

AC_DEFUN([FOSTER_REPORT_MISSING],
  [AS_IF([test -n "$foster_missing"], [AC_MSG_ERROR([Foster needs:$foster_missing])])])

# FOSTER_CHECK_LIBRARY(PREFIX, DEPENDENCY, DEBIAN-PACKAGE, PROLOGUE, BODY)
# Links a program with PREFIX_CFLAGS and PREFIX_LIBS.
AC_DEFUN([FOSTER_CHECK_LIBRARY], [
  AC_MSG_CHECKING([for $2])
  saved_CFLAGS=$CFLAGS saved_LIBS=$LIBS
  CFLAGS="$CFLAGS $FOSTER_CFLAGS -Wno-error $$1_CFLAGS" LIBS="$$1_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([$4], [$5])],
    [AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no]); FOSTER_MISSING([$2], [$3])])
  CFLAGS=$saved_CFLAGS LIBS=$saved_LIBS
])

# A bdwgc that was configured with --disable-handle-fork aborts when it is told to expect a fork,
# and at each one. Nothing else tells it apart, so a cross build cannot check.
AC_DEFUN([FOSTER_CHECK_COLLECTOR_FORKS], [
  AC_MSG_CHECKING([whether bdwgc handles fork])
  saved_CFLAGS=$CFLAGS saved_LIBS=$LIBS
  CFLAGS="$CFLAGS $FOSTER_CFLAGS -Wno-error $GC_CFLAGS" LIBS="$GC_LIBS $LIBS"
  AC_RUN_IFELSE([AC_LANG_PROGRAM([@%:@include <gc/gc.h>
      @%:@include <signal.h>
      @%:@include <unistd.h>], [signal(SIGABRT, _exit); GC_set_handle_fork(-1)])],
    [AC_MSG_RESULT([yes])],
    [AS_IF([test "$ac_status" = 6],
      [AC_MSG_RESULT([no]); FOSTER_MISSING([bdwgc built with fork handling], [libgc-dev])],
      [AC_MSG_RESULT([unknown])])],
    [AC_MSG_RESULT([unknown])])
  CFLAGS=$saved_CFLAGS LIBS=$saved_LIBS
])

# FOSTER_CHOOSE_OS_FILES(FLOORS)
# Each FLOOR/os/QUERY-VARIANT.c is its own feature test. A query takes the first variant that
# compiles: those of named systems, then "posix", then "fallback". The last is taken untried, so
# that make shows why it does not compile.
AC_DEFUN([FOSTER_CHOOSE_OS_FILES], [
  AC_ARG_VAR([OS_VARIANTS], [os/ files to take without a test, such as "barrier-fallback"])
  AC_SUBST([OS_CHOSEN], [])
  AC_SUBST([OS_CANDIDATES], [$(cd "$srcdir" && for floor in $1; do
    ls "$floor"/os/*-*.c 2>/dev/null; done | LC_ALL=C sort | tr '\n' ' ')])
  saved_CFLAGS=$CFLAGS
  CFLAGS="$CFLAGS $FOSTER_CFLAGS -Wno-error -Werror=implicit-function-declaration $GC_CFLAGS"
  CFLAGS="$CFLAGS $FFI_CFLAGS -I$srcdir -I$srcdir/threads/include -I$srcdir/ffi/include"
  for query in $(printf '%s\n' $OS_CANDIDATES | sed 's/-.*//' | uniq); do
    AC_MSG_CHECKING([for $query])
    variants=$(printf '%s\n' $OS_CANDIDATES | sed -n "s|^$query-\(.*\)\.c\$|\1|p" |
      sed 's/^posix$/~1&/; s/^fallback$/~2&/' | LC_ALL=C sort | sed 's/^~.//')
    for forced in $OS_VARIANTS; do
      AS_IF([test "${forced%%-*}" = "$(basename $query)" && test -f "$srcdir/$query-${forced@%:@*-}.c"],
        [variants=${forced@%:@*-}])
    done
    last=$(printf '%s\n' $variants | sed -n '$p')
    for variant in $variants; do
      test $variant = $last && break
      AC_COMPILE_IFELSE([AC_LANG_SOURCE([@%:@include "$query-$variant.c"])], [break])
    done
    AC_MSG_RESULT([$variant])
    AS_IF([test $variant = fallback], [AC_MSG_NOTICE([$query has no file for this system])])
    OS_CHOSEN="$OS_CHOSEN $query-$variant.c"
  done
  CFLAGS=$saved_CFLAGS
])
