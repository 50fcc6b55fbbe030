find_package(simdjson REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weir_library(values SOURCES ${sources} LINK simdjson::simdjson)
