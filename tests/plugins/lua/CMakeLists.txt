weir_python_test(lua test_lua.py)
