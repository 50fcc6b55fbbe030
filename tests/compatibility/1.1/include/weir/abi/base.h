/* Text, option values, results and problems. */
#ifndef WEIR_ABI_BASE_H
#define WEIR_ABI_BASE_H

#include <stddef.h>
#include <stdint.h>

typedef struct weir_text {
  const char* data; /* May be NULL where `size` is 0. */
  size_t size;
} weir_text;

typedef int32_t weir_status;
#define WEIR_OK 0        /* Go on. */
#define WEIR_ENOUGH 1    /* No more rows are wanted. This is no failure. */
#define WEIR_CANCELLED 2 /* The run is ending. Return this, soon. */
#define WEIR_FAILED 3

#define WEIR_VALUE_NULL 0
#define WEIR_VALUE_BOOL 1   /* `text` is true or false. */
#define WEIR_VALUE_NUMBER 2 /* `text` is a JSON number with every digit that the user wrote. */
#define WEIR_VALUE_TEXT 3
#define WEIR_VALUE_LIST 4
#define WEIR_VALUE_MAP 5 /* Each of `items` has a `key`. They are in the order written. */

/* An option or a parameter. A NUL follows both `key` and `text`. */
typedef struct weir_value {
  uint32_t kind;
  weir_text key;
  weir_text text;
  const struct weir_value* items;
  size_t item_count;
} weir_value;

#define WEIR_PROBLEM_FAILURE 0 /* The data or the world is wrong: exit status 1. */
#define WEIR_PROBLEM_MISTAKE 1 /* The job is: exit status 2. */
#define WEIR_PROBLEM_BUG 2     /* The component is. */
#define WEIR_PROBLEM_OUTAGE 3  /* Since 1.1. A failure that may pass by itself, as when a server restarts. */

/* What went wrong. The host adds the step and, for a bad row, its origin. All but `size` and `message`
 * may be zero. */
typedef struct weir_problem {
  size_t size;
  uint32_t kind;
  weir_text message; /* What was found. It starts in lower case and has no full stop. */
  weir_text hint;    /* What to try. It may have several lines. */
  weir_text option;  /* The option at fault, so that the host can point at it in the job file. */
  weir_text file;
  uint64_t line; /* The physical line, from 1. */
  weir_text column;
} weir_problem;

/* The last argument of whatever can fail. The caller provides it, and `report` copies what it needs. */
typedef struct weir_error {
  void (*report)(struct weir_error* self, const weir_problem* problem);
} weir_error;

#endif
