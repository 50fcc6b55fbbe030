weir_python_test(http test_http.py)
