/* Stands for the C compiler, which a program under Wine cannot run. It leaves its arguments and its
 * input in files for headers.sh, waits for the answer, and prints that. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

static void copy(FILE *from, FILE *to) {
    char chunk[1 << 16];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, from)) != 0;) {
        fwrite(chunk, 1, size, to);
    }
    fclose(from);
    fclose(to);
}

int main(int count, char **arguments) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    copy(stdin, fopen("input", "wb"));
    FILE *list = fopen("arguments", "wb");
    for (int i = 1; i < count; i++) {
        fprintf(list, "%s\n", arguments[i]);
    }
    fclose(list);
    rename("arguments", "request");
    while (_access("succeeded", 0) != 0 && _access("failed", 0) != 0) {
        Sleep(10);
    }
    copy(fopen("output", "rb"), stdout);
    copy(fopen("messages", "rb"), stderr);
    remove("succeeded");
    return remove("failed") == 0;
}
