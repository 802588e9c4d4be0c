AC_PREREQ([2.69])
AC_INIT([Foster], [0.1.0], [], [foster])
AC_CONFIG_SRCDIR([threads/include/foster/threads.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])

AC_ARG_ENABLE([scheme],
  [AS_HELP_STRING([--disable-scheme], [build libfoster-threads alone, which needs only bdwgc])],
  [], [enable_scheme=yes])
AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make every compiler warning an error])])
AC_ARG_WITH([libedit],
  [AS_HELP_STRING([--without-libedit], [build a REPL that reads plain lines])],
  [], [with_libedit=check])
AC_SUBST([enable_scheme])

AC_PROG_CC
AC_PROG_INSTALL
AC_PROG_MKDIR_P
AC_PROG_AWK
AC_CHECK_TOOL([OBJCOPY], [objcopy])
# GNU's cannot read Mach-O, whose partial link makes hidden names local by itself.
AC_COMPILE_IFELSE([AC_LANG_PROGRAM],
  [${OBJCOPY:-false} --localize-hidden conftest.$ac_objext 2>&AS_MESSAGE_LOG_FD || OBJCOPY=])
AC_ARG_VAR([CC_FOR_BUILD], [in a cross build, the C compiler for this machine; cc by default])
AC_ARG_VAR([BOOT_MAKER],
    [a native build's build-aux/make-boot, for a cross build to use; or no, for no boot image])
: "${CC_FOR_BUILD=cc}"
AC_SUBST([cross_compiling])
AC_ARG_VAR([CXX], [C++ compiler, for the tests alone])
AC_ARG_VAR([CXXFLAGS], [C++ compiler flags; CFLAGS by default])
AC_CHECK_TOOLS([CXX], [c++ g++ clang++])
: "${CXXFLAGS=$CFLAGS}"
LT_INIT([pic-only win32-dll])
AC_SUBST([PIC_CFLAGS], [$lt_prog_compiler_pic])
AC_SUBST([MODULE_SUFFIX], [$(module=yes; eval echo "$shrext_cmds")])

AS_CASE([$host_cpu], [hppa*|ia64*],
  [AC_MSG_ERROR([$host_cpu is not supported: Foster needs one stack that grows downward])])

# The CMake package turns down a project that has another word size.
AC_COMPUTE_INT([POINTER_SIZE], [sizeof(void *)], [], [AC_MSG_ERROR([cannot find a pointer's size])])
AC_SUBST([POINTER_SIZE])

FOSTER_COMPILER_FLAGS([FOSTER_CFLAGS],
  [-std=gnu11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef])
# A host's C++ exception passes through Foster's frames. On 32-bit Arm, C has no tables unasked.
AS_CASE([$host_cpu], [arm*], [FOSTER_CFLAGS="$FOSTER_CFLAGS -funwind-tables"])
# The x87 would round each result twice. GCC's note on aligning atomics concerns no public type.
AS_CASE([$host_cpu], [i?86], [FOSTER_CFLAGS="$FOSTER_CFLAGS -msse2 -mfpmath=sse -Wno-psabi"])
# Formats are C99's, but GCC would check them against Microsoft's. Other systems' builds check them.
AS_CASE([$host_os], [mingw*], [
  AC_SUBST([windows], [yes])
  FOSTER_CFLAGS="$FOSTER_CFLAGS -D_WIN32_WINNT=0x0A00 -D__USE_MINGW_ANSI_STDIO=1 -Wno-format"
  LIBS="-lsynchronization -lbcrypt -liphlpapi -lws2_32 $LIBS"])
AS_IF([test "$enable_werror" = yes], [FOSTER_CFLAGS="$FOSTER_CFLAGS -Werror"])
FOSTER_COMPILER_FLAGS([LIBRARY_CFLAGS], [-fvisibility=hidden -fno-semantic-interposition -fno-plt])
FOSTER_TLS_DESCRIPTORS
# bdwgc's threads and each thread's exit hook run the libraries' code, so they are never unloaded.
FOSTER_LINKER_FLAGS([LIBRARY_LDFLAGS], [-Wl,-z,nodelete -Wl,-Bsymbolic-functions])
# Else a host would have to ship GCC's DLL too, for five small functions.
AS_IF([test "$windows" = yes], [LIBRARY_LDFLAGS="$LIBRARY_LDFLAGS -Wc,-static-libgcc"])
FOSTER_PRELINK_FLAGS([PRELINK_FLAGS], [-Wl,--force-group-allocation])
# GNU ld would sort the merged unwind table, but not its relocations, and so ruin it.
AS_IF([test "$windows" = yes], [PRELINK_FLAGS="$PRELINK_FLAGS -Wl,--unique=.pdata"])

AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([floor], [m])
# illumos keeps sockets in libsocket, and Haiku in libnetwork.
AS_IF([test "$enable_scheme" = yes], [AC_SEARCH_LIBS([accept], [socket network])])
AC_CHECK_FUNC([_Unwind_Backtrace], [], [OS_VARIANTS="calls-fallback $OS_VARIANTS"])

m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([pkg.m4 is missing: install pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [FOSTER_MISSING([pkg-config], [pkg-config])])
# FreeBSD's plain package has no threads.
AC_SUBST([GC_PACKAGE], [bdw-gc])
PKG_CHECK_EXISTS([bdw-gc-threaded], [GC_PACKAGE=bdw-gc-threaded])
PKG_CHECK_MODULES([GC], [$GC_PACKAGE >= 8.2],
  [FOSTER_CHECK_LIBRARY([GC], [bdwgc built with threads], [libgc-dev],
     [@%:@define GC_THREADS
      @%:@include <gc/gc.h>], [GC_allow_register_threads()])],
  [FOSTER_MISSING([bdwgc 8.2 or later], [libgc-dev])])
AS_IF([test -z "$foster_missing" && test "$windows" != yes], [FOSTER_CHECK_COLLECTOR_FORKS])
AS_IF([test "$enable_scheme" = yes], [
  PKG_CHECK_MODULES([FFI], [libffi], [], [FOSTER_MISSING([libffi], [libffi-dev])])
  PKG_CHECK_MODULES([GMP], [gmp], [], [FOSTER_MISSING([GMP 6.2 or later], [libgmp-dev])])
  AC_ARG_VAR([UNISTRING_CFLAGS], [C compiler flags for libunistring])
  AC_ARG_VAR([UNISTRING_LIBS], [linker flags for libunistring])
  FOSTER_LOCATE_LIBRARY([UNISTRING], [unistring], [unicase.h])
  FOSTER_CHECK_LIBRARY([UNISTRING], [libunistring], [libunistring-dev],
    [@%:@include <unicase.h>], [return uc_toupper(0)])
])
editor=fallback
AS_IF([test "$enable_scheme" = yes && test "$with_libedit" != no], [
  PKG_CHECK_MODULES([EDIT], [libedit], [editor=libedit],
    [AS_IF([test "$with_libedit" = yes], [FOSTER_MISSING([libedit], [libedit-dev])])])])
OS_VARIANTS="editor-$editor $OS_VARIANTS"
FOSTER_REPORT_MISSING

AS_IF([test "$enable_scheme" = yes], [floors="threads runtime ffi lisp command"], [floors=threads])
AC_SUBST([floors])
FOSTER_CHOOSE_OS_FILES([$floors])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
