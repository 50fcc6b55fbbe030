if(NOT WEIR_PYARROW_PYTHON)
  return()
endif()

# Python can't load a library that needs a sanitizer's runtime.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "-O0" LINK_OPTIONS "")

add_library(arrow_probe MODULE probe.cpp)
target_link_libraries(arrow_probe PRIVATE weir::sdk)
weir_python_test(sdk_arrow test_arrow_layout.py PYTHON ${WEIR_PYARROW_PYTHON})
set_property(TEST sdk_arrow APPEND PROPERTY ENVIRONMENT ARROW_PROBE=$<TARGET_FILE:arrow_probe>)
