/* What a run would do to a destination, found out without doing it. Since 1.1.
 *
 * `weir check --connect` makes these calls, on the thread that started it, and never calls `open`:
 *
 *   bind, foresee, foresee_rows..., foreseen, destroy
 *
 * None of them may change anything or create a file, and no lock may be held when one returns. The host
 * itself looks at the file of a destination with WEIR_FILES. */
#ifndef WEIR_ABI_FORECAST_H
#define WEIR_ABI_FORECAST_H

#include <weir/abi/destination.h>

#define WEIR_DESTINATION_FORECAST "weir.destination_forecast/1" /* A weir_destination_forecast. */

#define WEIR_FORESIGHT_NONE 0       /* It can't tell. The user is told so, and only `destroy` follows. */
#define WEIR_FORESIGHT_ENOUGH 1     /* The rows would tell it no more. */
#define WEIR_FORESIGHT_WANTS_ROWS 2 /* They would. */

/* Takes a list of texts, one at a time and on the thread of the call. It copies each. */
typedef struct weir_text_output weir_text_output;
struct weir_text_output {
  size_t size;
  weir_status (*add)(const weir_text_output* self, weir_text text, weir_error* error);
};

/* Any function may be NULL. */
typedef struct weir_destination_forecast {
  size_t size;

  /* Connects and looks. Fails as a run would, where that can be told already. Sets `*foresight`, which starts
   * as WEIR_FORESIGHT_NONE. */
  weir_status (*foresee)(void* self, uint32_t* foresight, weir_error* error);

  /* After WEIR_FORESIGHT_WANTS_ROWS: receives the input's next rows as they were before `encode`, and rejects
   * those that a run would. `row` counts within the chunk. It is not called where getting the rows would have
   * outside effects, or would use up a pipe. */
  weir_status (*foresee_rows)(void* self, struct ArrowArray* chunk, const weir_destination_output* output,
                              weir_error* error);

  /* Lists what a run would do, each as the end of a sentence that starts "it would", as in
   * `create the table "orders"`. */
  weir_status (*foreseen)(void* self, const weir_text_output* output, weir_error* error);

  /* Lists the columns of the input that the store already keeps as text, and likewise changes nothing. Any
   * command may ask, between `bind` and the next call, if inferring a column's type has lost how its values
   * were written. The host may then destroy the steps, and create them anew with that column read as text. */
  weir_status (*text_columns)(void* self, const weir_text_output* output, weir_error* error);
} weir_destination_forecast;

#endif
