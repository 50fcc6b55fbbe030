weir_test(core_job SOURCES job_test.cpp LINK weir_core_inside)
weir_test(core_parts SOURCES parts_test.cpp gzip_test.cpp LINK weir_core_inside ZLIB::ZLIB)
weir_test(core_runner SOURCES toy_steps.cpp graph_model.cpp graph_test.cpp commit_test.cpp fault_test.cpp phases_test.cpp
          LINK weir_core_inside)
weir_test(core_embedding SOURCES embedding_test.cpp author_test.cpp LINK weir::core)
weir_test(core_file_faults SOURCES failing_disk.cpp writer_fault_test.cpp run_fault_test.cpp
          LINK weir_core_inside ZLIB::ZLIB)
weir_python_test(layers test_layers.py)
weir_fuzzer(job LINK weir_core_inside Boost::json)
