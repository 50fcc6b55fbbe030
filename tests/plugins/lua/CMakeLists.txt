weir_python_test(lua test_lua.py)
weir_python_test(lua_lazy_rows test_lazy_rows.py)
