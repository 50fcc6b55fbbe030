weir_add_plugin(weir_bench_plugin pass_through.cpp)
set_target_properties(weir_bench_plugin PROPERTIES OUTPUT_NAME pass_through
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench-plugins)
# The tests around it are not optimised, but this is timed.
target_compile_options(weir_bench_plugin PRIVATE -O2)
