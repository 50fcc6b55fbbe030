foreach(name check preview schema graph terminal)
  weir_python_test(tools_${name} test_${name}.py)
endforeach()
