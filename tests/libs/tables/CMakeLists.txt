weir_test(tables SOURCES tables_test.cpp LINK weir_tables)
