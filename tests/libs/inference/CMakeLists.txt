weir_test(inference SOURCES inference_test.cpp plain_times_test.cpp quick_numbers_test.cpp LINK weir_inference)
weir_fuzzer(value_text LINK weir_inference)
