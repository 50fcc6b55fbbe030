foreach(name check preview schema graph terminal reference)
  weir_python_test(tools_${name} test_${name}.py)
endforeach()
set_property(TEST tools_reference APPEND PROPERTY ENVIRONMENT FAULTY=$<TARGET_FILE:faulty>)
