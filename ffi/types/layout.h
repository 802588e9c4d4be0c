/* Structs and unions: where their members lie. */
#ifndef FFI_TYPES_LAYOUT_H
#define FFI_TYPES_LAYOUT_H

#include "ffi/types/type.h"

enum { C_MAX_ALIGNMENT = 1 << 28, NOT_A_BIT_FIELD = -1 };

/* A member, as it was declared. */
typedef struct c_field {
    struct c_field *next;
    value name; /* #f for an anonymous struct or union, and for a bit-field that is padding */
    const c_type *type;
    int width;
    size_t alignment; /* that an attribute asks for, or zero */
    bool is_packed;
} c_field;

/* What stands between the braces, and what applies to all of it. */
struct c_body {
    c_form form;
    c_scope *scope; /* where it was written */
    c_field *fields;
    size_t alignment; /* that an attribute asks for, or zero */
    size_t packing;   /* the most that #pragma pack lets a member be aligned, or zero */
    bool is_packed;
};

/* Returns false, with a condition stored, if C would not accept the field. */
bool c_check_field(context *cx, const c_field *field);

/* Lays out a body of checked fields, and keeps it. NULL, with a condition stored, on failure. */
const c_layout *c_lay_out(context *cx, const c_body *body);

/* A struct or union that is spelled with its members. */
const c_type *make_anonymous_c_type(context *cx, const c_layout *layout);

#endif
