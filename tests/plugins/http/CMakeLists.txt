weir_python_test(http test_http.py)
weir_python_test(http_files test_files.py)
weir_python_test(http_source test_source.py)
weir_fuzzer(link_header LINK weir_http_parts)
