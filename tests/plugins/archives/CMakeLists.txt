weir_python_test(archives test_archives.py)
