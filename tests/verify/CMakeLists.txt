weir_add_plugin(faulty faulty/plugin.c faulty/arrow.c faulty/lines.c faulty/negate.c faulty/destinations.c)
target_link_libraries(faulty PRIVATE Threads::Threads)
# Its faults are for weir to find.
target_compile_options(faulty PRIVATE -fno-sanitize=all)
set_target_properties(faulty PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)

weir_add_plugin(faulty_tables faulty_tables.cpp)
set_target_properties(faulty_tables PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tables)

foreach(name crashes faults tables bundled)
  weir_python_test(verify_${name} test_${name}.py)
  set_property(TEST verify_${name} APPEND PROPERTY ENVIRONMENT FAULTY=$<TARGET_FILE:faulty> SANITIZE=${WEIR_SANITIZE})
endforeach()
set_property(TEST verify_tables APPEND PROPERTY ENVIRONMENT FAULTY_TABLES=$<TARGET_FILE:faulty_tables>)
