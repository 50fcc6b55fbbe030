weir_python_test(rows rows_test.py)
