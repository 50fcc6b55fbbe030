add_subdirectory(${PROJECT_SOURCE_DIR}/sdk/examples ${PROJECT_BINARY_DIR}/sdk/examples)

weir_test(sdk_kit SOURCES kit_test.cpp LINK ${CMAKE_DL_LIBS})
