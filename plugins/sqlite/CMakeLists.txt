find_package(SQLite3 3.37 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /plugin.cpp$)
weir_bundled_plugin(sqlite SOURCES ${sources} LINK weir_inference weir_native weir_tables weir_values SQLite::SQLite3)
