weir_add_plugin(shard_probes probes.cpp)
set_target_properties(shard_probes PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/probes)

foreach(name same_result refusals repeats sets postgres dask)
  weir_python_test(shards_${name} test_${name}.py)
  set_property(TEST shards_${name} APPEND PROPERTY ENVIRONMENT PROBES=$<TARGET_FILE_DIR:shard_probes>)
endforeach()
