/* Assembler text for branch targets and signed return addresses. */
#ifndef RUNTIME_NATIVE_AARCH64_HINTS_H
#define RUNTIME_NATIVE_AARCH64_HINTS_H

/* Instructions later than Armv8.0 are written as hints, which every assembler knows, and which an
 * older processor ignores. */
#define BTI_C "hint #34\n"
#define BTI_JC "hint #38\n"
#define CHKFEAT_X16 "hint #40\n"

#if !defined(__ARM_FEATURE_PAC_DEFAULT)
#define SIGN_RETURN ""
#define AUTHENTICATE_RETURN ""
#elif __ARM_FEATURE_PAC_DEFAULT & 2
#define SIGN_RETURN ".cfi_b_key_frame\n hint #27\n .cfi_negate_ra_state\n"
#define AUTHENTICATE_RETURN "hint #31\n .cfi_negate_ra_state\n"
#else
#define SIGN_RETURN "hint #25\n .cfi_negate_ra_state\n"
#define AUTHENTICATE_RETURN "hint #29\n .cfi_negate_ra_state\n"
#endif

#endif
