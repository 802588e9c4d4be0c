# shellcheck shell=sh disable=SC2046,SC2086,SC2154
# Part of install.sh: hosts that have a collector or signal handling of their own, on the library
# that is installed in $prefix. Each prints 42 if every result was right.

cat >static-user.c <<'END'
#include <foster/foster.h>
#include <gc.h>
#include <stdio.h>
static long *volatile kept[1000];
static long *boxed(long number) {
    long *box = GC_MALLOC(sizeof *box);
    *box = number;
    return box;
}
int main(void) {
    if (foster_init(NULL) || foster_eval("(import (foster gc))", NULL)) return 1;
    GC_INIT();
    for (long i = 0; i < 1000; i++) kept[i] = boxed(i);
    for (int round = 0; round < 3; round++) {
        for (long i = 0; i < 2000000; i++) boxed(-1);
        if (foster_eval("(or (collect-garbage) (raise 'put-off))", NULL)) return 1;
    }
    for (long i = 0; i < 1000; i++) if (*kept[i] != i) return 1;
    return printf("42") < 0 || foster_shutdown(-1);
}
END

cat >threaded.c <<'END'
#include <foster/foster.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
static foster_fn count;
static void *call(void *wrong) {
    for (long i = 0; i < 200; i++) if (((long (*)(long))count)(i) != 2000 + i) return wrong;
    return NULL;
}
int main(void) {
    if (foster_init(NULL) ||
        foster_function("(import (foster gc))"
                        "(lambda (x) (if (= 0 (remainder x 20)) (collect-garbage))"
                        "            (+ x (length (make-list 2000))))", "long(long)", &count)) return 1;
    for (int round = 0; round < 5; round++) {
        pthread_t threads[4];
        void *wrong;
        for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, call, &count);
        for (int i = 0; i < 4; i++) if (pthread_join(threads[i], &wrong) || wrong) return 1;
    }
    int status;
    if (fork() == 0) _exit(call(&count) != NULL);
    if (wait(&status) < 0 || status != 0) return 1;
    return printf("42") < 0 || foster_shutdown(-1);
}
END

cat >host.cs <<'END'
using System;
using System.Runtime.InteropServices;
using System.Threading;
class Host {
    delegate int Count(int x);
    [DllImport("libfoster.so")] static extern int foster_init(IntPtr options);
    [DllImport("libfoster.so")] static extern int foster_function(string text, string type, out IntPtr made);
    [DllImport("libfoster.so")] static extern int foster_eval(string text, IntPtr result);
    [DllImport("libfoster.so")] static extern int foster_shutdown(IntPtr timeout);
    static ManualResetEvent visited = new ManualResetEvent(false);
    static ThreadStart visit = () => visited.Set();
    static int Main() {
        IntPtr made;
        if (foster_init(IntPtr.Zero) != 0 ||
            foster_function("(import (foster gc))" +
                            "(lambda (x) (if (= 0 (remainder x 10)) (collect-garbage))" +
                            "            (+ x (length (make-list 5000))))", "int(int)", out made) != 0) return 1;
        if (foster_eval("(import (foster ffi) (foster threads))" +
                        "(define visit (c-function (c-cast \"void (*)(void)\" " +
                        Marshal.GetFunctionPointerForDelegate(visit) + ")))" +
                        "(spawn-thread (lambda () (visit) (thread-sleep! 1000)))", IntPtr.Zero) != 0) return 1;
        visited.WaitOne(); // so Mono stops a thread of Foster's too
        var count = Marshal.GetDelegateForFunctionPointer<Count>(made);
        var threads = new Thread[4];
        for (int t = 0; t < threads.Length; t++) {
            threads[t] = new Thread(() => {
                for (int i = 0; i < 1000; i++) {
                    if (count(i) != 5000 + i) Environment.Exit(1);
                    if (i % 5 == 0) GC.Collect(0);
                }
            });
            threads[t].Start();
        }
        foreach (var thread in threads) thread.Join();
        Console.Write(42);
        return foster_shutdown((IntPtr)(-1)); // Mono waits for each thread that it has seen
    }
}
END

# prints_42 CLAIM COMMAND...: runs the command if the latest `run` succeeded.
prints_42() {
    claim=$1
    shift
    [ "$status" -ne 0 ] || run env LD_LIBRARY_PATH="$prefix/lib" timeout -s KILL 120 "$@"
    tap_report "$claim" "$(test "$status $out" = "0 42"; echo $?)" "$out" "$err"
}

run $CC -static -o static-user static-user.c $($PKG_CONFIG --static --cflags --libs foster)
prints_42 "a static host that uses bdwgc loses nothing, with no option" ./static-user

echo 'int main(void) { return 0; }' >empty.c
for compiler in "$CC" clang-19; do
    claim="a host that $compiler builds with ThreadSanitizer runs clean"
    if ! $compiler -fsanitize=thread -o empty empty.c 2>/dev/null; then
        tap_skip "$claim" "that compiler or its sanitizer is not installed"
    elif ./empty 2>/dev/null; then
        run $compiler -fsanitize=thread -pthread -o threaded threaded.c \
            $($PKG_CONFIG --cflags --libs foster)
        prints_42 "$claim" ./threaded
    else
        tap_skip "$claim" "its sanitizer does not run here"
    fi
done

for suspension in preemptive hybrid; do
    claim="a Mono host with $suspension suspension collects beside Foster"
    if command -v mcs >/dev/null; then
        run mcs host.cs
        prints_42 "$claim" env MONO_THREADS_SUSPEND=$suspension mono host.exe
    else
        tap_skip "$claim" "no Mono"
    fi
done
