add_subdirectory(${PROJECT_SOURCE_DIR}/sdk/examples ${PROJECT_BINARY_DIR}/sdk/examples)

weir_test(sdk_kit SOURCES kit_test.cpp LINK ${CMAKE_DL_LIBS})
weir_python_test(sdk_mistakes test_mistakes.py)
weir_python_test(sdk_text_source test_text_source.py)
