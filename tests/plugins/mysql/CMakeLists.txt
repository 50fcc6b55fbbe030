weir_test(mysql_json_numbers SOURCES json_numbers_test.cpp LINK weir_mysql_parts)

# One server serves a file's tests, and starting it takes as long as most of them.
weir_python_test(mysql_values test_values.py)
weir_python_test(mysql_loads test_loads.py)
weir_python_test(mysql_connections test_connections.py)
