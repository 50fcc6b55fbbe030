if(WEIR_DUCKDB_CLI)
  weir_python_test(duckdb_files files_test.py)
  weir_python_test(duckdb_sql sql_test.py)
endif()
