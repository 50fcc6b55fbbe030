file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weir_library(native SOURCES ${sources})
