weir_python_test(columns columns_test.py)
