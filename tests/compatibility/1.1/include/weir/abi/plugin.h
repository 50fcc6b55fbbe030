/* A plugin's one export, and how its components describe themselves. Everything that `weir_plugin_entry`
 * leads to stays valid and unchanged while the process lives: a plugin is never unloaded. */
#ifndef WEIR_ABI_PLUGIN_H
#define WEIR_ABI_PLUGIN_H

#include <weir/abi/base.h>
#include <weir/abi/host.h>

/* A host runs plugins of its own major version whose minor version and type set are no newer than its own. */
#define WEIR_ABI_MAJOR 1
#define WEIR_ABI_MINOR 1
#define WEIR_TYPE_SET 1

#define WEIR_OPTION_REQUIRED 1u
#define WEIR_OPTION_SECRET 2u /* Masked in messages and reports. */
#define WEIR_OPTION_CODE 4u   /* An expression, SQL or a script: ${...} is refused in it. */
/* The value may also be a map<T> of its type T, whose keys are columns. A host may ignore this. */
#define WEIR_OPTION_BY_COLUMN 8u
/* Since 1.1: `name` or `schema.name`, where a part may be in double quotes. {table} in it is kept to one
 * part. */
#define WEIR_OPTION_QUALIFIED 16u
/* Since 1.1: a list<text> that, left out, arrives as an empty list where the step reads one of many tables.
 * The primary key among the input's facts (see tables.h) is then meant. */
#define WEIR_OPTION_KEY 32u
/* Since 1.1: the text that names one of many tables, in a component that doesn't call it `table`. */
#define WEIR_OPTION_TABLE 64u

typedef struct weir_option {
  size_t size;

  /* Spelt as a component's is. These are the host's: id, from, with, batch, host, source, transform,
   * destination and action. */
  const char* name;

  /* What the host checks the value against, and the form in which it arrives. A null counts as absent.
   *
   *   bool, int, float, text  as they say
   *   size                    a number of bytes above 0, which the user may write as "1.5 MiB"
   *   json                    any value, as JSON text
   *   list<T>                 a list; the user may write one item alone
   *   map<T>                  a map */
  const char* type;

  const char* help;
  uint32_t flags;

  /* Spelt as on the command line: plain text, with commas between a list's items, or else JSON. If this is
   * NULL, an option that the user leaves out is absent. */
  const char* default_value;

  /* Ends with NULL, or is NULL. For text, the only values allowed; for another type, words allowed too,
   * which arrive as WEIR_VALUE_TEXT. */
  const char* const* choices;
} weir_option;

#define WEIR_SOURCE 0      /* `table` is a weir_source. */
#define WEIR_TRANSFORM 1   /* ... a weir_transform. */
#define WEIR_DESTINATION 2 /* ... a weir_destination. */
#define WEIR_ACTION 3      /* ... a weir_action. */
#define WEIR_FILE_SYSTEM 4 /* Since 1.1: a weir_file_system. */

/* It reaches beyond the host's files, as a request or a queue does. `preview` and `plugin verify` run it only
 * when told to. A source or a transform is never run ahead of need, except that with endless input a source
 * is, and learns from `committed` what was used. */
#define WEIR_EFFECTS 1u
/* A transform whose output for a row depends on that row alone. */
#define WEIR_STATELESS 2u
/* A transform that may answer WEIR_ENOUGH of its own accord. */
#define WEIR_LIMITS 4u
/* The host adds and handles the options `path`, `filename` and `partitions` of a source, `path` and `mode` of
 * a destination, and `storage` of both. One that declares `partitions` or `storage` keeps its own. */
#define WEIR_FILES 8u
/* It reads or writes text through the file service: the host adds and handles the option `encoding`. */
#define WEIR_TEXT 16u
/* A destination whose files are whole after any batch, so that more can be added to them. It too gets the
 * option `encoding`, unless it declares its own. */
#define WEIR_APPENDS 32u
/* Since 1.1: a source with the option `table` and a weir_source_tables. The host adds and handles the options
 * `tables` and `except`, as it does for WEIR_FILES unless the source declares its own. */
#define WEIR_TABLES 256u
/* Since 1.1: a transform that gives each output at most one row for each row of its input, so keys still
 * hold. */
#define WEIR_NO_REPEATS 512u
/* Since 1.1: several steps of this destination with WEIR_FILES may have one `path`, without {batch}. They
 * meet through the host's `share`, and only one of them creates the file. */
#define WEIR_SHARES_FILE 1024u
/* Since 1.1: it holds rows or keys, and goes to scratch files beyond the host's `memory`. */
#define WEIR_SPILLS 2048u

typedef struct weir_component weir_component;
struct weir_component {
  size_t size;
  uint32_t kind;
  uint32_t flags;
  const char* name;    /* Lower-case letters, digits and underscores. */
  const char* help;    /* The first line is a summary. */
  const char* example; /* A JSON object of options, or NULL. */

  /* Each list ends with NULL, or is NULL. `weir copy` puts a name with one of `extensions` (".csv") in the
   * option `path`, and a URL with one of `schemes` ("https") in the option `url`. file_system.h says what
   * they mean for a file system. */
  const weir_option* const* options;
  const char* const* extensions;
  const char* const* schemes;

  /* Makes an instance, and reports the mistakes that show in the options alone. It has no effects, and calls
   * may overlap. `options` is a map that has been checked against the description and has its defaults
   * filled in; it and `host` live until `destroy` returns. */
  weir_status (*create)(const weir_component* component, const weir_host* host, const weir_value* options,
                        void** self, weir_error* error);

  /* Closes and frees an instance. Called exactly once for each `create` that succeeded. */
  void (*destroy)(void* self);

  const void* table;

  /* May be NULL. Gives an optional table of functions by its name and revision, or NULL. */
  const void* (*extension)(const weir_component* component, const char* name);

  void* data; /* The plugin's own. */
};

/* An action, which runs before or after the rows. One instance is made only to check the options. */
typedef struct weir_action {
  size_t size;
  weir_status (*run)(void* self, weir_error* error);
} weir_action;

typedef struct weir_plugin {
  size_t size;
  uint32_t abi_major;
  uint32_t abi_minor;
  uint32_t type_set;
  const char* name;
  const char* version;
  const weir_component* const* components; /* Ends with NULL. */
} weir_plugin;

#ifdef _WIN32
#define WEIR_EXPORT __declspec(dllexport)
#else
#define WEIR_EXPORT __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
#define WEIR_ENTRY extern "C" WEIR_EXPORT
#else
#define WEIR_ENTRY WEIR_EXPORT
#endif

/* What a plugin defines. It has no effects, may be called more than once and on any thread, and gives NULL if
 * it can't work. */
WEIR_ENTRY const weir_plugin* weir_plugin_entry(void);
typedef const weir_plugin* weir_plugin_entry_function(void);

#endif
