weir_test(csv_parts SOURCES splitting_test.cpp LINK weir_csv_parts)
weir_fuzzer(csv LINK weir_csv_parts)
