# What a stranger builds can't be linked with a sanitized library.
if(NOT WEIR_SANITIZE)
  weir_python_test(install test_install.py)
  set_property(TEST install APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
endif()
