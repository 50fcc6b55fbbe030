weir_test(json_parts SOURCES framing_test.cpp inference_test.cpp LINK weir_json_parts Boost::json)
weir_python_test(json json_test.py)
weir_fuzzer(json_framer LINK weir_json_parts)
