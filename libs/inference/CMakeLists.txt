file(GLOB sources CONFIGURE_DEPENDS *.cpp)
weir_library(inference SOURCES ${sources} LINK weir_values weir_vectors)
