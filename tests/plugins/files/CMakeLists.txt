weir_python_test(files_plugin test_files.py)
