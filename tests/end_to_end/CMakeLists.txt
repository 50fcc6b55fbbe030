foreach(name files folders encodings wiring plugins life_cycle bad_rows same_result unattended normalize
             many_outputs partition_by job_forms after_stateful)
  weir_python_test(end_to_end_${name} test_${name}.py)
endforeach()
weir_python_test(end_to_end_known_faults test_known_faults.py PYTHON ${WEIR_PYARROW_PYTHON})

# These compile plugins as a stranger would.
set_property(TEST end_to_end_plugins APPEND PROPERTY ENVIRONMENT CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER})
