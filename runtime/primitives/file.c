/* Opens, finds and deletes files. */
#include "runtime/text/file-name.h"
#include "runtime/text/open-files.h"
#include "runtime/text/port.h"
#include "runtime/value/primitive.h"
#include "runtime/value/string.h"

static value open_file_as(context *cx, value path, unsigned traits) {
    EXPECT(is_string, path, "a file name, as a string");
    open_files_start_closer();
    return open_file_port(cx, path, traits);
}

PRIMITIVE(open_input_file, "(open-input-file path)", "A textual input port on a UTF-8 file.") {
    return open_file_as(cx, args[0], PORT_INPUT | PORT_TEXTUAL);
}

PRIMITIVE(open_binary_input_file, "(open-binary-input-file path)",
          "A binary input port on the file.") {
    return open_file_as(cx, args[0], PORT_INPUT | PORT_BINARY);
}

PRIMITIVE(open_output_file, "(open-output-file path)",
          "A textual output port on the file, which is made or emptied.") {
    return open_file_as(cx, args[0], PORT_OUTPUT | PORT_TEXTUAL);
}

PRIMITIVE(open_binary_output_file, "(open-binary-output-file path)",
          "A binary output port on the file, which is made or emptied.") {
    return open_file_as(cx, args[0], PORT_OUTPUT | PORT_BINARY);
}

/* The call's error as a fixnum, or FAILED. */
static value call_on_path(context *cx, os_call *call, value path) {
    EXPECT(is_string, path, "a file name, as a string");
    os_request request = {.path = file_name_to_c(cx, path)};
    return request.path != NULL ? make_fixnum(call_system(cx, call, &request)) : FAILED;
}

PRIMITIVE(file_exists, "(file-exists? path)", "Whether the path names a file or a folder.") {
    const value error = call_on_path(cx, os_find, args[0]);
    return error == FAILED ? FAILED : make_boolean(fixnum_of(error) == 0);
}

PRIMITIVE(delete_file, "(delete-file path)", "Deletes the file, or raises a file error.") {
    const value error = call_on_path(cx, os_delete, args[0]);
    if (error == FAILED) {
        return FAILED;
    }
    return fixnum_of(error) == 0 ? UNSPECIFIED
                                 : file_error(cx, "delete file", args[0], (int)fixnum_of(error));
}
