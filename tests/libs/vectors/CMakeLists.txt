if(TARGET weir_quick_dispatch)
  weir_test(vectors SOURCES targets_test.cpp LINK weir_vectors)
  target_include_directories(vectors_test PRIVATE ${PROJECT_SOURCE_DIR}/libs)
endif()
