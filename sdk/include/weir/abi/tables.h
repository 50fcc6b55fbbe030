/* Many tables in one job, with their keys. Since ABI 1.1.
 *
 * FACTS. The struct that is a stream's schema may say, in its metadata, what is known of the table that the
 * stream is. A source or a transform gives facts with its schema. Where a transform gives none, the host
 * carries over those of its input that concern only columns with an origin (see changes.h). A merge has none.
 * Anyone may ignore them.
 *
 * Each fact is an entry whose key is WEIR_KEY_FACT and a number, and whose value is words, each ended by a
 * NUL. The numbers count from 0. The first word is its kind; unknown kinds are skipped, and so are further
 * words where a kind has a fixed count. A flag is "" or "true", and what is not known is "".
 *
 *   table        name, group, schema, product
 *   root         name
 *   primary_key  columns...
 *   index        name, is unique, is a constraint, then in pairs: a column, is descending
 *   reference    name, parent, on delete, on update, is deferred, then in pairs: a column, the parent's
 *   column       name, first name, is not null, declaration, labels...
 *   absent       column
 *   default      column, value
 *   identity     column, next value, step, is always generated
 *
 * table      The host sets the first three, as in weir_table. A reference is to a table of the same group.
 *            The product is the database that has held the rows to their keys, such as "PostgreSQL".
 * root       Where records were taken apart into tables: the one that has a row for each record. Its primary
 *            key starts that of the others.
 * reference  A foreign key. Its actions are CASCADE, RESTRICT, SET NULL or SET DEFAULT. The parent's
 *            columns go by their first names.
 * column     Its first name is the one from before it was renamed. Its declaration is its type in the
 *            product's SQL, and labels are those of an enumeration. The next three kinds follow their
 *            `column`.
 * absent     Some of its nulls stand for a key that the record lacks.
 * default    A constant, as plain text and not as SQL.
 * identity   It numbers the rows. With no next value, a new row gets the greatest number and one. */
#ifndef WEIR_ABI_TABLES_H
#define WEIR_ABI_TABLES_H

#include <weir/abi/base.h>
#include <weir/abi/follow.h>

#define WEIR_KEY_FACT "weir.fact."

#define WEIR_SOURCE_TABLES "weir.source_tables/1"       /* A weir_source_tables. */
#define WEIR_DESTINATION_TURN "weir.destination_turn/1" /* A weir_destination_turn. */

typedef struct weir_table {
  const char* name;   /* Of the output, which the user's patterns are held against. */
  const char* schema; /* Where `name` is this, a dot and the table's own name. Else "". */
  const char* option; /* What the option `table`, or that with WEIR_OPTION_TABLE, must say to mean it. */
  uint32_t is_view;   /* Only its name chooses it, and no pattern does. */
  uint32_t is_chosen; /* Set by `choose`. */
  uint64_t bytes; /* Roughly how large it is, if that is quick to tell, or 0. Shards are balanced by it. */
} weir_table;

typedef struct weir_table_choice weir_table_choice;
struct weir_table_choice {
  size_t size;

  /* Call this once, with all the tables there are. It marks those that `tables` and `except` choose. */
  weir_status (*choose)(const weir_table_choice* self, weir_table* tables, size_t count, weir_error* error);

  /* The step for the chosen table `name` is not to get `option`, as that doesn't apply to it. With `rereads`,
   * the table is therefore read whole by each run of a job that otherwise takes only what is new. */
  weir_status (*omit)(const weir_table_choice* self, const char* name, const char* option, uint32_t rereads,
                      weir_error* error);

  /* For a source that has WEIR_FILES too: the paths that its `path` matches, to open through the host. Each
   * table's step gets them all. The list ends with NULL. */
  const char* const* paths;

  const weir_round* round; /* NULL unless the source has weir_source_holdings. */
};

/* For a source with WEIR_TABLES whose step has `tables`. One instance lists them, and is never opened. Then
 * the host makes one for each chosen table, with the same options and with `table`. These are read one after
 * another, and destroyed before the listing instance. So they may use a connection that it holds, and has
 * put where they find it with the host's `share`. */
typedef struct weir_source_tables {
  size_t size;
  weir_status (*list)(void* self, const weir_table_choice* choice, weir_error* error);
} weir_source_tables;

typedef struct weir_destination_turn {
  size_t size;

  /* Comes once all destinations are open, to those that one step stands for. Sets `*turn`, which starts as 0:
   * those with a lower one are written first, as a parent must be. */
  weir_status (*turn)(void* self, uint64_t* turn, weir_error* error);
} weir_destination_turn;

#endif
