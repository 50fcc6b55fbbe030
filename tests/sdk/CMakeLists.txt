weir_test(sdk SOURCES column_test.cpp)
