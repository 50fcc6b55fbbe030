weir_python_test(xlsx_source test_source.py)
weir_python_test(xlsx_destination test_destination.py)
find_package(pugixml REQUIRED)
weir_fuzzer(xlsx LINK weir_xlsx_parts pugixml::pugixml)
